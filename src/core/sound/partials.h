// The numbers that a body has one of for each of its partials, laid out for SIMD.
#pragma once

#include "core/base/simd.h"

#include <math.h>

enum { PARTIALS = 12, PARTIAL_VECTORS = PARTIALS / LANES };

// Partials are in order of frequency.
typedef union {
    Floats vectors[PARTIAL_VECTORS];
    float values[PARTIALS];
} Partials;

// Sound is made in chunks of at most this many samples, whatever the size of the host's blocks.
enum { CHUNK = 64, CHUNK_VECTORS = CHUNK / LANES };

typedef union {
    Floats vectors[CHUNK_VECTORS];
    float samples[CHUNK];
} Chunk;

static inline int vectors_for(int count) {
    return (count + LANES - 1) / LANES;
}

static inline float lanes_total(Floats values) {
    return (values[0] + values[1]) + (values[2] + values[3]);
}
