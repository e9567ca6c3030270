// Point and edge queries on a geometry's edge BVH (bounding volume hierarchy). A hull's radius is
// ignored, so its edges here are those of its core.
#pragma once

#include "core/narrow_phase/segment.h"

#define NO_EDGE UINT32_MAX

// Storage for the outline of a hull that is too small to have one of its own.
typedef struct {
    Outline outline;
    Edge edges[SMALL_HULL];
    EdgeNode nodes[3];
    Chain chain;
} EdgeTreeStorage;

// The edge closest to a point.
typedef struct {
    uint32_t edge;
    double distance; // negative inside the area
} ClosestEdge;

// Returns the geometry's own outline, or builds one in `storage`. The geometry must not be empty.
const Outline *edge_tree_of(const Geometry *geometry, EdgeTreeStorage *storage);

static inline bool node_is_leaf(const EdgeNode *node) {
    return node->count <= LEAF_EDGES;
}

static inline bool edge_tree_is_loop_edge(const Outline *outline, uint32_t edge) {
    return edge < outline->loop_edge_count;
}

Chain edge_tree_chain_of(const Outline *outline, uint32_t edge);

// Finds the edges before and after this one in its chain. At the end of an open chain, the missing
// neighbour is the edge itself.
void edge_tree_neighbours(const Outline *outline, uint32_t edge, uint32_t neighbours[2]);

// Returns the edge extended over its neighbours for as long as they stay within `slack` of its
// line. Only open chains have such collinear vertices.
Edge edge_tree_straight_run(const Outline *outline, uint32_t edge, double slack);

// The next three queries take linear time at worst, so they charge the budget but always finish.
bool edge_tree_contains(const Outline *outline, Vector point, WorkBudget *budget);
ClosestEdge edge_tree_closest(const Outline *outline, Vector point, WorkBudget *budget);

// Returns any edge within `distance` of the given one, or NO_EDGE.
uint32_t edge_tree_edge_near(const Outline *outline, Edge edge, double distance,
                             WorkBudget *budget);

// Measures from the outline to a point, given its closest edge. The normal points out of the area.
Separation edge_tree_separation(const Outline *outline, Vector point, ClosestEdge closest,
                                double noise);

// A traversal stacks one node for each level, and every level halves a 32-bit count.
enum { TREE_LEVELS = 32 };

typedef struct {
    const EdgeNode *node;
    double square; // of the distance to its bounds
} EdgeBranch;

static inline EdgeBranch edge_branch(const EdgeNode *node, Vector point) {
    return (EdgeBranch){node, vector_square(bounds_offset(node->bounds, point))};
}

// Looks at one edge, and returns the square of the distance within which the search is to go on.
typedef double (*EdgeVisitor)(void *context, uint32_t edge);

// Visits the edges near a point by branch and bound, from within the distance whose square is
// given. Returns the work done, which is not much over `most_work`.
__attribute__((always_inline)) static inline int64_t
edge_tree_search(const Outline *outline, Vector point, double square, int64_t most_work,
                 EdgeVisitor visit, void *context) {
    EdgeBranch stack[TREE_LEVELS];
    stack[0] = (EdgeBranch){outline->nodes, 0};
    int64_t work = 0;
    for (int count = 1; count > 0 && work < most_work;) {
        EdgeBranch branch = stack[--count];
        for (; branch.square < square && !node_is_leaf(branch.node); work += 2) {
            EdgeBranch first = edge_branch(branch.node + 1, point);
            EdgeBranch second = edge_branch(branch.node + branch.node->second_child, point);
            assert(count < TREE_LEVELS);
            stack[count++] = first.square <= second.square ? second : first;
            branch = first.square <= second.square ? first : second;
        }
        if (branch.square >= square) {
            continue;
        }
        uint32_t end = branch.node->first + branch.node->count;
        for (uint32_t edge = branch.node->first; edge < end; edge++, work++) {
            square = visit(context, edge);
        }
    }
    return work;
}
