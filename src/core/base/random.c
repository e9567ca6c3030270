// The SplitMix64 sequence.
#include "core/base/random.h"

static uint64_t next_bits(Random *random) {
    random->state += UINT64_C(0x9E3779B97F4A7C15);
    uint64_t bits = random->state;
    bits = (bits ^ bits >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94D049BB133111EB);
    return bits ^ bits >> 31;
}

double random_between(Random *random, double low, double high) {
    return low + (high - low) * ((double)(next_bits(random) >> 11) * 0x1p-53);
}

uint32_t random_below(Random *random, uint32_t limit) {
    return (uint32_t)((next_bits(random) >> 32) * limit >> 32);
}
