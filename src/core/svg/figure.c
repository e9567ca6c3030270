// The paints and the bounds of figures, and the test for the pieces of one object.
#include "core/svg/figure.h"

#include "core/base/affine.h"
#include "core/svg/limits.h"

enum { POINT_WORK = 10, MOST_PIECES = 8 };

// A larger limit is an editor's way to say that there is none.
enum { MOST_MITRE_LIMIT = 100 };

// What shows through a mask at all counts in full, as whatever is painted at all does.
static PaintEffect effect_of(SvgInk ink, double opacity, FigureSetting setting) {
    if (!ink.is_visible || opacity <= 0) {
        return EFFECT_NONE;
    }
    if (setting != IN_LUMINANCE_MASK || !ink.is_black) {
        return EFFECT_COVER;
    }
    return ink.is_opaque && opacity >= 1 ? EFFECT_ERASE : EFFECT_NONE;
}

static StrokeStyle stroke_style_of(const InheritedStyle *style) {
    double limit = style->join == JOIN_MITRE ? lesser(style->mitre_limit, MOST_MITRE_LIMIT) : 1;
    return (StrokeStyle){(StrokeCap)style->cap, style->join == JOIN_ROUND ? 0 : limit};
}

void figure_set_paints(Figure *figure, Cascade *cascade, const SvgStyle *style,
                       FigureSetting setting, double opacity) {
    const InheritedStyle *inherited = &style->inherited;
    if (inherited->is_invisible) {
        return;
    }
    if (setting == IN_CLIP_PATH) {
        figure->fill = EFFECT_COVER;
        figure->is_even_odd = inherited->clips_even_odd;
        return;
    }
    SvgInk stroke = svg_paint_ink(cascade, inherited->stroke, style);
    if (inherited->stroke_width > 0) {
        figure->stroke = effect_of(stroke, opacity * inherited->stroke_opacity, setting);
    }
    figure->stroke_width = inherited->stroke_width;
    figure->stroke_style = stroke_style_of(inherited);
    figure->has_unscaled_stroke = style->has_unscaled_stroke;
    figure->stroke_color = stroke.color;
    SvgInk fill = svg_paint_ink(cascade, inherited->fill, style);
    if (figure->element->tag != TAG_LINE) {
        figure->fill = effect_of(fill, opacity * inherited->fill_opacity, setting);
    }
    figure->is_even_odd = inherited->fills_even_odd;
    figure->fill_color = figure->fill != EFFECT_NONE ? fill.color : stroke.color;
}

static bool include_figure(const Figure *figure, Affine inverse, Contours *outline,
                           WorkBudget *work, Problem *problem) {
    Flattener flattener = {outline, .map = affine_compose(inverse, figure->map)};
    contours_clear(outline);
    svg_shape_draw(figure->element, figure->basis, &flattener);
    if (flattener.is_out_of_memory) {
        return FAIL_MEMORY(problem);
    }
    size_t spent = outline->points.count * POINT_WORK + figure->element->size * SVG_BYTE_WORK;
    return work_budget_spend(work, (int64_t)spent) || SVG_FAIL_WORK(problem) ||
           svg_blame(figure->element, problem);
}

bool figures_measure(const Figure *figures, size_t count, Affine map, WorkBudget *work,
                     Bounds *bounds, Problem *problem) {
    Contours outline = {0};
    bool measured = true;
    *bounds = bounds_empty();
    for (size_t index = 0; measured && index < count; index++) {
        measured = include_figure(&figures[index], affine_inverse(map), &outline, work, problem);
        *bounds = bounds_merge(*bounds, points_bounds(outline.points.items, outline.points.count));
    }
    contours_free(&outline);
    return measured;
}

// Along each axis, the bounds must share at least half of the longer one.
static bool lie_on_each_other(Bounds a, Bounds b) {
    Vector gaps = bounds_gaps(a, b);
    return -2 * gaps.x >= greater(bounds_extent(a).x, bounds_extent(b).x) &&
           -2 * gaps.y >= greater(bounds_extent(a).y, bounds_extent(b).y);
}

// An editor gives ids to the objects in a group, but not to the pieces of one object. Those are its
// fills and strokes, which lie on each other, or are held to the object by clips of their own.
static bool test_piece(const Figure *first, const Figure *other, WorkBudget *work, bool *is_piece,
                       Problem *problem) {
    *is_piece = !first->element->id.at && !other->element->id.at;
    if (!*is_piece) {
        return true;
    }
    Bounds a;
    Bounds b;
    if (!figures_measure(first, 1, affine_identity(), work, &a, problem) ||
        !figures_measure(other, 1, affine_identity(), work, &b, problem)) {
        return false;
    }
    Vector gaps = bounds_gaps(a, b);
    *is_piece = other->clip != first->clip ? greater(gaps.x, gaps.y) <= 0 : lie_on_each_other(a, b);
    return true;
}

bool figures_join_object(Figure *figures, size_t count, const SvgElement *group, WorkBudget *work,
                         Problem *problem) {
    Figure *first = NULL;
    bool is_one = count <= MOST_PIECES;
    for (Figure *figure = figures; is_one && figure < figures + count; figure++) {
        if (!figure_is_painted(figure)) {
            continue;
        }
        is_one = figure->group_name == group;
        if (is_one && first && !test_piece(first, figure, work, &is_one, problem)) {
            return false;
        }
        first = first ? first : figure;
    }
    if (is_one && first) {
        first->own_name = group;
        first->piece_count = (uint32_t)(figures + count - first - 1);
        for (uint32_t piece = 1; piece <= first->piece_count; piece++) {
            first[piece].is_piece = true;
        }
    }
    return true;
}
