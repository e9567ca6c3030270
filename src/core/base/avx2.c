// Asks the processor what it supports.
#include "core/base/avx2.h"

#if HAS_AVX2_KERNEL
#include <cpuid.h>

// The system must save these registers.
enum { AVX_STATE = 0x06, AVX512_STATE = 0xE6 };

// The features are bits of EBX and of ECX, in leaf 7 of CPUID.
static bool has_features(unsigned state, unsigned in_ebx, unsigned in_ecx) {
    unsigned words[4] = {0};
    if (!__get_cpuid(1, &words[0], &words[1], &words[2], &words[3]) || !(words[2] & bit_OSXSAVE)) {
        return false;
    }
    __asm__("xgetbv" : "=a"(words[0]), "=d"(words[3]) : "c"(0));
    return (words[0] & state) == state &&
           __get_cpuid_count(7, 0, &words[0], &words[1], &words[2], &words[3]) &&
           (words[1] & in_ebx) == in_ebx && (words[2] & in_ecx) == in_ecx;
}

bool has_avx2(void) {
    return has_features(AVX_STATE, bit_AVX2, 0);
}

// The first processors with AVX-512 lower their clock for it, so they do not count. VBMI2 came with
// the generation that keeps its clock.
static bool has_avx512(void) {
    return has_features(AVX512_STATE, bit_AVX512F | bit_AVX512DQ | bit_AVX512VL, bit_AVX512VBMI2);
}

const void *widest_kernel(int most_lanes, const void *in_4, const void *in_8, const void *in_16) {
    if (most_lanes >= 16 && has_avx512()) {
        return in_16;
    }
    return most_lanes >= 8 && has_avx2() ? in_8 : in_4;
}
#else
bool has_avx2(void) {
    return false;
}
#endif
