// One geometry at a range of sizes. There is a limited number of them, each built when it is first
// picked, so a steady stream of bodies allocates nothing.
#pragma once

#include "core/base/random.h"
#include "core/shape/geometry.h"

enum { MOST_SIZES = 64 };

// A zeroed one needs only its `original`, which it owns.
typedef struct {
    Geometry *original;
    double variation; // the sizes lie between 1 - variation and 1 + variation times the original
    Geometry *sizes[MOST_SIZES];
} SizeRange;

// Fails, changing nothing, if the largest size cannot be built.
bool size_range_set_variation(SizeRange *range, double variation, Problem *problem);

// The geometry is borrowed until the variation changes. Returns NULL on failure.
Geometry *size_range_pick(SizeRange *range, Random *random, Problem *problem);

void size_range_free(SizeRange *range);
