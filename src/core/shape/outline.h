// The boundary of a shape, with no interior edges, indexed by an edge bounding volume hierarchy
// (BVH).
#pragma once

#include "core/polygon/contours.h"

#include <stdint.h>

// A run of edges, each of which starts where the previous one ends.
typedef struct {
    uint32_t first;
    uint32_t count;
} Chain;

enum { LEAF_EDGES = 4 };

// A BVH node bounds a run of edges. A node with more than LEAF_EDGES has two children, each with
// half of them. The first child is the next node, and the second is `second_child` nodes further
// on.
typedef struct {
    Bounds bounds;
    uint32_t first;
    uint32_t count;
    uint32_t second_child;
} EdgeNode;

// Loops come first. They are closed and have the area on their left, so outer loops have positive
// area and holes negative. Polylines follow. They are two-sided and lie outside the area. An
// isolated point is a polyline with one edge of zero length.
typedef struct {
    const Edge *edges;
    const Chain *chains;
    const EdgeNode *nodes; // The first node is the root.
    uint32_t edge_count;
    uint32_t loop_edge_count;
    uint32_t chain_count;
    uint32_t loop_count;
} Outline;

// Returns the number of bytes that outline_write needs for the contours.
size_t outline_bytes(const Contours *contours);

// Writes the outline at the start of `memory`, which must be aligned for a double and a pointer.
const Outline *outline_write(void *memory, const Contours *contours);
