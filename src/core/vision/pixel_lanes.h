// SIMD over a stretch of pixels of any length. Compilers give up on loops that clamp and select, so
// those are written with these:
//
//     FOR_LANES(at, count) {
//         pixels_store(to, at, lanes_lesser(pixels_load(from, at), lanes_all(1)));
//     }
//
// The type Wide has four lanes, like Floats, unless a file sets WIDTH before it includes this.
#pragma once

#include "core/base/wide_lanes.h"

#include <stddef.h>

typedef struct {
    size_t index;
    size_t count; // of the whole stretch
} LanePlace;

#define FOR_LANES(at, total)                                                                       \
    for (LanePlace at = {0, (size_t)(total)}; (at).index < (at).count; (at).index += WIDTH)

// Past the end of the stretch, the lanes repeat its last pixel.
static inline Wide pixels_load(const float *levels, LanePlace at) {
    Wide loaded = {0};
    if (__builtin_expect(at.index + WIDTH <= at.count, 1)) {
        memcpy(&loaded, levels + at.index, sizeof loaded);
        return loaded;
    }
    for (size_t lane = 0; lane < WIDTH; lane++) {
        loaded[lane] = levels[at.index + lane < at.count ? at.index + lane : at.count - 1];
    }
    return loaded;
}

static inline void pixels_store(float *levels, LanePlace at, Wide values) {
    if (__builtin_expect(at.index + WIDTH <= at.count, 1)) {
        memcpy(levels + at.index, &values, sizeof values);
        return;
    }
    for (size_t lane = 0; lane < WIDTH && at.index + lane < at.count; lane++) {
        levels[at.index + lane] = values[lane];
    }
}

static inline Wide pixels_clamp(Wide levels, float low, float high) {
    return wide_lesser(wide_greater(levels, wide_all(low)), wide_all(high));
}
