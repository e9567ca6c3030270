// Turns figures into geometries. A fill alone keeps the points that the designer placed, and a
// single stroke stays a `line`, so that both are easy to edit. Anything else becomes the outline of
// its region. A figure that passes a limit of one geometry is tried again, ever more coarsely.
#include "core/svg/painter.h"

#include "core/shape/csg.h"
#include "core/shape/grammar.h"
#include "core/svg/limits.h"
#include "core/svg/region.h"

enum { POINT_WORK = 60, COARSENING = 3, MOST_ATTEMPTS = 7 };

// A `line` with no more points than this is within the limits however it turns and crosses.
enum { SHORT_LINE_POINTS = 80 };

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

static bool fail_at_limit(Attempt *attempt) {
    attempt->budget.past_limit = true;
    return FAIL(attempt->painter->problem, "it has more than the limit of %d points", LIMIT_POINTS);
}

static bool count_points(SvgPainter *painter, size_t count) {
    painter->point_total += count;
    return painter->point_total <= SVG_LIMIT_POINTS || SVG_FAIL_WORK(painter->problem);
}

// Each attempt gets half the work that a geometry may take, so that one that succeeds here cannot
// fail downstream, after its numbers have been rounded.
static bool run_attempts(SvgPainter *painter, Task task, const void *subject) {
    Attempt attempt = {painter, painter->tolerance, .spacing = painter->tolerance * LEAST_SPACING};
    for (int count = 0; count < MOST_ATTEMPTS; count++) {
        attempt.budget = (BuildBudget){.problem = painter->problem, .work = {BUILD_WORK / 2}};
        bool succeeded = task(&attempt, subject);
        if (!work_budget_spend(painter->work, BUILD_WORK / 2 - attempt.budget.work.left)) {
            return SVG_FAIL_WORK(painter->problem);
        }
        if (succeeded || !attempt.budget.past_limit) {
            return succeeded;
        }
        painter->was_coarsened = true;
        attempt.tolerance *= COARSENING;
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
    return (!flattener->has_too_many_points && points->count <= LIMIT_EDGES) ||
           fail_at_limit(attempt);
}

static bool flatten_figure(Attempt *attempt, const Figure *figure, Contours *outline) {
    SvgPainter *painter = attempt->painter;
    if (!work_budget_spend(painter->work, (int64_t)figure->element->size * SVG_BYTE_WORK)) {
        return SVG_FAIL_WORK(painter->problem);
    }
    Flattener flattener = flattener_for(attempt, figure->map, outline);
    svg_shape_draw(figure->element, figure->basis, &flattener);
    return check_flattening(attempt, &flattener);
}

static bool apply_clips(Attempt *attempt, uint32_t clip, Contours *region) {
    const SvgPainter *painter = attempt->painter;
    for (; clip != NO_INDEX && region->points.count > 0;
         clip = painter->tree->clips.items[clip].outer) {
        const Contours *other = &painter->clip_regions[clip].region;
        if (!budget_spend(&attempt->budget, other->points.count * POINT_WORK) ||
            (!region_surely_contains(other, contours_bounds(region), 0) &&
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

static bool add_clip_figure(Attempt *attempt, const Figure *figure, Contours *region) {
    SvgPainter *painter = attempt->painter;
    Contours *own = &painter->region;
    contours_clear(own);
    return flatten_figure(attempt, figure, &painter->outline) &&
           region_add_fill(own, &painter->outline, figure->is_even_odd, &attempt->budget) &&
           apply_clips(attempt, figure->clip, own) &&
           budget_allocated(&attempt->budget, contours_append(region, own, APPEND_LOOPS));
}

static bool find_clip_region(Attempt *attempt, const void *subject) {
    const Clip *clip = subject;
    const RenderTree *tree = attempt->painter->tree;
    Contours *region = &attempt->painter->clip_regions[clip - tree->clips.items].region;
    contours_clear(region);
    if (clip->is_viewport) {
        return add_viewport(attempt, clip->viewport, region);
    }
    size_t count = 0;
    for (uint32_t index = clip->first_figure; index != NO_INDEX; count++) {
        if (!add_clip_figure(attempt, &tree->clip_figures.items[index], region)) {
            return false;
        }
        index = tree->clip_figures.items[index].next;
    }
    return (count < 2 || region_merge(region, &attempt->budget)) &&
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
        work_budget_spend(painter->work, (int64_t)region->points.count * POINT_WORK);
        if (!region_surely_contains(region, bounds, attempt->tolerance)) {
            return true;
        }
    }
    return false;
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
static bool sort_contours(SvgPainter *painter, const Figure *figure, double tolerance) {
    contours_clear(&painter->filled);
    contours_clear(&painter->stroked);
    for (size_t index = 0; index < painter->outline.list.count; index++) {
        Contour contour = painter->outline.list.items[index];
        const Vector *points = painter->outline.points.items + contour.first;
        double gap = vector_length(vector_subtract(points[contour.count - 1], points[0]));
        bool is_zone =
            painter->fills_outlines && contour.count >= 3 && (contour.is_loop || gap <= tolerance);
        if ((figure->has_fill || is_zone) &&
            !contours_add(&painter->filled, points, contour.count, true)) {
            return false;
        }
        if (figure->stroke_width > 0 && !is_zone &&
            !contours_add(&painter->stroked, points, contour.count, contour.is_loop)) {
            return false;
        }
    }
    return true;
}

// Checks that a `line` can be built, since its joins take many more edges than it has points.
static bool check_line(Attempt *attempt) {
    const Description *description = &attempt->painter->description;
    if (description->point_count <= SHORT_LINE_POINTS) {
        return true;
    }
    Contours *scratch = &attempt->painter->region;
    double error = 0;
    contours_clear(scratch);
    return grammar_check(description->tokens.items, description->tokens.count,
                         attempt->painter->problem) &&
           csg_build(description->tokens.items, SEGMENTS_TO_COLLIDE, scratch, &error,
                     &attempt->budget);
}

static bool check_description(Attempt *attempt, bool was_allocated) {
    return budget_allocated(&attempt->budget, was_allocated) &&
           (attempt->painter->description.point_count <= LIMIT_POINTS || fail_at_limit(attempt));
}

static bool paint_region(Attempt *attempt, const Figure *figure, Affine pen) {
    SvgPainter *painter = attempt->painter;
    Contours *region = &painter->region;
    BuildBudget *budget = &attempt->budget;
    if (painter->stroked.points.count > 0 &&
        !(region_add_stroke(region, &painter->stroked, pen, attempt->tolerance, budget) &&
          region_merge(region, budget))) {
        return false;
    }
    return apply_clips(attempt, figure->clip, region) &&
           (region->points.count == 0 ||
            check_description(attempt, describe_fill(&painter->description, region, false)));
}

static bool paint_outline(Attempt *attempt, const Figure *figure, Affine pen, bool is_whole) {
    SvgPainter *painter = attempt->painter;
    Description *description = &painter->description;
    contours_clear(&painter->region);
    if (!region_add_fill(&painter->region, &painter->filled, figure->is_even_odd,
                         &attempt->budget)) {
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
    bool is_first_attempt = attempt->tolerance == painter->tolerance;
    bool is_line = !has_fill && painter->stroked.list.count == 1 && affine_keeps_circles(pen);
    if (is_whole && is_line && is_first_attempt) {
        bool described = describe_line(description, &painter->stroked, affine_stretch(pen));
        return check_description(attempt, described) && check_line(attempt);
    }
    return paint_region(attempt, figure, pen);
}

static bool paint_figure(Attempt *attempt, const void *subject) {
    const Figure *figure = subject;
    SvgPainter *painter = attempt->painter;
    painter->description.tokens.count = 0;
    painter->description.point_count = 0;
    if (!flatten_figure(attempt, figure, &painter->outline) ||
        !budget_allocated(&attempt->budget, sort_contours(painter, figure, attempt->tolerance))) {
        return false;
    }
    if (painter->outline.points.count == 0) {
        return true;
    }
    Affine pen = painter->stroked.points.count > 0 ? pen_of(painter, figure) : (Affine){0};
    double reach = affine_stretch(pen);
    Bounds bounds = contours_bounds(&painter->outline);
    if (!check_range(painter, bounds.low, reach) || !check_range(painter, bounds.high, reach)) {
        return false;
    }
    bool is_whole = !is_clipped(attempt, figure->clip, bounds_grow(bounds, reach));
    Affine map = affine_compose(painter->page_map, figure->map);
    RoundedBox box;
    if (is_whole && painter->filled.points.count > 0 && affine_keeps_circles(pen) &&
        svg_rounded_box(figure->element, figure->basis, &box) &&
        is_primitive(box, map, reach, attempt->tolerance)) {
        painter->color = figure->fill_color;
        return budget_allocated(&attempt->budget,
                                describe_primitive(&painter->description, box, map, reach));
    }
    return paint_outline(attempt, figure, pen, is_whole);
}

bool painter_paint(SvgPainter *painter, const Figure *figure) {
    if (!painter->clip_regions) {
        painter->clip_regions = calloc(painter->tree->clips.count + 1, sizeof(ClipRegion));
    }
    if (!painter->clip_regions) {
        return FAIL_MEMORY(painter->problem);
    }
    painter->was_coarsened = false;
    return (prepare_clips(painter, figure->clip) && run_attempts(painter, paint_figure, figure) &&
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
}
