// The pair filter in eight lanes, for processors with AVX2.
#include "core/broad_phase/pair_filter.h"

#if HAS_AVX2_KERNEL
BEGIN_AVX2
#define WIDTH 8
#define FILTER pair_filter_8
#include "core/broad_phase/pair_filter_kernel.h"
END_AVX2
#endif
