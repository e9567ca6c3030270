// Checks hulls, outlines, edge trees and tessellations by brute force.
#include "invariants.h"

#include "core/base/problem.h"

// Beyond this many edges, the checks that try all pairs are skipped.
enum { FEW_EDGES = 400 };

static double side_of(Vector from, Vector to, Vector point) {
    return vector_cross(vector_subtract(to, from), vector_subtract(point, from));
}

static bool holds(Bounds bounds, Vector point) {
    return point.x >= bounds.low.x && point.x <= bounds.high.x && point.y >= bounds.low.y &&
           point.y <= bounds.high.y;
}

static const char *hull_fault(const Geometry *geometry) {
    const Vector *points = geometry_points(geometry);
    uint32_t count = geometry->point_count;
    if (count == 0 || (count > SMALL_HULL) != (geometry_outline(geometry) != NULL)) {
        return "a hull has no points, or the wrong outline";
    }
    if (count == 2 && vector_equal(points[0], points[1])) {
        return "a segment has no length";
    }
    for (uint32_t index = 0; index < count; index++) {
        Vector point = points[index];
        Vector next = points[(index + 1) % count];
        Vector onward = vector_subtract(points[(index + 2) % count], next);
        if (count > 2 && vector_cross(vector_subtract(next, point), onward) <= 0) {
            return "a hull is not strictly convex";
        }
        if (point.y < points[0].y || (point.y == points[0].y && point.x < points[0].x)) {
            return "a hull does not start at its lowest point";
        }
    }
    return NULL;
}

static const char *tree_fault(const Outline *outline, const EdgeNode *node) {
    for (uint32_t index = node->first; index < node->first + node->count; index++) {
        Edge edge = outline->edges[index];
        if (!holds(node->bounds, edge.from) || !holds(node->bounds, edge.to)) {
            return "an edge lies outside its node";
        }
    }
    if (node->count <= LEAF_EDGES) {
        return NULL;
    }
    const EdgeNode *second = node + node->second_child;
    if (node[1].first != node->first || second->first != node->first + node[1].count ||
        node[1].count + second->count != node->count) {
        return "a node's children do not share its edges";
    }
    const char *fault = tree_fault(outline, node + 1);
    return fault ? fault : tree_fault(outline, second);
}

static const char *chain_fault(const Outline *outline, Chain chain, bool is_loop) {
    const Edge *edges = outline->edges + chain.first;
    if (chain.count < (is_loop ? 3 : 1) || is_loop != (chain.first < outline->loop_edge_count)) {
        return "a chain is too short, or out of place";
    }
    for (uint32_t index = 0; index < chain.count; index++) {
        bool is_followed = is_loop || index + 1 < chain.count;
        if (is_followed && !vector_equal(edges[index].to, edges[(index + 1) % chain.count].from)) {
            return "a chain is broken";
        }
        if (chain.count > 1 && vector_equal(edges[index].from, edges[index].to)) {
            return "an edge has no length";
        }
    }
    return NULL;
}

static bool straddles(Edge edge, Edge line) {
    double from = side_of(line.from, line.to, edge.from);
    double to = side_of(line.from, line.to, edge.to);
    return (from < 0 && to > 0) || (from > 0 && to < 0);
}

// Returns the winding number, leaving out one edge, at a point on that edge. The point is an
// irrational fraction of the way along, so that no vertex is likely to touch it.
static double turns_round(const Outline *outline, uint32_t skipped) {
    Edge own = outline->edges[skipped];
    Vector along = vector_scale(vector_subtract(own.to, own.from), 1 / PI);
    double radians = 0;
    for (uint32_t index = 0; index < outline->loop_edge_count; index++) {
        Vector from = vector_subtract(vector_subtract(outline->edges[index].from, own.from), along);
        Vector to = vector_subtract(vector_subtract(outline->edges[index].to, own.from), along);
        radians += index == skipped ? 0 : atan2(vector_cross(from, to), vector_dot(from, to));
    }
    return radians / (2 * PI);
}

static const char *boundary_fault(const Outline *outline) {
    for (uint32_t index = 0; index < outline->edge_count; index++) {
        bool is_loop = index < outline->loop_edge_count;
        if (fabs(turns_round(outline, index) - (is_loop ? 0.5 : 0)) > 0.01) {
            return is_loop ? "an edge does not part inside from outside" : "a polyline lies inside";
        }
        for (uint32_t other = 0; other < index && other < outline->loop_edge_count; other++) {
            if (straddles(outline->edges[index], outline->edges[other]) &&
                straddles(outline->edges[other], outline->edges[index])) {
                return "edges cross";
            }
        }
    }
    return NULL;
}

static const char *outline_fault(const Outline *outline) {
    uint32_t count = 0;
    for (uint32_t index = 0; index < outline->chain_count; index++) {
        const char *fault =
            chain_fault(outline, outline->chains[index], index < outline->loop_count);
        if (fault || outline->chains[index].first != count) {
            return fault ? fault : "chains are not consecutive";
        }
        count += outline->chains[index].count;
    }
    if (count == 0 || count > LIMIT_EDGES || count != outline->edge_count ||
        count != outline->nodes->count) {
        return "the count of edges is wrong";
    }
    const char *fault = tree_fault(outline, outline->nodes);
    return fault || count > FEW_EDGES ? fault : boundary_fault(outline);
}

static const char *extent_fault(const Geometry *geometry) {
    if (!isfinite(geometry->size + geometry->bounding_radius + geometry->error) ||
        geometry->error < 0) {
        return "a measure is not finite";
    }
    uint32_t count =
        geometry_outline(geometry) ? geometry_outline(geometry)->edge_count : geometry->point_count;
    for (uint32_t index = 0; index < count; index++) {
        Vector point = geometry_outline(geometry) ? geometry_outline(geometry)->edges[index].to
                                                  : geometry_points(geometry)[index];
        double distance = vector_length(vector_subtract(point, bounds_center(geometry->bounds)));
        if (!holds(geometry->bounds, point) ||
            distance + geometry->radius > geometry->bounding_radius) {
            return "a point lies outside the bounds or the bounding circle";
        }
    }
    return NULL;
}

const char *geometry_fault(const Geometry *geometry) {
    const char *fault = extent_fault(geometry);
    if (!fault && geometry_is_hull(geometry)) {
        fault = hull_fault(geometry);
    }
    if (!fault && geometry->form == FORM_OUTLINE) {
        fault = outline_fault(geometry_outline(geometry));
    }
    return fault;
}

double tessellation_area(const Tessellation *tessellation) {
    double area = 0;
    for (size_t index = 0; index < tessellation->contours.count; index++) {
        Contour contour = tessellation->contours.items[index];
        const Vector *points = tessellation->points.items + contour.first;
        for (uint32_t corner = 2; contour.is_loop && corner < contour.count; corner++) {
            area += side_of(points[0], points[corner - 1], points[corner]) / 2;
        }
    }
    return area;
}

double tessellation_length(const Tessellation *tessellation, bool of_loops) {
    double length = 0;
    for (size_t index = 0; index < tessellation->contours.count; index++) {
        Contour contour = tessellation->contours.items[index];
        const Vector *points = tessellation->points.items + contour.first;
        for (uint32_t to = !of_loops; contour.is_loop == of_loops && to < contour.count; to++) {
            Vector from = points[(to + contour.count - 1) % contour.count];
            length += vector_length(vector_subtract(points[to], from));
        }
    }
    return length;
}

const char *tessellation_fault(const Tessellation *tessellation) {
    double area = 0;
    Bounds bounds = bounds_empty();
    for (size_t index = 0; index < tessellation->triangles.count; index += 3) {
        const Vector *corners = tessellation->triangles.items + index;
        double own = side_of(corners[0], corners[1], corners[2]) / 2;
        if (!(own >= 0)) {
            return "a triangle is turned over";
        }
        area += own;
    }
    for (size_t index = 0; index < tessellation->points.count; index++) {
        bounds = bounds_include(bounds, tessellation->points.items[index]);
    }
    double length = tessellation_length(tessellation, true);
    double magnitude = vector_length(bounds.low) + vector_length(bounds.high);
    double slack =
        length > 0 ? length * (1e-8 * vector_length(bounds_extent(bounds)) + 1e-14 * magnitude) : 0;
    return fabs(area - tessellation_area(tessellation)) <= slack
               ? NULL
               : "the triangles miss the loops' area";
}
