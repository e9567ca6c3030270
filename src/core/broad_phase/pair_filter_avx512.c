// The pair filter in sixteen lanes, for processors with AVX-512.
#include "core/broad_phase/pair_filter.h"

#if HAS_AVX2_KERNEL
#include <immintrin.h>

BEGIN_AVX512
#define WIDTH 16
#define FILTER pair_filter_16
#include "core/broad_phase/pair_filter_kernel.h"
END_AVX512
#endif
