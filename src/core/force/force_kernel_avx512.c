// The force kernels in sixteen lanes, for processors with AVX-512.
#include "core/base/avx2.h"
#include "core/force/force_kernel.h"

#if HAS_AVX2_KERNEL
#include <immintrin.h>

BEGIN_AVX512
#define WIDTH 16
#include "core/force/disc_kernel.h"
#include "core/force/outline_kernel.h"

const ForceKernel force_kernel_16 = {kernel_count_near, kernel_add_discs, kernel_add_outline};
END_AVX512
#endif
