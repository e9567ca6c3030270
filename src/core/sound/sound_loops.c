// The sound's loops in four lanes, for SSE2 and NEON, and the choice of a kernel at run time.
#include "core/base/avx2.h"

#define WIDTH 4
#define LOOPS sound_loops_4
#include "core/sound/sound_loops_kernel.h"

const SoundLoops *sound_loops(void) {
#if HAS_AVX2_KERNEL
    extern const SoundLoops sound_loops_8;
    if (has_avx2()) {
        return &sound_loops_8;
    }
#endif
    return &sound_loops_4;
}
