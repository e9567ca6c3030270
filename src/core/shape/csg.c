// Evaluates the constructive solid geometry (CSG) tree of `or`, `and`, `cut` and `map` by winding
// numbers. A union is the area with a winding number of at least 1, and an intersection of two
// operands is that with at least 2. A cut reverses the loops that it subtracts.
#include "core/shape/csg.h"

#include "core/polygon/boolean.h"
#include "core/shape/circle_cover.h"
#include "core/shape/hull.h"
#include "core/shape/projection.h"
#include "core/shape/stroke.h"

#include <assert.h>

// This limits a curve that is much larger than the result, because an `and` or a `cut` keeps only a
// little of it.
enum { MOST_SEGMENTS = 4 * FINE_SEGMENTS };

// More operands than this, if they lie in more layers than this, are united in halves.
enum { FEW_OPERANDS = 6, CROWDED_LAYERS = 3 };

// Maps are pushed down to the leaves, so all parts share one lattice.
typedef struct {
    Lattice lattice;
    BuildBudget *budget;
    int segments;
    double size;
    double error;
} CsgBuilder;

// The operands of a union so far: loops that wind at least once round its area, and polylines.
typedef struct {
    Contours contours;
    bool wants_polylines; // False under `and` and `cut`, which use only areas.
    bool is_resolved;     // The contours are already a boundary with no overlaps.
} PendingUnion;

// Parts that follow each other in the tokens.
typedef struct {
    const Token *first;
    uint32_t count;
    Affine map;
    const CoverCircles *circles; // those of the whole union, or NULL
} Operands;

static bool add_part(CsgBuilder *builder, const Token *tokens, Affine map, PendingUnion *result);
static bool add_operands(CsgBuilder *builder, Operands operands, PendingUnion *result);

static double weld_distance(const CsgBuilder *builder) {
    return builder->lattice.weld * builder->lattice.step;
}

static bool resolve(CsgBuilder *builder, Contours *contours, int32_t least_winding) {
    return boolean_resolve(contours, least_winding, &builder->lattice, builder->budget);
}

static bool add_resolved(CsgBuilder *builder, const Contours *resolved, PendingUnion *result) {
    result->is_resolved = result->contours.points.count == 0;
    return budget_allocated(builder->budget,
                            contours_append(&result->contours, resolved, APPEND_ALL));
}

static bool add_polyline(CsgBuilder *builder, const Points *path, bool is_closed,
                         Contours *contours) {
    bool added = contours_add_points(contours, path->items, path->count) &&
                 contours_add(contours, path->items, is_closed ? 1 : 0, false);
    return budget_allocated(builder->budget, added);
}

static Ellipse flattening_of(const CsgBuilder *builder, Affine axes) {
    Ellipse ellipse = ellipse_from_axes(axes, builder->segments);
    if (builder->segments == SEGMENTS_TO_COLLIDE) {
        // The factor is just under 8, so that no common ratio of sizes falls exactly on the
        // threshold between two segment counts.
        double fraction = sqrt(7.99) * ellipse.major_radius / greater(builder->size, LEAST_SIZE);
        double wanted = clamp(FINE_SEGMENTS * sqrt(fraction), 1, MOST_SEGMENTS);
        ellipse.segments = 8 * (int)ceil(wanted / 8);
    }
    return ellipse;
}

static Ellipse ellipse_of(CsgBuilder *builder, const Part *part, Affine map) {
    Ellipse ellipse = flattening_of(builder, part_axes(part, map));
    builder->error = greater(builder->error, ellipse_error(&ellipse));
    return ellipse;
}

static bool is_sliver(const CsgBuilder *builder, const Points *loop) {
    double perimeter = 0;
    for (size_t index = 0; index < loop->count; index++) {
        Vector before = loop->items[index > 0 ? index - 1 : loop->count - 1];
        perimeter += vector_length(vector_subtract(loop->items[index], before));
    }
    return 2 * fabs(loop_area(loop->items, loop->count)) <= perimeter * weld_distance(builder);
}

// A part that is too thin or too small to have an area is kept as a polyline or a point.
static bool add_convex(CsgBuilder *builder, Points *loop, PendingUnion *result) {
    if (is_sliver(builder, loop)) {
        return !result->wants_polylines || add_polyline(builder, loop, true, &result->contours);
    }
    if (loop_area(loop->items, loop->count) < 0) {
        points_reverse(loop->items, loop->count);
    }
    return budget_allocated(builder->budget,
                            contours_add(&result->contours, loop->items, loop->count, true));
}

// `siblings` is NULL, or else the ellipse is a circle and these are the circles of its union.
static bool add_ellipse(CsgBuilder *builder, const Part *part, Affine map,
                        const CoverCircles *siblings, PendingUnion *result) {
    Ellipse ellipse = ellipse_of(builder, part, map);
    if (ellipse.major_radius <= weld_distance(builder)) {
        builder->error = greater(builder->error, ellipse.major_radius);
        return !result->wants_polylines ||
               budget_allocated(builder->budget,
                                contours_add(&result->contours, &map.offset, 1, false));
    }
    Contours own = {0};
    bool added = budget_add_input_edges(builder->budget, (size_t)ellipse.segments) &&
                 budget_allocated(builder->budget, ellipse_add_whole(&ellipse, map.offset, &own));
    if (added && siblings) {
        circle_drop_covered_points(&own.points, (CoverCircle){map.offset, ellipse.major_radius},
                                   siblings);
    }
    added = added && (own.points.count < 3 || add_convex(builder, &own.points, result));
    contours_free(&own);
    return added;
}

static bool add_loop(CsgBuilder *builder, const Part *loop, Affine map, Contours *contours) {
    return budget_allocated(builder->budget, hull_leaf_points(loop, map, &contours->points) &&
                                                 contours_end(contours, true));
}

// Adds the loop as a closed polyline if it has no area of its own.
static bool add_if_flat(CsgBuilder *builder, const Part *loop, Affine map, Contours *contours) {
    Contours own = {0};
    bool added = add_loop(builder, loop, map, &own) && resolve(builder, &own, ANY_WINDING);
    if (added && own.points.count == 0) {
        added = add_loop(builder, loop, map, &own) &&
                add_polyline(builder, &own.points, true, contours);
    }
    contours_free(&own);
    return added;
}

typedef bool LoopAdder(CsgBuilder *builder, const Part *loop, Affine map, Contours *contours);

// A `poly` is a single loop.
static bool add_each_loop(CsgBuilder *builder, const Part *part, Affine map, LoopAdder *add,
                          Contours *contours) {
    if (part->kind == PART_POLY) {
        return add(builder, part, map, contours);
    }
    Part loop = {.rest = part->loops};
    for (uint32_t index = 0; index < part->loop_count; index++) {
        loop = part_read_loop(loop.rest);
        if (!add(builder, &loop, map, contours)) {
            return false;
        }
    }
    return true;
}

// A `poly` or `loops` that fills nothing is left with its flat loops, as polylines.
static bool add_filled(CsgBuilder *builder, const Part *part, Affine map, PendingUnion *result) {
    Contours own = {0};
    bool added = budget_add_input_edges(builder->budget, part->point_count) &&
                 add_each_loop(builder, part, map, add_loop, &own) &&
                 resolve(builder, &own, part->is_even_odd ? ODD_WINDING : ANY_WINDING);
    if (added && own.points.count == 0 && result->wants_polylines) {
        added = add_each_loop(builder, part, map, add_if_flat, &own) &&
                resolve(builder, &own, ANY_WINDING);
    }
    added = added && add_resolved(builder, &own, result);
    contours_free(&own);
    return added;
}

static void drop_repeats(Points *path) {
    size_t count = 1;
    for (size_t index = 1; index < path->count; index++) {
        Vector step = vector_subtract(path->items[index], path->items[count - 1]);
        if (vector_dot(step, step) > LEAST_SIZE * LEAST_SIZE) {
            path->items[count++] = path->items[index];
        }
    }
    path->count = count;
}

static bool add_line(CsgBuilder *builder, const Part *part, Affine map, Points *path,
                     PendingUnion *result) {
    Ellipse ellipse = ellipse_of(builder, part, map);
    double weld = weld_distance(builder);
    drop_repeats(path);
    if (ellipse.major_radius <= weld) {
        // A lone polyline needs no resolving, because it is allowed to cross itself.
        result->is_resolved = result->contours.points.count == 0;
        builder->error = greater(builder->error, ellipse.major_radius);
    } else if (!stroke_path(path, &ellipse, (StrokeStyle){0}, &result->contours, &builder->lattice,
                            builder->budget)) {
        return false;
    }
    return ellipse.minor_radius > weld || !result->wants_polylines ||
           (budget_add_input_edges(builder->budget, path->count) &&
            add_polyline(builder, path, false, &result->contours));
}

static bool add_box_or_line(CsgBuilder *builder, const Part *part, Affine map,
                            PendingUnion *result) {
    Points points = {0};
    bool added = budget_allocated(builder->budget, hull_leaf_points(part, map, &points));
    if (added && part->kind == PART_LINE) {
        added = add_line(builder, part, map, &points, result);
    } else if (added) {
        added = budget_add_input_edges(builder->budget, points.count) &&
                add_convex(builder, &points, result);
    }
    ARRAY_FREE(&points);
    return added;
}

static bool winds_once(const Token *tokens) {
    Part part = part_read(tokens);
    if (part.kind == PART_MAP) {
        return winds_once(part.rest);
    }
    return part.kind != PART_OR && part.kind != PART_LINE;
}

// Adds a part's area with a winding number of exactly 1.
static bool add_once(CsgBuilder *builder, const Token *tokens, Affine map, Contours *contours) {
    PendingUnion own = {0};
    bool added =
        add_part(builder, tokens, map, &own) &&
        (winds_once(tokens) || resolve(builder, &own.contours, 1)) &&
        budget_allocated(builder->budget, contours_append(contours, &own.contours, APPEND_LOOPS));
    contours_free(&own.contours);
    return added;
}

// Adds the area of all the operands but the first, with a winding number of -1 or less.
static bool add_holes(CsgBuilder *builder, const Part *cut, Affine map, Contours *contours) {
    PendingUnion holes = {0};
    Operands operands = {part_skip(cut->rest), cut->child_count - 1, map, NULL};
    bool added = add_operands(builder, operands, &holes) &&
                 budget_allocated(builder->budget, contours_append(contours, &holes.contours,
                                                                   APPEND_LOOPS_REVERSED));
    contours_free(&holes.contours);
    return added;
}

static Operands later_half(Operands operands) {
    for (uint32_t index = 0; index < operands.count / 2; index++) {
        operands.first = part_skip(operands.first);
    }
    operands.count -= operands.count / 2;
    return operands;
}

// Adds the common area of the operands, with a winding number of exactly 1. Every two of them may
// cross, so each half is intersected first (divide and conquer), which drops most of their edges.
static bool add_intersection(CsgBuilder *builder, Operands operands, Contours *contours) {
    if (operands.count == 1) {
        return add_once(builder, operands.first, operands.map, contours);
    }
    Operands rest = later_half(operands);
    operands.count -= rest.count;
    Contours own = {0};
    bool added = add_intersection(builder, operands, &own) &&
                 add_intersection(builder, rest, &own) && resolve(builder, &own, 2) &&
                 budget_allocated(builder->budget, contours_append(contours, &own, APPEND_LOOPS));
    contours_free(&own);
    return added;
}

static bool add_and_or_cut(CsgBuilder *builder, const Part *part, Affine map,
                           PendingUnion *result) {
    Contours own = {0};
    bool is_cut = part->kind == PART_CUT;
    Operands solids = {part->rest, is_cut ? 1 : part->child_count, map, NULL};
    bool added = add_intersection(builder, solids, &own) &&
                 (!is_cut || add_holes(builder, part, map, &own)) &&
                 (solids.count > 1 || resolve(builder, &own, 1)) &&
                 add_resolved(builder, &own, result);
    contours_free(&own);
    return added;
}

// Looks through maps, and tests whether the part that they hold comes out as a circle. Turning a
// circle by a rounded matrix leaves its radii equal.
static bool read_circle(const Token *tokens, Affine *map, Part *part) {
    *part = part_read_through_maps(tokens, map);
    Affine axes = part_axes(part, *map);
    bool is_round =
        (axes.a == axes.d && axes.b == -axes.c) || (axes.a == -axes.d && axes.b == axes.c);
    return (part->kind == PART_CIRCLE || part->kind == PART_ELLIPSE) && is_round &&
           (axes.a != 0 || axes.b != 0);
}

static void list_circles(const CsgBuilder *builder, const Part *part, Affine map,
                         CoverCircles *circles) {
    const Token *child = part->rest;
    for (uint32_t index = 0; index < part->child_count && circles->count < MOST_COVERING_CIRCLES;
         index++) {
        Affine own_map = map;
        Part leaf;
        if (read_circle(child, &own_map, &leaf)) {
            Ellipse flattened = flattening_of(builder, part_axes(&leaf, own_map));
            double margin = 2 * (ellipse_error(&flattened) + weld_distance(builder));
            circles->items[circles->count++] =
                (CoverCircle){own_map.offset, flattened.major_radius - margin};
        }
        child = part_skip(child);
    }
}

// Returns the area of a box, circle or ellipse, and roughly that of a `poly`. Any other part counts
// as nothing, since it may be far thinner than its bounds.
static double plain_area(const Token *tokens, Affine map) {
    Part leaf = part_read_through_maps(tokens, &map);
    double area = 0;
    if (leaf.kind == PART_BOX || leaf.kind == PART_CIRCLE || leaf.kind == PART_ELLIPSE) {
        area = (leaf.kind == PART_BOX ? 4 : PI) * leaf.radii.x * leaf.radii.y;
    }
    for (size_t index = 1; leaf.kind == PART_POLY && index <= leaf.point_count; index++) {
        Vector next = part_point(&leaf, index % leaf.point_count);
        area += vector_cross(part_point(&leaf, index - 1), next) / 2;
    }
    return fabs(area * (map.a * map.d - map.b * map.c));
}

static bool are_crowded(Operands operands) {
    if (operands.count <= FEW_OPERANDS) {
        return false;
    }
    Bounds bounds = part_bounds(operands.first, operands.map);
    double area = 0;
    const Token *child = operands.first;
    for (uint32_t index = 0; index < operands.count; index++) {
        bounds = bounds_merge(bounds, part_bounds(child, operands.map));
        area += plain_area(child, operands.map);
        child = part_skip(child);
    }
    Vector extent = bounds_extent(bounds);
    return area > CROWDED_LAYERS * extent.x * extent.y;
}

static bool add_united(CsgBuilder *builder, Operands operands, PendingUnion *result) {
    PendingUnion own = {.wants_polylines = result->wants_polylines};
    bool added = add_operands(builder, operands, &own) && resolve(builder, &own.contours, 1) &&
                 add_resolved(builder, &own.contours, result);
    contours_free(&own.contours);
    return added;
}

// The crossings of N parts in a heap grow as N squared, and nearly all are hidden. Uniting each
// half first (divide and conquer) drops the hidden edges before they meet those of the other half.
static bool add_halves(CsgBuilder *builder, Operands operands, PendingUnion *result) {
    Operands rest = later_half(operands);
    operands.count -= rest.count;
    return add_united(builder, operands, result) && add_united(builder, rest, result);
}

static bool add_operands(CsgBuilder *builder, Operands operands, PendingUnion *result) {
    if (are_crowded(operands)) {
        return add_halves(builder, operands, result);
    }
    const Token *child = operands.first;
    for (uint32_t index = 0; index < operands.count; index++) {
        Affine own_map = operands.map;
        Part leaf;
        bool added = operands.circles && read_circle(child, &own_map, &leaf)
                         ? add_ellipse(builder, &leaf, own_map, operands.circles, result)
                         : add_part(builder, child, operands.map, result);
        if (!added) {
            return false;
        }
        child = part_skip(child);
    }
    return true;
}

static bool add_union(CsgBuilder *builder, const Part *part, Affine map, PendingUnion *result) {
    CoverCircles circles;
    circles.count = 0;
    list_circles(builder, part, map, &circles);
    bool added =
        add_operands(builder, (Operands){part->rest, part->child_count, map, &circles}, result);
    result->is_resolved = false;
    return added;
}

// A singular map cannot be pushed down to the leaves, because the projection of a `cut` is not the
// `cut` of the projections. The part is built first and then projected.
static bool add_mapped(CsgBuilder *builder, const Token *tokens, Affine map, PendingUnion *result) {
    Ellipse stretch = ellipse_from_axes(map, FINE_SEGMENTS);
    if (stretch.minor_radius > stretch.major_radius * 1e-3 || part_read(tokens).kind == PART_MAP ||
        !projection_is_flat(map, part_bounds(tokens, affine_identity()))) {
        return add_part(builder, tokens, map, result);
    }
    if (!result->wants_polylines) {
        return true;
    }
    Contours own = {0};
    double error = 0;
    bool added = csg_build(tokens, builder->segments, &own, &error, builder->budget) &&
                 budget_allocated(builder->budget, projection_add(&result->contours, &own, map));
    builder->error =
        greater(builder->error, lesser(error * stretch.major_radius, 1e-5 * builder->size));
    contours_free(&own);
    return added;
}

static bool add_part(CsgBuilder *builder, const Token *tokens, Affine map, PendingUnion *result) {
    Part part = part_read(tokens);
    result->is_resolved = false;
    switch (part.kind) {
    case PART_MAP:
        return add_mapped(builder, part.rest, affine_compose(map, part.map), result);
    case PART_OR:
        return add_union(builder, &part, map, result);
    case PART_AND:
    case PART_CUT:
        return add_and_or_cut(builder, &part, map, result);
    case PART_CIRCLE:
    case PART_ELLIPSE:
        return add_ellipse(builder, &part, map, NULL, result);
    case PART_POLY:
    case PART_LOOPS:
        return add_filled(builder, &part, map, result);
    default:
        return add_box_or_line(builder, &part, map, result);
    }
}

bool csg_build(const Token *tokens, int segments, Contours *contours, double *error,
               BuildBudget *budget) {
    assert(contours->points.count == 0);
    *error = 0;
    Bounds bounds = part_bounds(tokens, affine_identity());
    if (bounds.low.x > bounds.high.x) {
        return true;
    }
    CsgBuilder builder = {lattice_over(bounds, WELD_FRACTION), budget, segments,
                          vector_length(bounds_extent(bounds)), 0};
    PendingUnion result = {.contours = *contours, .wants_polylines = true};
    bool built = add_part(&builder, tokens, affine_identity(), &result) &&
                 (result.is_resolved || resolve(&builder, &result.contours, 1)) &&
                 budget_check_edges(budget, contours_edge_count(&result.contours));
    *contours = result.contours;
    *error = builder.error + sqrt(2) * builder.lattice.rounding * builder.lattice.step;
    return built;
}
