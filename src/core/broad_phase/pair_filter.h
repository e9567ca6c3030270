// Decides most candidate pairs from their proxies, with SIMD circle and oriented-box tests. Each
// input list must have room for LANES more pairs than it holds.
#pragma once

#include "core/body/proxy.h"

// Appends the pairs whose bounding circles overlap. False when memory runs out.
bool pair_filter_circles(const Proxy *proxies, const Space *space, SlotPairs *pairs,
                         SlotPairs *close);

// Compares the pairs' bounds. Certain hits replace the contents of `hits`, certain misses are
// dropped, and the rest stay in `pairs`. False when memory runs out.
bool pair_filter_boxes(const Proxy *proxies, const Space *space, SlotPairs *pairs, SlotPairs *hits);
