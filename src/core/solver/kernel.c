// The solver in four lanes, for SSE2 and NEON, and the choice of a kernel at run time.
#define WIDTH 4
#define KERNEL solver_kernel_4
#include "core/solver/contact_solver_kernel.h"

const SolverKernel *solver_kernel(size_t most_lanes) {
#if HAS_AVX2_KERNEL
    extern const SolverKernel solver_kernel_8;
    extern const SolverKernel solver_kernel_16;
    if (most_lanes >= 16 && has_avx512()) {
        return &solver_kernel_16;
    }
    if (most_lanes >= 8 && has_avx2()) {
        return &solver_kernel_8;
    }
#endif
    (void)most_lanes;
    return &solver_kernel_4;
}
