// The solver in eight lanes, for processors with AVX2.
#include "core/solver/joint_rows.h"

#if HAS_AVX2_KERNEL
BEGIN_AVX2
#define WIDTH 8
#define KERNEL solver_kernel_8
#include "core/solver/contact_solver_kernel.h"
END_AVX2
#endif
