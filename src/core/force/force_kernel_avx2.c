// The force kernels in eight lanes, for processors with AVX2.
#include "core/base/avx2.h"
#include "core/force/force_kernel.h"

#if HAS_AVX2_KERNEL
BEGIN_AVX2
#define WIDTH 8
#include "core/force/disc_kernel.h"
#include "core/force/outline_kernel.h"

const ForceKernel force_kernel_8 = {kernel_count_near, kernel_add_discs, kernel_add_outline};
END_AVX2
#endif
