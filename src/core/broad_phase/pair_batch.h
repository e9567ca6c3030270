// SIMD helpers for testing several pairs at a time, and branch-free compaction of the pairs that
// pass.
#pragma once

#include "core/base/wide_lanes.h"
#include "core/body/proxy.h"

// A Space in floats.
typedef struct {
    float width;
    float height;
    float inverse_width;
    float inverse_height;
    bool exist;
} Seams;

static inline Seams seams_from(const Space *space) {
    return (Seams){(float)space->size.x, (float)space->size.y, (float)space->inverse.x,
                   (float)space->inverse.y, space->size.x > 0 || space->size.y > 0};
}

typedef struct {
    Wide x;
    Wide y;
} Offsets;

static inline Offsets lanes_shortest(Seams seams, Wide x, Wide y) {
    if (!seams.exist) {
        return (Offsets){x, y};
    }
    return (Offsets){x - seams.width * wide_nearest_whole(x * seams.inverse_width),
                     y - seams.height * wide_nearest_whole(y * seams.inverse_height)};
}

static inline WideMask lanes_within(Offsets offsets, Wide distance) {
    return offsets.x * offsets.x + offsets.y * offsets.y <= distance * distance;
}

// The results for a whole batch are computed before any pair is stored. Otherwise each store's
// address would depend on a long calculation, and stall the loads for the next pairs.
enum { MASK_BATCH = 256 };

typedef struct {
    uint32_t each[MASK_BATCH];
} PairMasks;

// Stores the masks of the pairs from `first`, as 1 or 0.
static inline void masks_store(PairMasks *masks, size_t first, WideMask lanes) {
    lanes = -lanes;
    memcpy(&masks->each[first], &lanes, sizeof lanes);
}

// Appends the pairs whose mask is true, without a branch, and returns the new end.
static inline SlotPair *pairs_keep(SlotPair *end, const SlotPair *pairs, const PairMasks *masks,
                                   size_t count) {
#pragma GCC unroll 4
    for (size_t place = 0; place < count; place++) {
        *end = pairs[place];
        end += masks->each[place];
    }
    return end;
}
