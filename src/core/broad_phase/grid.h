// A periodic uniform grid (cell lists) for circles of similar size. A row is as high as the largest
// circle, and a column as wide as that or a fraction of it. The cells repeat in both directions,
// which joins the edges of a torus and, on the plane, keeps one distant body from stretching the
// grid.
#pragma once

#include "core/broad_phase/skin.h"

typedef struct {
    float x;
    float y;
    float radius;
    uint32_t slot;
} Circle;

typedef struct {
    float inverse_period;
    uint32_t count; // 1, or at least 3, so that no cell is its own neighbour twice
} GridAxis;

// A zeroed grid is empty.
typedef struct {
    GridAxis columns;
    GridAxis rows;
    uint32_t division; // So many columns are as wide as the largest circle.
    float largest;
    float mean_radius;
    float low[2]; // the box around the centres, which is infinite along an axis that wraps
    float high[2];
    ARRAY(Circle) circles;  // by cell, row after row
    ARRAY(float) fields;    // their x, then their y, then their radii, each with padding
    ARRAY(uint32_t) starts; // where each cell's circles start, and then where they all end
} Grid;

// Collects overlapping pairs of slots, and limits the work spent on finding them.
typedef struct {
    const Space *space;
    SlotPairs *pairs;
    size_t pair_limit;
    size_t comparisons_left;
    bool is_crowded; // a limit was passed
    bool is_out_of_memory;
    SkinBoxes *boxes; // If there are these, a circle that is far larger than a grid's may get one.
} PairCollector;

static inline bool collector_failed(const PairCollector *collector) {
    return collector->is_crowded || collector->is_out_of_memory;
}

// Builds the grid from at least one circle. When memory runs out it returns false and leaves the
// grid empty.
bool grid_build(Grid *grid, const Circle *circles, size_t count, const Space *space);

// Finds each overlapping pair within the grid, once.
void grid_pair_within(const Grid *shared, PairCollector *collector);

// Finds the grid's circles that overlap each of the given ones, which come first in their pairs.
void grid_pair_with(const Grid *grid, const Circle *circles, size_t count,
                    PairCollector *collector);

void grid_free(Grid *grid);
