// The true boundary of a shape, with no inner edges, under a tree of boxes.
#pragma once

#include "core/polygon/contours.h"

#include <stdint.h>

// Consecutive edges, each starting where the last one ended.
typedef struct {
    uint32_t first;
    uint32_t count;
} Chain;

enum { LEAF_EDGES = 4 };

// A node bounds consecutive edges. One with more than LEAF_EDGES has two children, each with half
// of them: the first is the next node, and the second lies `second_child` nodes after this one.
typedef struct {
    Bounds bounds;
    uint32_t first;
    uint32_t count;
    uint32_t second_child;
} EdgeNode;

// Loops come first, closed, with the area on their left: outer loops have positive area and holes
// negative. Strings follow: open, two-sided, outside the area. A point is a string of no length.
typedef struct {
    const Edge *edges;
    const Chain *chains;
    const EdgeNode *nodes; // the root is the first
    uint32_t edge_count;
    uint32_t loop_edge_count;
    uint32_t chain_count;
    uint32_t loop_count;
} Outline;

// The bytes that outline_write needs for the figure.
size_t outline_bytes(const Contours *figure);

// Lays the figure out in `memory`, which is aligned as malloc's is and starts with the result.
const Outline *outline_write(void *memory, const Contours *figure);
