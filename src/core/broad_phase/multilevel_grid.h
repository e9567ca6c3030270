// Circles of any sizes that were paired at one time, in a grid for each class of size, so that a
// few very large bodies do not coarsen the grid of the small ones.
#pragma once

#include "core/broad_phase/grid.h"

enum { SIZE_CLASSES = 6 };

typedef struct {
    Grid grids[2 * SIZE_CLASSES]; // by size: first the aloof group's, then the other bodies'
    int self_ignoring_grid_count;
    int grid_count;
    SlotPairs pairs; // among its members, and between them and the generation before
    double density;  // bodies to a unit of area round each member, judging by the pairs
} MultilevelGrid;

// Sorts the circles into grids, reordering them, and harvests their pairs. The first `aloof_count`
// are not paired with each other.
void multilevel_grid_build(MultilevelGrid *levels, Circle *circles, size_t ignoring_count,
                           size_t count, PairCollector *collector);

// Harvests the members that overlap each of some other circles, which come first in their pairs.
void multilevel_grid_pair_with(const MultilevelGrid *levels, const Circle *circles, size_t count,
                               bool are_self_ignoring, PairCollector *collector);

void multilevel_grid_free(MultilevelGrid *levels);

double circles_mean_radius(const Circle *circles, size_t count);
