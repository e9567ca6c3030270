// Finds the overlapping pairs among bounding boxes on a lattice.
#pragma once

#include "core/polygon/budget.h"
#include "core/polygon/lattice.h"

// The high sides include a margin, so boxes that are within it of each other overlap.
typedef struct {
    LatticePoint low;
    LatticePoint high;
} EdgeBox;

static inline EdgeBox edge_box(LatticePoint a, LatticePoint b, int32_t margin) {
    return (EdgeBox){{a.x < b.x ? a.x : b.x, a.y < b.y ? a.y : b.y},
                     {(a.x > b.x ? a.x : b.x) + margin, (a.y > b.y ? a.y : b.y) + margin}};
}

// Both coordinates of a point go into one word, so one subtraction compares them.
static inline uint64_t lattice_packed(LatticePoint point) {
    return (uint64_t)(uint32_t)point.y << 32 | (uint32_t)point.x;
}

// It has no branches, whose outcomes would be hard to predict. A negative difference sets its
// half's top bit, and can borrow from the other half only when the answer is already no.
static inline bool edge_boxes_overlap(EdgeBox a, EdgeBox b) {
    uint64_t gaps = (lattice_packed(a.high) - lattice_packed(b.low)) |
                    (lattice_packed(b.high) - lattice_packed(a.low));
    return (gaps & UINT64_C(0x8000000080000000)) == 0;
}

// Takes the indices of two boxes, the lower first. It returns false to stop the sweep, after it has
// described the problem.
typedef bool (*BoxVisitor)(void *context, uint32_t first, uint32_t second);

// Set all the fields but the last.
typedef struct {
    const EdgeBox *boxes;
    uint32_t count;
    uint64_t most_tests;
    BoxVisitor visit;
    void *context;
    bool is_too_crowded; // It would have taken more tests than the most, so nothing was visited.
} BoxSweep;

// Visits each overlapping pair once.
bool box_sweep_run(BoxSweep *sweep, BuildBudget *budget);
