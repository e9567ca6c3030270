// The solver in sixteen lanes, for processors with AVX-512.
#include "core/solver/joint_rows.h"

#if HAS_AVX2_KERNEL
#include <immintrin.h>

BEGIN_AVX512
#define WIDTH 16
#define KERNEL solver_kernel_16
#include "core/solver/contact_solver_kernel.h"
END_AVX512
#endif
