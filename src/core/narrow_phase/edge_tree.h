// Any geometry as edges under a tree, and what that tree can say about a point or an edge. A hull's
// radius is left out: its boundary here is that of its core.
#pragma once

#include "core/narrow_phase/segment.h"

#define NO_EDGE UINT32_MAX

// Room for the outline of a hull too small to have its own.
typedef struct {
    Outline outline;
    Edge edges[SMALL_HULL];
    EdgeNode nodes[3];
    Chain chain;
} EdgeTreeStorage;

// A point's nearest edge.
typedef struct {
    uint32_t edge;
    double distance; // negative inside the area
} ClosestEdge;

// The geometry's own outline, or one made in `room`. The geometry is not empty.
const Outline *edge_tree_of(const Geometry *geometry, EdgeTreeStorage *room);

static inline bool node_is_leaf(const EdgeNode *node) {
    return node->count <= LEAF_EDGES;
}

static inline bool edge_tree_is_loop_edge(const Outline *outline, uint32_t edge) {
    return edge < outline->loop_edge_count;
}

// The edges before and after this one in its chain. A string's end gives the edge itself.
void edge_tree_neighbours(const Outline *outline, uint32_t edge, uint32_t neighbours[2]);

// The edge, lengthened over its neighbours for as long as they keep within `slack` of its line.
// Only strings are written with such corners.
Edge edge_tree_straight_run(const Outline *outline, uint32_t edge, double slack);

// The next three take linear time at worst, so they charge the quota but always finish.
bool edge_tree_contains(const Outline *outline, Vector point, WorkBudget *budget);
ClosestEdge edge_tree_closest(const Outline *outline, Vector point, WorkBudget *budget);

// Some edge within `distance` of the given one, or NO_EDGE.
uint32_t edge_tree_edge_near(const Outline *outline, Edge edge, double distance,
                             WorkBudget *budget);

// From the boundary toward the point whose foot this is, with the normal out of the area.
Separation edge_tree_separation(const Outline *outline, Vector point, ClosestEdge foot,
                                double noise);
