// Projective mapping of outlines. A homography keeps lines straight, so it is enough to flatten the
// curves, clip to the horizon (Sutherland-Hodgman) and map the points. Curves are flattened finely,
// and simplified (Douglas-Peucker) once their mapped size is known.
#include "core/vision/perspective.h"

#include "core/base/problem.h"
#include "core/polygon/clip.h"
#include "core/shape/grammar.h"

// The horizon itself is infinitely far away. Shapes are cut about 1,000 times as far away as the
// farthest corner.
#define HORIZON_SHARE 1e-3

// These two errors, as shares of the mapped size, must add up to less than 1e-3.
#define SIMPLIFY_TOLERANCE 6e-4
enum { CIRCLE_SEGMENTS = 128 }; // an error of 1.5e-4

enum { MOST_CIRCLE_SEGMENTS = 8192 };

Perspective perspective_between(const Quad *from, const Quad *onto) {
    Homography map = homography_between(from, onto);
    double least = INFINITY;
    for (size_t index = 0; index < COUNT_OF(from->corners); index++) {
        least = lesser(least, homography_weight(&map, from->corners[index]));
    }
    return (Perspective){map, least * HORIZON_SHARE};
}

static bool is_before_horizon(const Perspective *perspective, Vector point) {
    return homography_weight(&perspective->map, point) >= perspective->least_weight;
}

static bool is_within_limit(Vector vector) {
    return fabs(vector.x) <= LIMIT_NUMBER && fabs(vector.y) <= LIMIT_NUMBER;
}

bool perspective_map_point(const Perspective *perspective, Vector point, Vector *mapped) {
    if (!is_before_horizon(perspective, point)) {
        return false;
    }
    *mapped = homography_apply(&perspective->map, point);
    return is_within_limit(*mapped);
}

// Flattening

// Returns a bound on the largest radius of the curves in a part, which is 0 if it has none.
static double largest_radius(const Token *tokens, Affine map) {
    Part part = part_read(tokens);
    Affine axes = part_axes(&part, map);
    double square = axes.a * axes.a + axes.b * axes.b + axes.c * axes.c + axes.d * axes.d;
    double radius = part.kind == PART_BOX ? 0 : sqrt(square);
    const Token *child = part.rest;
    for (uint32_t index = 0; index < part.child_count; index++) {
        radius = greater(radius, largest_radius(child, affine_compose(map, part.map)));
        child = part_skip(child);
    }
    return radius;
}

// Returns about how much more the far side of the shape is stretched than the near side.
static double weight_ratio(const Perspective *perspective, Placed shape) {
    Quad box = quad_from_area(shape.geometry->bounds);
    double least = INFINITY;
    double most = perspective->least_weight;
    for (size_t index = 0; index < COUNT_OF(box.corners); index++) {
        Vector corner = transform_apply(shape.transform, box.corners[index]);
        least = lesser(least, homography_weight(&perspective->map, corner));
        most = greater(most, homography_weight(&perspective->map, corner));
    }
    return most / greater(least, perspective->least_weight);
}

// The error falls with the square of the count. It grows with the ratio of the weights, and where
// only a small piece of a large curve is left.
static int segments_for(const Perspective *perspective, Placed shape, double radius) {
    double excess = greater(1, 2 * radius / greater(shape.geometry->size, LEAST_SIZE));
    double segments = CIRCLE_SEGMENTS * sqrt(weight_ratio(perspective, shape) * excess);
    return 4 * (int)ceil(lesser(segments, MOST_CIRCLE_SEGMENTS) / 4);
}

// A plain `poly` or thin `line` keeps the order of its points, by which ALONG is measured.
static bool copy_listed_points(const Part *part, Tessellation *flat) {
    if (!ARRAY_RESERVE(&flat->points, part->point_count) || !ARRAY_RESERVE(&flat->contours, 1)) {
        return false;
    }
    flat->points.count = 0;
    flat->contours.count = 0;
    for (size_t index = 0; index < part->point_count; index++) {
        ARRAY_APPEND(&flat->points, part_point(part, index));
    }
    bool is_loop = part->kind == PART_POLY && part->point_count > 2;
    ARRAY_APPEND(&flat->contours, (Contour){0, part->point_count, is_loop});
    return true;
}

static bool flatten(const Perspective *perspective, Placed shape, double radius, Tessellation *flat,
                    Problem *problem) {
    const Token *tokens = GEOMETRY_TOKENS(shape.geometry);
    Part part = part_read(tokens);
    if (part.kind == PART_POLY || (part.kind == PART_LINE && radius == 0)) {
        return copy_listed_points(&part, flat) || FAIL_MEMORY(problem);
    }
    int segments = segments_for(perspective, shape, radius);
    return tessellation_build(flat, shape.geometry, segments, false, problem);
}

// Clipping

// Returns a frame in which the near side of the horizon is that of positive x.
static Transform horizon_frame(const Perspective *perspective) {
    const double *row = perspective->map.rows[2];
    Vector gradient = {row[0], row[1]};
    Vector axis = vector_unit(gradient, (Vector){1, 0});
    double distance = (perspective->least_weight - row[2]) / vector_length(gradient);
    return (Transform){vector_scale(axis, distance), {axis.x, axis.y}};
}

static const Bounds near_side = {{0, -INFINITY}, {INFINITY, INFINITY}};

static bool clip_loop_to_horizon(Transform frame, Points *loop, Points *scratch) {
    for (size_t index = 0; index < loop->count; index++) {
        loop->items[index] = transform_undo(frame, loop->items[index]);
    }
    if (!clip_loop_at_side(loop, scratch, near_side, CLIP_LOW_X)) {
        return false;
    }
    for (size_t index = 0; index < loop->count; index++) {
        loop->items[index] = transform_apply(frame, loop->items[index]);
    }
    return true;
}

// A polyline falls into pieces where it passes the horizon.
static bool add_clipped_polyline(Transform frame, const Points *path, Contours *pieces) {
    bool is_added = true;
    bool is_open = false;
    for (size_t index = 1; is_added && index < path->count; index++) {
        Edge edge = {transform_undo(frame, path->items[index - 1]),
                     transform_undo(frame, path->items[index])};
        bool ends_inside = edge.to.x >= 0;
        if (clip_edge(&edge, near_side)) {
            Vector ends[] = {transform_apply(frame, edge.from), transform_apply(frame, edge.to)};
            is_added = contours_add_points(pieces, ends + is_open, is_open ? 1 : 2) &&
                       (ends_inside || contours_end(pieces, false));
        }
        is_open = ends_inside;
    }
    return is_added && contours_end(pieces, false);
}

static bool add_contour(const Perspective *perspective, Transform pose, Contour contour,
                        MappedOutline *result) {
    Points *path = &result->path;
    if (!ARRAY_RESERVE(path, contour.count)) {
        return false;
    }
    path->count = 0;
    bool is_cut = false;
    for (size_t index = 0; index < contour.count; index++) {
        Vector point = transform_apply(pose, result->flat.points.items[contour.first + index]);
        is_cut |= !is_before_horizon(perspective, point);
        ARRAY_APPEND(path, point);
    }
    if (!contour.is_loop) {
        return is_cut ? add_clipped_polyline(horizon_frame(perspective), path, &result->polylines)
                      : contours_add(&result->polylines, path->items, path->count, false);
    }
    if (is_cut && !clip_loop_to_horizon(horizon_frame(perspective), path, &result->scratch)) {
        return false;
    }
    return path->count < 3 || contours_add(&result->loops, path->items, path->count, true);
}

// Mapping

static Bounds map_points(const Perspective *perspective, Points *points) {
    Bounds bounds = bounds_empty();
    for (size_t index = 0; index < points->count; index++) {
        points->items[index] = homography_apply(&perspective->map, points->items[index]);
        bounds = bounds_include(bounds, points->items[index]);
    }
    return bounds;
}

static bool join_contours(MappedOutline *result, bool has_curves, double size) {
    const Contours *loops = &result->loops;
    bool has_loops = has_curves
                         ? simplify_loops(&result->simplifier, loops, SIMPLIFY_TOLERANCE * size,
                                          loops->points.count, &result->contours)
                         : contours_append(&result->contours, loops, APPEND_ALL);
    return has_loops && contours_append(&result->contours, &result->polylines, APPEND_ALL);
}

bool perspective_map_shape(const Perspective *perspective, Placed shape, MappedOutline *result,
                           Problem *problem) {
    contours_clear(&result->contours);
    contours_clear(&result->loops);
    contours_clear(&result->polylines);
    double radius = largest_radius(GEOMETRY_TOKENS(shape.geometry), affine_identity());
    if (!flatten(perspective, shape, radius, &result->flat, problem)) {
        return false;
    }
    for (size_t index = 0; index < result->flat.contours.count; index++) {
        if (!add_contour(perspective, shape.transform, result->flat.contours.items[index],
                         result)) {
            return FAIL_MEMORY(problem);
        }
    }
    if (result->loops.points.count + result->polylines.points.count == 0) {
        return true;
    }
    Bounds bounds = bounds_merge(map_points(perspective, &result->loops.points),
                                 map_points(perspective, &result->polylines.points));
    if (!is_within_limit(bounds_extent(bounds))) {
        return FAIL(problem, "the mapped shape is past the limit of 1e9 in size");
    }
    // A shape that nears the horizon is vast, but its near side must keep its detail.
    double near_size = vector_length(bounds_extent(bounds)) / weight_ratio(perspective, shape);
    if (!join_contours(result, radius > 0, near_size)) {
        return FAIL_MEMORY(problem);
    }
    return result->contours.points.count <= LIMIT_POINTS ||
           FAIL(problem, "the mapped shape has more than the limit of %d points", LIMIT_POINTS);
}

void mapped_outline_free(MappedOutline *outline) {
    contours_free(&outline->contours);
    tessellation_free(&outline->flat);
    contours_free(&outline->loops);
    contours_free(&outline->polylines);
    ARRAY_FREE(&outline->path);
    ARRAY_FREE(&outline->scratch);
    simplifier_free(&outline->simplifier);
}
