// The pair filter in four lanes, for SSE2 and NEON, and the choice of a kernel at run time.
#define WIDTH 4
#define FILTER pair_filter_4
#include "core/broad_phase/pair_filter_kernel.h"

extern const PairFilter pair_filter_8;
extern const PairFilter pair_filter_16;

const PairFilter *pair_filter(int most_lanes) {
    return WIDEST_KERNEL(pair_filter, most_lanes);
}
