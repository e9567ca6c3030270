// Traversals of one edge BVH: containment by the crossing-number test, the closest edge by branch
// and bound, and a search for any edge near a segment.
#include "core/narrow_phase/edge_tree.h"

#include <assert.h>

_Static_assert(SMALL_HULL <= 2 * LEAF_EDGES, "a small hull must fit under two leaves");

static EdgeNode node_over(const Edge *edges, uint32_t first, uint32_t count) {
    EdgeNode node = {edge_bounds(edges[first]), first, count, 0};
    for (uint32_t edge = first + 1; edge < first + count; edge++) {
        node.bounds = bounds_include(node.bounds, edges[edge].to);
    }
    return node;
}

const Outline *edge_tree_of(const Geometry *geometry, EdgeTreeStorage *storage) {
    if (geometry_outline(geometry)) {
        return geometry_outline(geometry);
    }
    uint32_t points = geometry->point_count;
    assert(points > 0 && points <= SMALL_HULL);
    uint32_t loops = points > 2;
    uint32_t count = loops ? points : 1;
    storage->edges[0] = (Edge){geometry_points(geometry)[0], geometry_points(geometry)[points > 1]};
    for (uint32_t edge = 1; edge < count; edge++) {
        uint32_t next = edge + 1 < points ? edge + 1 : 0;
        storage->edges[edge] =
            (Edge){geometry_points(geometry)[edge], geometry_points(geometry)[next]};
    }
    storage->nodes[0] = node_over(storage->edges, 0, count);
    if (count > LEAF_EDGES) {
        storage->nodes[0].second_child = 2;
        storage->nodes[1] = node_over(storage->edges, 0, count / 2);
        storage->nodes[2] = node_over(storage->edges, count / 2, count - count / 2);
    }
    storage->chain = (Chain){0, count};
    storage->outline =
        (Outline){storage->edges, &storage->chain, storage->nodes, count, loops * count, 1, loops};
    return &storage->outline;
}

Chain edge_tree_chain_of(const Outline *outline, uint32_t edge) {
    assert(edge < outline->edge_count);
    uint32_t low = 0;
    uint32_t high = outline->chain_count;
    while (high - low > 1) {
        uint32_t middle = (low + high) / 2;
        if (outline->chains[middle].first <= edge) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return outline->chains[low];
}

void edge_tree_neighbours(const Outline *outline, uint32_t edge, uint32_t neighbours[2]) {
    Chain chain = edge_tree_chain_of(outline, edge);
    uint32_t last = chain.first + chain.count - 1;
    bool is_loop = edge_tree_is_loop_edge(outline, edge);
    uint32_t before_first = is_loop ? last : edge;
    uint32_t after_last = is_loop ? chain.first : edge;
    neighbours[0] = edge > chain.first ? edge - 1 : before_first;
    neighbours[1] = edge < last ? edge + 1 : after_last;
}

static bool is_collinear(Edge edge, Edge other, Vector far_end, double slack) {
    return vector_dot(edge_direction(edge), edge_direction(other)) > 0 &&
           fabs(vector_dot(vector_subtract(far_end, edge.from), edge_outward(edge))) <= slack;
}

Edge edge_tree_straight_run(const Outline *outline, uint32_t edge, double slack) {
    const Edge *edges = outline->edges;
    if (edge_tree_is_loop_edge(outline, edge)) {
        return edges[edge];
    }
    Chain chain = edge_tree_chain_of(outline, edge);
    uint32_t first = edge;
    uint32_t last = edge;
    while (first > chain.first &&
           is_collinear(edges[edge], edges[first - 1], edges[first - 1].from, slack)) {
        first--;
    }
    while (last + 1 < chain.first + chain.count &&
           is_collinear(edges[edge], edges[last + 1], edges[last + 1].to, slack)) {
        last++;
    }
    return (Edge){edges[first].from, edges[last].to};
}

// Whether the edge crosses the ray from the point toward +x. An end on the ray counts as below it.
static bool crosses_ray(Edge edge, Vector point) {
    bool ends_above = edge.to.y > point.y;
    bool is_left = vector_cross(edge_direction(edge), vector_subtract(point, edge.from)) > 0;
    return (edge.from.y > point.y) != ends_above && is_left == ends_above;
}

bool edge_tree_contains(const Outline *outline, Vector point, WorkBudget *budget) {
    const EdgeNode *stack[TREE_LEVELS];
    stack[0] = outline->nodes;
    int count = point.x >= outline->nodes->bounds.low.x;
    bool is_inside = false;
    while (count > 0) {
        const EdgeNode *node = stack[--count];
        budget->left--;
        if (point.y < node->bounds.low.y || point.y >= node->bounds.high.y ||
            point.x > node->bounds.high.x || !edge_tree_is_loop_edge(outline, node->first)) {
            continue;
        }
        if (!node_is_leaf(node)) {
            assert(count + 2 <= TREE_LEVELS);
            stack[count++] = node + node->second_child;
            stack[count++] = node + 1;
            continue;
        }
        for (uint32_t edge = node->first; edge < node->first + node->count; edge++) {
            is_inside ^=
                edge_tree_is_loop_edge(outline, edge) && crosses_ray(outline->edges[edge], point);
        }
    }
    return is_inside;
}

typedef struct {
    const Edge *edges;
    Vector point;
    ClosestEdge best; // Its distance is squared and unsigned.
} NearestSearch;

static inline double keep_nearer(void *context, uint32_t edge) {
    NearestSearch *search = context;
    double square = vector_square(edge_offset(search->edges[edge], search->point));
    search->best.edge = square < search->best.distance ? edge : search->best.edge;
    return search->best.distance = lesser(square, search->best.distance);
}

// If the closest point is well inside the nearest edge, that edge's side decides containment.
static bool is_inside_given_edge(const Outline *outline, uint32_t nearest, Vector point,
                                 WorkBudget *budget) {
    Edge edge = outline->edges[nearest];
    Vector direction = edge_direction(edge);
    Vector offset = vector_subtract(point, edge.from);
    double square = vector_square(direction);
    if (edge_tree_is_loop_edge(outline, nearest) &&
        fabs(2 * vector_dot(offset, direction) - square) < 0.99999 * square) {
        return vector_cross(direction, offset) > 0;
    }
    return edge_tree_contains(outline, point, budget);
}

ClosestEdge edge_tree_closest(const Outline *outline, Vector point, WorkBudget *budget) {
    NearestSearch search = {outline->edges, point, {0, INFINITY}};
    budget->left -= edge_tree_search(outline, point, INFINITY, INT64_MAX, keep_nearer, &search);
    ClosestEdge closest = search.best;
    double distance = sqrt(closest.distance);
    closest.distance =
        is_inside_given_edge(outline, closest.edge, point, budget) ? -distance : distance;
    return closest;
}

static bool may_be_near(Bounds bounds, Edge edge, double distance) {
    return gaps_square(bounds_gaps(bounds, edge_bounds(edge))) <= distance * distance &&
           line_meets_bounds(edge, bounds_grow(bounds, distance));
}

uint32_t edge_tree_edge_near(const Outline *outline, Edge edge, double distance,
                             WorkBudget *budget) {
    const EdgeNode *stack[TREE_LEVELS];
    stack[0] = outline->nodes;
    for (int count = 1; count > 0;) {
        const EdgeNode *node = stack[--count];
        budget->left--;
        if (!may_be_near(node->bounds, edge, distance)) {
            continue;
        }
        if (!node_is_leaf(node)) {
            assert(count + 2 <= TREE_LEVELS);
            stack[count++] = node + node->second_child;
            stack[count++] = node + 1;
            continue;
        }
        budget->left -= 2 * (int64_t)node->count;
        for (uint32_t own = node->first; own < node->first + node->count; own++) {
            if (edges_square_distance(outline->edges[own], edge) <= distance * distance) {
                return own;
            }
        }
    }
    return NO_EDGE;
}

Separation edge_tree_separation(const Outline *outline, Vector point, ClosestEdge closest,
                                double noise) {
    Edge edge = outline->edges[closest.edge];
    Separation separation = edge_separation(edge, point, noise);
    if (separation.gap <= noise && edge_tree_is_loop_edge(outline, closest.edge)) {
        separation.normal = edge_outward(edge);
    } else if (closest.distance < 0) {
        separation.normal = vector_negate(separation.normal);
    }
    separation.gap = closest.distance;
    return separation;
}
