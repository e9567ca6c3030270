// The solver in four lanes, for SSE2 and NEON, and the choice of a kernel at run time.
#define WIDTH 4
#define KERNEL solver_kernel_4
#include "core/solver/contact_solver_kernel.h"

extern const SolverKernel solver_kernel_8;
extern const SolverKernel solver_kernel_16;

const SolverKernel *solver_kernel(int most_lanes) {
    return WIDEST_KERNEL(solver_kernel, most_lanes);
}
