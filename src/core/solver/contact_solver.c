// The solver in four lanes, for SSE2 and NEON, and the choice of a kernel at run time.
#define WIDTH 4
#define KERNEL solver_kernel_4
#include "core/solver/contact_solver_kernel.h"

const SolverKernel *solver_kernel(void) {
#if HAS_AVX2_KERNEL
    extern const SolverKernel solver_kernel_8;
    if (has_avx2()) {
        return &solver_kernel_8;
    }
#endif
    return &solver_kernel_4;
}
