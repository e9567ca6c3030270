// Decides most candidate pairs from their proxies, with SIMD circle and oriented-box tests.
#pragma once

#include "core/base/avx2.h"
#include "core/base/simd.h"
#include "core/body/proxy.h"

// Both return false when memory runs out.
typedef struct {
    // Appends the pairs whose bounding circles overlap.
    bool (*circles)(const Proxy *proxies, const Space *space, const SlotPairs *pairs,
                    SlotPairs *close);
    // Compares the pairs' bounds. Certain hits replace the contents of `hits`, certain misses are
    // dropped, and the rest stay in `pairs`.
    bool (*boxes)(const Proxy *proxies, const Space *space, SlotPairs *pairs, SlotPairs *hits);
} PairFilter;

// Returns the widest kernel that this processor runs, of at most so many lanes.
const PairFilter *pair_filter(int most_lanes);
