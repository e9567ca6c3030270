// Distance and penetration depth by testing every pair of edges.
#include "brute_force.h"

static uint32_t count_edges(const Geometry *geometry) {
    return geometry_outline(geometry) ? geometry_outline(geometry)->edge_count
                                      : geometry->point_count;
}

static bool bounds_area(const Geometry *geometry, uint32_t edge) {
    return geometry_outline(geometry) ? edge < geometry_outline(geometry)->loop_edge_count
                                      : geometry->point_count > 2;
}

static Edge own_edge(const Geometry *geometry, uint32_t index) {
    if (geometry_outline(geometry)) {
        return geometry_outline(geometry)->edges[index];
    }
    return (Edge){geometry_points(geometry)[index],
                  geometry_points(geometry)[(index + 1) % geometry->point_count]};
}

static Edge posed_edge(Placed shape, uint32_t index) {
    Edge edge = own_edge(shape.geometry, index);
    return (Edge){transform_apply(shape.transform, edge.from),
                  transform_apply(shape.transform, edge.to)};
}

static double distance_to_edge(Edge edge, Vector point) {
    Vector along = vector_subtract(edge.to, edge.from);
    Vector offset = vector_subtract(point, edge.from);
    if (vector_dot(offset, along) <= 0) {
        return vector_length(offset);
    }
    if (vector_dot(offset, along) >= vector_dot(along, along)) {
        return vector_length(vector_subtract(point, edge.to));
    }
    return fabs(vector_cross(along, offset)) / vector_length(along);
}

double brute_signed_distance(Placed shape, Vector point) {
    point = transform_undo(shape.transform, point);
    double least = INFINITY;
    bool is_inside = false;
    for (uint32_t index = 0; index < count_edges(shape.geometry); index++) {
        Edge edge = own_edge(shape.geometry, index);
        least = lesser(least, distance_to_edge(edge, point));
        if (bounds_area(shape.geometry, index) &&
            (edge.from.x > point.x) != (edge.to.x > point.x)) {
            double slope = (edge.to.y - edge.from.y) / (edge.to.x - edge.from.x);
            is_inside ^= edge.from.y + slope * (point.x - edge.from.x) > point.y;
        }
    }
    return (is_inside ? -least : least) - shape.geometry->radius;
}

// Whether the ends of `other` lie clearly on opposite sides of the edge's line.
static bool straddles(Edge edge, Edge other) {
    Vector along = vector_subtract(edge.to, edge.from);
    double from = vector_cross(along, vector_subtract(other.from, edge.from));
    double to = vector_cross(along, vector_subtract(other.to, edge.from));
    return from * to < 0 && lesser(fabs(from), fabs(to)) > 1e-12 * vector_dot(along, along);
}

static double least_from_corners(Placed corners, Placed shape) {
    double least = INFINITY;
    for (uint32_t index = 0; index < count_edges(corners.geometry); index++) {
        Edge edge = posed_edge(corners, index);
        least = lesser(least, brute_signed_distance(shape, edge.from));
        if (!bounds_area(corners.geometry, index)) {
            least = lesser(least, brute_signed_distance(shape, edge.to));
        }
    }
    return least - corners.geometry->radius;
}

double brute_distance(Placed a, Placed b) {
    for (uint32_t of_a = 0; of_a < count_edges(a.geometry); of_a++) {
        Edge own = posed_edge(a, of_a);
        for (uint32_t of_b = 0; of_b < count_edges(b.geometry); of_b++) {
            if (straddles(own, posed_edge(b, of_b)) && straddles(posed_edge(b, of_b), own)) {
                return 0;
            }
        }
    }
    return greater(lesser(least_from_corners(a, b), least_from_corners(b, a)), 0);
}

static double furthest_along(Placed hull, Vector direction) {
    double most = -INFINITY;
    for (uint32_t index = 0; index < hull.geometry->point_count; index++) {
        most = greater(most, vector_dot(posed_edge(hull, index).from, direction));
    }
    return most + hull.geometry->radius;
}

static double overlap_along(Placed a, Placed b, Vector direction) {
    direction = vector_unit(direction, (Vector){1, 0});
    return furthest_along(a, direction) + furthest_along(b, vector_negate(direction));
}

// The shortest separating translation is normal to an edge or, between round ends, along the line
// that joins two corners.
static double least_overlap(Placed a, Placed b) {
    bool is_round = a.geometry->radius + b.geometry->radius > 0;
    double least = INFINITY;
    for (uint32_t of_a = 0; of_a < a.geometry->point_count; of_a++) {
        Edge edge = posed_edge(a, of_a);
        least =
            lesser(least, overlap_along(a, b, vector_left(vector_subtract(edge.from, edge.to))));
        for (uint32_t of_b = 0; is_round && of_b < b.geometry->point_count; of_b++) {
            Vector between = vector_subtract(posed_edge(b, of_b).from, edge.from);
            least = lesser(least, overlap_along(a, b, between));
        }
    }
    return least;
}

double brute_hull_depth(Placed a, Placed b) {
    return lesser(least_overlap(a, b), least_overlap(b, a));
}

static double depth_along(Edge edge, Placed shape, double spacing) {
    Vector along = vector_subtract(edge.to, edge.from);
    int steps = 1 + (int)(vector_length(along) / spacing);
    double depth = 0;
    for (int step = 0; step <= steps; step++) {
        Vector point = vector_add_scaled(edge.from, along, (double)step / steps);
        depth = greater(depth, -brute_signed_distance(shape, point));
    }
    return depth;
}

// Samples the half circle at the start of a capsule's edge, and the side that follows it. A single
// point has a whole circle.
static double depth_round(Edge edge, double radius, Placed shape, double spacing) {
    Vector along = vector_unit(vector_subtract(edge.to, edge.from), (Vector){1, 0});
    Vector spoke = vector_scale(vector_left(along), radius);
    Edge side = {vector_add(edge.from, spoke), vector_add(edge.to, spoke)};
    double depth = depth_along(side, shape, spacing);
    int steps = 1 + (int)(PI * radius / spacing);
    for (int step = 0; step <= (vector_equal(edge.from, edge.to) ? 2 * steps : steps); step++) {
        Vector turned = rotation_apply(rotation_from_degrees(180.0 * step / steps), spoke);
        depth = greater(depth, -brute_signed_distance(shape, vector_add(edge.from, turned)));
    }
    return depth;
}

static double depth_into(Placed probe, Placed shape, double spacing) {
    double radius = probe.geometry->radius;
    double depth = 0;
    for (uint32_t index = 0; index < count_edges(probe.geometry); index++) {
        Edge edge = posed_edge(probe, index);
        depth = greater(depth, radius > 0 ? depth_round(edge, radius, shape, spacing)
                                          : depth_along(edge, shape, spacing));
    }
    return depth;
}

double brute_outline_depth(Placed a, Placed b, double spacing) {
    return greater(depth_into(a, b, spacing), depth_into(b, a, spacing));
}
