// Finds the overlapping pairs among the bounding boxes of edges on a lattice.
#pragma once

#include "core/polygon/lattice.h"

// The high sides include a margin, so boxes that are within it of each other overlap.
typedef struct {
    LatticePoint low;
    LatticePoint high;
} EdgeBox;

// Two indices of boxes, in either order.
typedef struct {
    uint32_t first;
    uint32_t second;
} BoxPair;

typedef struct {
    BoxPair *items;
    size_t count;
} BoxPairs;

static inline EdgeBox edge_box(LatticePoint a, LatticePoint b, int32_t margin) {
    return (EdgeBox){{a.x < b.x ? a.x : b.x, a.y < b.y ? a.y : b.y},
                     {(a.x > b.x ? a.x : b.x) + margin, (a.y > b.y ? a.y : b.y) + margin}};
}

// Takes time in proportion to `count`. Where the boxes are too crowded for that, or there are none,
// it leaves the items NULL. The caller frees them. Returns false when memory runs out.
bool box_sweep(const EdgeBox *boxes, uint32_t count, BoxPairs *pairs);
