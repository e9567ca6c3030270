// Turns figures into geometries. A fill alone keeps the points that the designer placed, and a
// single stroke stays a `line`, so that both are easy to edit. Anything else becomes the outline of
// its region. A figure that passes a limit of one geometry is tried again, ever more coarsely.
#include "core/svg/painter.h"

#include "core/svg/limits.h"
#include "core/svg/region.h"

enum { POINT_WORK = 40, CLIP_POINT_WORK = 8, COARSENING = 3, MOST_ATTEMPTS = 7 };

// A `line` has round ends and corners. A stroke with others stays one only if it is narrower than
// this share of the page. It then has handles, and a ray crosses it once.
#define WIDEST_LINE 0.04

// An object keeps the form of its first piece if the others add less than this share to its area.
#define LEAST_ADDED_AREA 1e-3

// Points are merged when they are closer than this share of the tolerance.
#define LEAST_SPACING 1e-3

// One attempt at a figure or a clip.
typedef struct {
    SvgPainter *painter;
    double tolerance;
    double spacing;
    BuildBudget budget;
} Attempt;

typedef bool (*Task)(Attempt *attempt, const void *subject);

static bool is_first(const Attempt *attempt) {
    return attempt->tolerance == attempt->painter->tolerance;
}

static bool fail_at_limit(Attempt *attempt) {
    attempt->budget.past_limit = true;
    return FAIL(attempt->painter->problem, "it has more than the limit of %d points", LIMIT_POINTS);
}

static bool count_points(SvgPainter *painter, size_t count) {
    painter->point_total += count;
    return painter->point_total <= SVG_LIMIT_POINTS || SVG_FAIL_WORK(painter->problem);
}

// Each attempt gets half the work that a geometry may take, so that one that succeeds here cannot
// fail downstream, after its numbers have been rounded. A costly failure counts as two, and skips a
// level, so that a refusal comes quickly.
static bool run_attempts(SvgPainter *painter, Task task, const void *subject) {
    Attempt attempt = {painter, painter->tolerance, .spacing = painter->tolerance * LEAST_SPACING};
    for (int count = 0; count < MOST_ATTEMPTS; count++) {
        attempt.budget =
            (BuildBudget){painter->problem, {BUILD_WORK / 2}, .scratch = &painter->scratch};
        bool succeeded = task(&attempt, subject);
        int64_t spent = BUILD_WORK / 2 - attempt.budget.work.left;
        if (!work_budget_spend(painter->work, spent)) {
            return SVG_FAIL_WORK(painter->problem);
        }
        if (succeeded || !attempt.budget.past_limit) {
            return succeeded;
        }
        painter->was_coarsened = true;
        bool was_costly = spent > BUILD_WORK / 4;
        count += was_costly;
        attempt.tolerance *= was_costly ? COARSENING * COARSENING : COARSENING;
        attempt.spacing = attempt.tolerance;
    }
    return FAIL(painter->problem, "this element is too intricate for one shape: split or hide it");
}

static bool check_range(const SvgPainter *painter, Vector point, double margin) {
    return (fabs(point.x) + margin <= LIMIT_NUMBER / 2 &&
            fabs(point.y) + margin <= LIMIT_NUMBER / 2) ||
           FAIL(painter->problem, "this element reaches past the limit of 5e8");
}

static Flattener flattener_for(const Attempt *attempt, Affine map, Contours *outline) {
    contours_clear(outline);
    return (Flattener){outline, affine_compose(attempt->painter->page_map, map), attempt->tolerance,
                       .spacing = attempt->spacing};
}

static bool check_flattening(Attempt *attempt, const Flattener *flattener) {
    const Points *points = &flattener->contours->points;
    work_budget_spend(attempt->painter->work, flattener->step_count * POINT_WORK);
    if (!budget_allocated(&attempt->budget, !flattener->is_out_of_memory)) {
        return false;
    }
    for (size_t index = 0; index < points->count; index++) {
        if (!check_range(attempt->painter, points->items[index], 0)) {
            return false;
        }
    }
    return !flattener->has_too_many_points || fail_at_limit(attempt);
}

// Returns the map that takes the unit circle to the tip of the figure's pen.
static Affine pen_of(const SvgPainter *painter, const Figure *figure) {
    double radius = figure->stroke_width / 2;
    Affine map = figure->map;
    if (figure->has_unscaled_stroke) {
        map = (Affine){painter->tree->pixel, 0, 0, painter->tree->pixel, {0, 0}};
    }
    map = affine_compose(painter->page_map, map);
    return (Affine){map.a * radius, map.b * radius, map.c * radius, map.d * radius, {0, 0}};
}

// Sorts the outline's contours into those that are filled and those that are stroked.
static bool sort_contours(SvgPainter *painter, const Figure *figure, double tolerance,
                          bool fills_outlines) {
    contours_clear(&painter->filled);
    contours_clear(&painter->stroked);
    for (size_t index = 0; index < painter->outline.list.count; index++) {
        Contour contour = painter->outline.list.items[index];
        const Vector *points = painter->outline.points.items + contour.first;
        double gap = vector_length(vector_subtract(points[contour.count - 1], points[0]));
        bool is_zone =
            fills_outlines && contour.count >= 3 && (contour.is_loop || gap <= tolerance);
        if ((figure->fill != EFFECT_NONE || is_zone) &&
            !contours_add(&painter->filled, points, contour.count, true)) {
            return false;
        }
        bool has_length = contour.count > 1 || figure->stroke_style.cap != CAP_BUTT;
        if (figure->stroke != EFFECT_NONE && has_length && !is_zone &&
            !contours_add(&painter->stroked, points, contour.count, contour.is_loop)) {
            return false;
        }
    }
    return true;
}

// Leaves the figure's contours in `filled` and `stroked`, and the map of its pen in `pen`.
static bool flatten_figure(Attempt *attempt, const Figure *figure, bool fills_outlines,
                           Affine *pen) {
    SvgPainter *painter = attempt->painter;
    if (!work_budget_spend(painter->work, (int64_t)figure->element->size * SVG_BYTE_WORK)) {
        return SVG_FAIL_WORK(painter->problem);
    }
    Flattener flattener = flattener_for(attempt, figure->map, &painter->outline);
    svg_shape_draw(figure->element, figure->basis, &flattener);
    if (!check_flattening(attempt, &flattener) ||
        !budget_allocated(&attempt->budget,
                          sort_contours(painter, figure, attempt->tolerance, fills_outlines))) {
        return false;
    }
    *pen = painter->stroked.points.count > 0 ? pen_of(painter, figure) : (Affine){0};
    Bounds bounds = contours_bounds(&painter->outline);
    double reach = affine_stretch(*pen);
    return painter->outline.points.count == 0 ||
           (check_range(painter, bounds.low, reach) && check_range(painter, bounds.high, reach));
}

static bool add_fill(Attempt *attempt, const Figure *figure, Contours *region) {
    return region_add_fill(region, &attempt->painter->filled, figure->is_even_odd,
                           &attempt->budget);
}

// Where a stroke covers itself many times, only round joins can be found quickly.
static bool add_stroke(Attempt *attempt, const Figure *figure, Affine pen, Contours *region) {
    const Contours *stroked = &attempt->painter->stroked;
    StrokeStyle style = is_first(attempt) ? figure->stroke_style : (StrokeStyle){0};
    return stroked->points.count == 0 ||
           (region_add_stroke(region, stroked, pen, style, attempt->tolerance, &attempt->budget) &&
            region_merge(region, &attempt->budget));
}

static bool apply_clips(Attempt *attempt, uint32_t clip, Contours *region) {
    const SvgPainter *painter = attempt->painter;
    for (; clip != NO_INDEX && region->points.count > 0;
         clip = painter->tree->clips.items[clip].outer) {
        const Contours *other = &painter->clip_regions[clip].region;
        if (!budget_spend(&attempt->budget, other->points.count * CLIP_POINT_WORK) ||
            (!painter->tree->clips.items[clip].is_ignored &&
             !region_surely_contains(other, contours_bounds(region), 0) &&
             !region_intersect(region, other, &attempt->budget))) {
            return false;
        }
    }
    return true;
}

static bool add_viewport(Attempt *attempt, Affine viewport, Contours *region) {
    Contours *outline = &attempt->painter->outline;
    Flattener flattener = flattener_for(attempt, viewport, outline);
    rounded_box_draw((RoundedBox){{0.5, 0.5}, {0.5, 0.5}, {0, 0}}, &flattener);
    return check_flattening(attempt, &flattener) &&
           region_add_fill(region, outline, false, &attempt->budget);
}

// The region of a clip while its figures are added. Those that erase are added backward, and
// merging takes their area away, so it must be merged between covering and erasing.
typedef struct {
    Contours *region;
    PaintEffect last_effect;
    bool is_merged;
} ClipLayers;

// Adds the painter's own region, after the figure's clips.
static bool add_layer(Attempt *attempt, const Figure *figure, PaintEffect effect,
                      ClipLayers *layers) {
    Contours *own = &attempt->painter->region;
    if (!apply_clips(attempt, figure->clip, own)) {
        return false;
    }
    if (own->points.count == 0) {
        return true;
    }
    if (effect != layers->last_effect && !layers->is_merged &&
        !region_merge(layers->region, &attempt->budget)) {
        return false;
    }
    layers->last_effect = effect;
    layers->is_merged = layers->region->points.count == 0 && effect == EFFECT_COVER;
    AppendMode mode = effect == EFFECT_ERASE ? APPEND_LOOPS_REVERSED : APPEND_LOOPS;
    bool added = budget_allocated(&attempt->budget, contours_append(layers->region, own, mode));
    contours_clear(own);
    return added;
}

static bool add_clip_figure(Attempt *attempt, const Figure *figure, ClipLayers *layers) {
    Contours *own = &attempt->painter->region;
    Affine pen;
    contours_clear(own);
    return flatten_figure(attempt, figure, false, &pen) && add_fill(attempt, figure, own) &&
           add_layer(attempt, figure, figure->fill, layers) &&
           add_stroke(attempt, figure, pen, own) &&
           add_layer(attempt, figure, figure->stroke, layers);
}

static bool find_clip_region(Attempt *attempt, const void *subject) {
    const Clip *clip = subject;
    const RenderTree *tree = attempt->painter->tree;
    Contours *region = &attempt->painter->clip_regions[clip - tree->clips.items].region;
    contours_clear(region);
    if (clip->is_viewport) {
        return add_viewport(attempt, clip->viewport, region);
    }
    if (clip->is_ignored) {
        return true;
    }
    ClipLayers layers = {region, EFFECT_COVER, true};
    for (uint32_t index = clip->first_figure; index != NO_INDEX;
         index = tree->clip_figures.items[index].next) {
        if (!add_clip_figure(attempt, &tree->clip_figures.items[index], &layers)) {
            return false;
        }
    }
    return (layers.is_merged || region_merge(region, &attempt->budget)) &&
           apply_clips(attempt, clip->inner, region);
}

// Finds the region of a clip and of those round it, each after the clips that it depends on.
static bool prepare_clips(SvgPainter *painter, uint32_t index) {
    const RenderTree *tree = painter->tree;
    for (; index != NO_INDEX && !painter->clip_regions[index].is_known;
         index = tree->clips.items[index].outer) {
        const Clip *clip = &tree->clips.items[index];
        for (uint32_t part = clip->first_figure; part != NO_INDEX;
             part = tree->clip_figures.items[part].next) {
            if (!prepare_clips(painter, tree->clip_figures.items[part].clip)) {
                return false;
            }
        }
        if (!prepare_clips(painter, clip->inner) ||
            !run_attempts(painter, find_clip_region, clip) ||
            !count_points(painter, painter->clip_regions[index].region.points.count)) {
            return false;
        }
        painter->clip_regions[index].is_known = true;
    }
    return true;
}

// A clip that only shaves the bounds, by less than the tolerance, does not count.
static bool is_clipped(const Attempt *attempt, uint32_t clip, Bounds bounds) {
    const SvgPainter *painter = attempt->painter;
    for (; clip != NO_INDEX; clip = painter->tree->clips.items[clip].outer) {
        const Contours *region = &painter->clip_regions[clip].region;
        work_budget_spend(painter->work, (int64_t)region->points.count * CLIP_POINT_WORK);
        if (!painter->tree->clips.items[clip].is_ignored &&
            !region_surely_contains(region, bounds, attempt->tolerance)) {
            return true;
        }
    }
    return false;
}

// A `line` may pass a limit, since its joins take many more edges than it has points. Only building
// it tells, and whatever receives it then finds it in the cache.
static bool build_line(Attempt *attempt) {
    SvgPainter *painter = attempt->painter;
    const Description *description = &painter->description;
    painter->geometry = geometry_cache_get_within(painter->cache, description->tokens.items,
                                                  description->tokens.count, &attempt->budget);
    return painter->geometry != NULL;
}

static bool check_description(Attempt *attempt, bool was_allocated) {
    return budget_allocated(&attempt->budget, was_allocated) &&
           (attempt->painter->description.point_count <= LIMIT_POINTS || fail_at_limit(attempt));
}

// A mitre may reach further than the pen.
static bool describe_region(Attempt *attempt, const Contours *region) {
    SvgPainter *painter = attempt->painter;
    Bounds bounds = contours_bounds(region);
    return region->points.count == 0 ||
           (check_range(painter, bounds.low, 0) && check_range(painter, bounds.high, 0) &&
            check_description(attempt, describe_fill(&painter->description, region, false)));
}

static bool is_line(const SvgPainter *painter, const Figure *figure, Affine pen) {
    return painter->stroked.list.count == 1 && affine_keeps_circles(pen) &&
           (stroke_style_is_round(figure->stroke_style) ||
            2 * affine_stretch(pen) < WIDEST_LINE * painter->page_side);
}

static bool paint_outline(Attempt *attempt, const Figure *figure, Affine pen, bool is_whole) {
    SvgPainter *painter = attempt->painter;
    Description *description = &painter->description;
    contours_clear(&painter->region);
    if (!add_fill(attempt, figure, &painter->region)) {
        return false;
    }
    bool has_fill = painter->region.points.count > 0;
    bool has_stroke = painter->stroked.points.count > 0;
    painter->color = has_fill ? figure->fill_color : figure->stroke_color;
    if (is_whole && has_fill && !has_stroke) {
        return check_description(attempt,
                                 describe_fill(description, &painter->filled, figure->is_even_odd));
    }
    // A `line` that is too intricate may still fit as a region, whose joins follow the tolerance.
    if (is_whole && !has_fill && is_line(painter, figure, pen) && is_first(attempt)) {
        bool described = describe_line(description, &painter->stroked, affine_stretch(pen));
        return check_description(attempt, described) && build_line(attempt);
    }
    return add_stroke(attempt, figure, pen, &painter->region) &&
           apply_clips(attempt, figure->clip, &painter->region) &&
           describe_region(attempt, &painter->region);
}

static bool paint_figure(Attempt *attempt, const Figure *figure) {
    SvgPainter *painter = attempt->painter;
    Affine pen;
    if (!flatten_figure(attempt, figure, painter->fills_outlines, &pen)) {
        return false;
    }
    if (painter->outline.points.count == 0) {
        return true;
    }
    double reach = affine_stretch(pen);
    Bounds bounds = contours_bounds(&painter->outline);
    bool is_whole = !is_clipped(attempt, figure->clip, bounds_grow(bounds, reach));
    Affine map = affine_compose(painter->page_map, figure->map);
    RoundedBox box;
    if (is_whole && painter->filled.points.count > 0 && affine_keeps_circles(pen) &&
        svg_rounded_box(figure->element, figure->basis, &box) &&
        is_primitive(box, map, reach, figure->stroke_style, attempt->tolerance)) {
        painter->color = figure->fill_color;
        return budget_allocated(&attempt->budget,
                                describe_primitive(&painter->description, box, map, reach));
    }
    return paint_outline(attempt, figure, pen, is_whole);
}

// Adds what one piece of an object covers to `united`.
static bool unite_piece(Attempt *attempt, const Figure *piece) {
    SvgPainter *painter = attempt->painter;
    Contours *own = &painter->region;
    Affine pen;
    contours_clear(own);
    return flatten_figure(attempt, piece, painter->fills_outlines, &pen) &&
           add_fill(attempt, piece, own) && add_stroke(attempt, piece, pen, own) &&
           apply_clips(attempt, piece->clip, own) &&
           budget_allocated(&attempt->budget, contours_append(&painter->united, own, APPEND_LOOPS));
}

static bool has_other_pieces(const Figure *figure) {
    bool has_others = false;
    for (uint32_t piece = 1; piece <= figure->piece_count; piece++) {
        has_others |= figure_is_painted(figure + piece);
    }
    return has_others;
}

static bool paint_object(Attempt *attempt, const void *subject) {
    const Figure *figure = subject;
    SvgPainter *painter = attempt->painter;
    painter->description.tokens.count = 0;
    painter->description.point_count = 0;
    if (!has_other_pieces(figure)) {
        return paint_figure(attempt, figure);
    }
    contours_clear(&painter->united);
    double first_area = 0;
    for (uint32_t piece = 0; piece <= figure->piece_count; piece++) {
        if (!unite_piece(attempt, figure + piece)) {
            return false;
        }
        first_area = piece == 0 ? region_area(&painter->united) : first_area;
    }
    painter->color = figure->fill_color;
    return region_merge(&painter->united, &attempt->budget) &&
           (region_area(&painter->united) <= first_area * (1 + LEAST_ADDED_AREA)
                ? paint_figure(attempt, figure)
                : describe_region(attempt, &painter->united));
}

bool painter_paint(SvgPainter *painter, const Figure *figure) {
    if (!painter->clip_regions) {
        painter->clip_regions = calloc(painter->tree->clips.count + 1, sizeof(ClipRegion));
    }
    if (!painter->clip_regions) {
        return FAIL_MEMORY(painter->problem);
    }
    painter->was_coarsened = false;
    bool is_prepared = true;
    for (uint32_t piece = 0; is_prepared && piece <= figure->piece_count; piece++) {
        is_prepared = prepare_clips(painter, figure[piece].clip);
    }
    return (is_prepared && run_attempts(painter, paint_object, figure) &&
            count_points(painter, painter->description.point_count)) ||
           svg_blame(figure->element, painter->problem);
}

void painter_free(SvgPainter *painter) {
    for (size_t index = 0; painter->clip_regions && index < painter->tree->clips.count; index++) {
        contours_free(&painter->clip_regions[index].region);
    }
    free(painter->clip_regions);
    ARRAY_FREE(&painter->description.tokens);
    contours_free(&painter->outline);
    contours_free(&painter->filled);
    contours_free(&painter->stroked);
    contours_free(&painter->region);
    contours_free(&painter->united);
    scratch_free(&painter->scratch);
    geometry_release(painter->geometry);
}
