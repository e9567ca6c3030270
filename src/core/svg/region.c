// Fills, strokes and clips by polygon booleans. Each operation has a lattice of its own, so its
// precision follows the size of the shape and not that of the page.
#include "core/svg/region.h"

#include "core/polygon/boolean.h"
#include "core/shape/stroke.h"

enum { FEWEST_PEN_SEGMENTS = 8 };

static bool resolve_within(Contours *contours, Bounds window, int32_t least_winding,
                           BuildBudget *budget) {
    if (contours->points.count == 0 || !(vector_length(bounds_extent(window)) > LEAST_SIZE)) {
        contours_clear(contours);
        return true;
    }
    Lattice lattice = lattice_over(window, WELD_FRACTION);
    return budget_check_edges(budget, contours->points.count) &&
           boolean_resolve(contours, least_winding, &lattice, budget);
}

bool region_merge(Contours *region, BuildBudget *budget) {
    return resolve_within(region, contours_bounds(region), 1, budget);
}

bool region_add_fill(Contours *region, const Contours *outline, bool is_even_odd,
                     BuildBudget *budget) {
    Contours own = {0};
    bool added = true;
    for (size_t index = 0; added && index < outline->list.count; index++) {
        Contour contour = outline->list.items[index];
        const Vector *points = outline->points.items + contour.first;
        added = contour.count < 3 ||
                budget_allocated(budget, contours_add(&own, points, contour.count, true));
    }
    added = added &&
            resolve_within(&own, contours_bounds(&own), is_even_odd ? ODD_WINDING : ANY_WINDING,
                           budget) &&
            budget_allocated(budget, contours_append(region, &own, APPEND_LOOPS));
    contours_free(&own);
    return added;
}

// Copies a contour as a polyline. A loop gets its first point again at the end. Unless its caps are
// round, and so look like a join, it also gets its second.
static bool copy_as_path(Points *path, const Contours *outline, Contour contour,
                         StrokeStyle style) {
    size_t repeats = stroke_style_is_round(style) ? contour.count > 2 : 2 * (contour.count > 1);
    size_t count = contour.count + (contour.is_loop ? repeats : 0);
    path->count = 0;
    if (!ARRAY_RESERVE(path, count)) {
        return false;
    }
    for (size_t index = 0; index < count; index++) {
        ARRAY_APPEND(path, outline->points.items[contour.first + index % contour.count]);
    }
    return true;
}

// A lone point with a square cap is an upright square, which a level path as long as the pen is
// wide gives.
static bool stroke_contour(Points *path, Contour contour, const Ellipse *tip, StrokeStyle style,
                           Contours *region, Lattice *lattice, BuildBudget *budget) {
    if (path->count == 1 && style.cap == CAP_SQUARE) {
        Vector along = affine_apply(tip->axes, (Vector){1, 0});
        Vector middle = path->items[0];
        path->items[0] = vector_subtract(middle, along);
        style.cap = CAP_BUTT;
        if (!budget_allocated(budget, ARRAY_PUSH(path, vector_add(middle, along)))) {
            return false;
        }
    } else if (contour.is_loop && contour.count > 1 && !stroke_style_is_round(style)) {
        style.cap = CAP_BUTT;
    }
    return stroke_path(path, tip, style, region, lattice, budget);
}

bool region_add_stroke(Contours *region, const Contours *outline, Affine pen, StrokeStyle style,
                       double tolerance, BuildBudget *budget) {
    Ellipse tip = ellipse_from_axes(pen, FINE_SEGMENTS);
    double wanted = clamp(PI * sqrt(tip.major_radius / (2 * tolerance)), 1, FINE_SEGMENTS);
    tip.segments = FEWEST_PEN_SEGMENTS * (int)ceil(wanted / FEWEST_PEN_SEGMENTS);
    if (!(tip.minor_radius > LEAST_SIZE)) {
        return true;
    }
    Bounds window = bounds_grow(contours_bounds(outline),
                                tip.major_radius * greater(style.mitre_limit, sqrt(2)));
    Lattice lattice = lattice_over(window, WELD_FRACTION);
    Points path = {0};
    bool added = true;
    for (size_t index = 0; added && index < outline->list.count; index++) {
        Contour contour = outline->list.items[index];
        added = budget_allocated(budget, copy_as_path(&path, outline, contour, style)) &&
                stroke_contour(&path, contour, &tip, style, region, &lattice, budget);
    }
    ARRAY_FREE(&path);
    return added;
}

double region_area(const Contours *region) {
    double area = 0;
    for (size_t index = 0; index < region->list.count; index++) {
        Contour loop = region->list.items[index];
        area += loop_area(region->points.items + loop.first, loop.count);
    }
    return area;
}

bool region_intersect(Contours *region, const Contours *other, BuildBudget *budget) {
    Bounds window = contours_bounds(region);
    Vector gaps = bounds_gaps(window, contours_bounds(other));
    if (!(gaps.x < 0 && gaps.y < 0)) {
        contours_clear(region);
        return true;
    }
    return budget_allocated(budget, contours_append(region, other, APPEND_LOOPS)) &&
           resolve_within(region, window, 2, budget);
}

// Whatever is on the inner side of every edge of a loop lies inside that loop.
bool region_surely_contains(const Contours *region, Bounds bounds, double margin) {
    if (region->list.count != 1) {
        return false;
    }
    const Points *points = &region->points;
    for (size_t index = 0; index < points->count; index++) {
        Edge edge = {points->items[index], points->items[(index + 1) % points->count]};
        Vector outward = edge_outward(edge);
        double beyond = vector_dot(vector_subtract(bounds_center(bounds), edge.from), outward) +
                        vector_dot(bounds_half(bounds), vector_absolute(outward));
        if (!(beyond <= margin)) {
            return false;
        }
    }
    return true;
}
