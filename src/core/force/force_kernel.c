// The force kernels in four lanes, for SSE2 and NEON, and the choice of a kernel at run time.
#define WIDTH 4
#include "core/base/avx2.h"
#include "core/force/disc_kernel.h"
#include "core/force/outline_kernel.h"

static const ForceKernel force_kernel_4 = {kernel_count_near, kernel_add_discs, kernel_add_outline};

extern const ForceKernel force_kernel_8;
extern const ForceKernel force_kernel_16;

const ForceKernel *force_kernel(int most_lanes) {
    return WIDEST_KERNEL(force_kernel, most_lanes);
}
