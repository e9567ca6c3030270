// A hierarchical grid. Each size class has a uniform grid of its own, so that a few very large
// bodies do not coarsen the grid of the small ones.
#pragma once

#include "core/broad_phase/grid.h"

enum { SIZE_CLASSES = 6 };

typedef struct {
    Grid grids[2 * SIZE_CLASSES]; // the self-ignoring group's come first
    int self_ignoring_grid_count;
    int grid_count;
} MultilevelGrid;

// Sorts the circles into grids, reordering them. The first `ignoring_count` circles will not be
// paired with each other. False when memory runs out.
bool multilevel_grid_build(MultilevelGrid *levels, Circle *circles, size_t ignoring_count,
                           size_t count, const Space *space);

// Collects the pairs of members that overlap.
void multilevel_grid_pair_within(const MultilevelGrid *levels, PairCollector *collector);

// Collects the overlaps of the members of two grids. Those of `first` come first in their pairs.
void multilevel_grid_pair_across(const MultilevelGrid *first, const MultilevelGrid *second,
                                 PairCollector *collector);

// Collects the members that overlap each of the given circles, which come first in their pairs.
void multilevel_grid_pair_with(const MultilevelGrid *levels, const Circle *circles, size_t count,
                               PairCollector *collector);

// The mean radius in the size class that has the most members, or 0 when there are none.
float multilevel_grid_typical_radius(const MultilevelGrid *levels);

void multilevel_grid_free(MultilevelGrid *levels);
