// The sound's loops in eight lanes, for processors with AVX2.
#include "core/base/avx2.h"
#include "core/sound/sound_loops.h"

#if HAS_AVX2_KERNEL
BEGIN_AVX2
#define WIDTH 8
#define LOOPS sound_loops_8
#include "core/sound/sound_loops_kernel.h"
END_AVX2
#endif
