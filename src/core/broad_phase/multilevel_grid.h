// A hierarchical grid. Each size class has a uniform grid of its own, so that a few very large
// bodies do not coarsen the grid of the small ones.
#pragma once

#include "core/broad_phase/grid.h"

enum { SIZE_CLASSES = 6 };

typedef struct {
    Grid grids[2 * SIZE_CLASSES]; // the self-ignoring group's come first
    int self_ignoring_grid_count;
    int grid_count;
    SlotPairs pairs; // for the escapees, this includes their pairs with the main list
    double density;  // bodies per unit area near a member, estimated from the pairs
} MultilevelGrid;

// Sorts the circles into grids, reordering them, and collects their pairs. The first
// `ignoring_count` circles are not paired with each other.
void multilevel_grid_build(MultilevelGrid *levels, Circle *circles, size_t ignoring_count,
                           size_t count, PairCollector *collector);

// Collects the members that overlap each of the given circles, which come first in their pairs.
void multilevel_grid_pair_with(const MultilevelGrid *levels, const Circle *circles, size_t count,
                               bool are_self_ignoring, PairCollector *collector);

void multilevel_grid_free(MultilevelGrid *levels);

double circles_mean_radius(const Circle *circles, size_t count);
