// Any geometry as edges under a tree, and what that tree can say about a point or an edge. A hull's
// radius is left out: its boundary here is that of its core.
#pragma once

#include "core/pair/proximity.h"

#define NO_EDGE UINT32_MAX

// Room for the outline of a hull too small to have its own.
typedef struct {
    Outline outline;
    Edge edges[SMALL_HULL];
    EdgeNode nodes[3];
    Chain chain;
} BoundaryRoom;

// A point's nearest edge.
typedef struct {
    uint32_t edge;
    double distance; // negative inside the area
} Foot;

// The geometry's own outline, or one made in `room`. The geometry is not empty.
const Outline *boundary_of(const Geometry *geometry, BoundaryRoom *room);

static inline bool node_is_leaf(const EdgeNode *node) {
    return node->count <= LEAF_EDGES;
}

static inline bool boundary_is_loop_edge(const Outline *outline, uint32_t edge) {
    return edge < outline->loop_edge_count;
}

// The edges before and after this one in its chain. A string's end gives the edge itself.
void boundary_neighbours(const Outline *outline, uint32_t edge, uint32_t neighbours[2]);

// The edge, lengthened over its neighbours for as long as they keep within `slack` of its line.
// Only strings are written with such corners.
Edge boundary_straight_run(const Outline *outline, uint32_t edge, double slack);

// The next three take linear time at worst, so they charge the quota but always finish.
bool boundary_contains(const Outline *outline, Vector point, Quota *quota);
Foot boundary_foot(const Outline *outline, Vector point, Quota *quota);

// Some edge within `distance` of the given one, or NO_EDGE.
uint32_t boundary_edge_near(const Outline *outline, Edge edge, double distance, Quota *quota);

// From the boundary toward the point whose foot this is, with the normal out of the area.
Approach boundary_approach(const Outline *outline, Vector point, Foot foot, double noise);
