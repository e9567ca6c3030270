// Background subtraction in eight lanes, for processors with AVX2.
#include "core/base/avx2.h"
#include "core/base/simd.h"
#include "core/vision/blobs.h"

#if HAS_AVX2_KERNEL
BEGIN_AVX2
#define WIDTH 8
#define SUBTRACT subtract_in_8_lanes
#include "core/vision/subtraction_kernel.h"
END_AVX2
#endif
