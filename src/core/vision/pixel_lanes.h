// SIMD over a stretch of pixels of any length. Compilers give up on loops that clamp and select, so
// those are written with these:
//
//     FOR_LANES(at, count) {
//         pixels_store(to, at, lanes_lesser(pixels_load(from, at), lanes_all(1)));
//     }
#pragma once

#include "core/base/simd.h"

#include <stddef.h>

typedef struct {
    size_t index;
    size_t count; // of the whole stretch
} LanePlace;

#define FOR_LANES(at, total)                                                                       \
    for (LanePlace at = {0, (size_t)(total)}; (at).index < (at).count; (at).index += LANES)

// Past the end of the stretch, the lanes repeat its last pixel.
static inline Floats pixels_load(const float *levels, LanePlace at) {
    if (__builtin_expect(at.index + LANES <= at.count, 1)) {
        return lanes_load(levels + at.index);
    }
    Floats loaded = {0};
    for (size_t lane = 0; lane < LANES; lane++) {
        loaded[lane] = levels[at.index + lane < at.count ? at.index + lane : at.count - 1];
    }
    return loaded;
}

static inline void pixels_store(float *levels, LanePlace at, Floats values) {
    if (__builtin_expect(at.index + LANES <= at.count, 1)) {
        memcpy(levels + at.index, &values, sizeof values);
        return;
    }
    for (size_t lane = 0; lane < LANES && at.index + lane < at.count; lane++) {
        levels[at.index + lane] = values[lane];
    }
}

static inline Floats pixels_clamp(Floats levels, float low, float high) {
    return lanes_lesser(lanes_greater(levels, lanes_all(low)), lanes_all(high));
}
