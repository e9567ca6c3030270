// The solver in eight lanes, for processors with AVX2.
#include "core/solver/contact_solver.h"

#if HAS_AVX2_KERNEL
#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx2"))), apply_to = function)
#else
#pragma GCC target("avx2")
#endif

#define WIDTH 8
#define KERNEL solver_kernel_8
#include "core/solver/contact_solver_kernel.h"

#ifdef __clang__
#pragma clang attribute pop
#endif
#endif
