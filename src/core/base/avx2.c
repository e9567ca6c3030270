// Asks the processor what it supports.
#include "core/base/avx2.h"

#if HAS_AVX2_KERNEL
#include <cpuid.h>

// The system must also save the wide registers.
bool has_avx2(void) {
    unsigned words[4] = {0};
    if (!__get_cpuid(1, &words[0], &words[1], &words[2], &words[3]) || !(words[2] & bit_OSXSAVE)) {
        return false;
    }
    __asm__("xgetbv" : "=a"(words[0]), "=d"(words[3]) : "c"(0));
    return (words[0] & 6) == 6 &&
           __get_cpuid_count(7, 0, &words[0], &words[1], &words[2], &words[3]) &&
           (words[1] & bit_AVX2);
}
#else
bool has_avx2(void) {
    return false;
}
#endif
