// The pair filter in four lanes, for SSE2 and NEON, and the choice of a kernel at run time.
#define WIDTH 4
#define FILTER pair_filter_4
#include "core/broad_phase/pair_filter_kernel.h"

const PairFilter *pair_filter(int most_lanes) {
#if HAS_AVX2_KERNEL
    extern const PairFilter pair_filter_8;
    extern const PairFilter pair_filter_16;
    if (most_lanes >= 16 && has_avx512()) {
        return &pair_filter_16;
    }
    if (most_lanes >= 8 && has_avx2()) {
        return &pair_filter_8;
    }
#endif
    (void)most_lanes;
    return &pair_filter_4;
}
