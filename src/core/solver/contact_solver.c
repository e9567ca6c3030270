// The solver in four lanes, for SSE2 and NEON, and the choice of a kernel at run time.
#define WIDTH 4
#define KERNEL solver_kernel_4
#include "core/solver/contact_solver_kernel.h"

#if HAS_AVX2_KERNEL
#include <cpuid.h>

extern const SolverKernel solver_kernel_8;

// The system must also save the wide registers.
static bool has_avx2(void) {
    unsigned words[4] = {0};
    if (!__get_cpuid(1, &words[0], &words[1], &words[2], &words[3]) || !(words[2] & bit_OSXSAVE)) {
        return false;
    }
    __asm__("xgetbv" : "=a"(words[0]), "=d"(words[3]) : "c"(0));
    return (words[0] & 6) == 6 &&
           __get_cpuid_count(7, 0, &words[0], &words[1], &words[2], &words[3]) &&
           (words[1] & bit_AVX2);
}
#endif

const SolverKernel *solver_kernel(void) {
#if HAS_AVX2_KERNEL
    if (has_avx2()) {
        return &solver_kernel_8;
    }
#endif
    return &solver_kernel_4;
}
