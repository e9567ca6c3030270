// A kernel that is written with wide_lanes.h is compiled a second time, between BEGIN_AVX2 and
// END_AVX2, and that copy is chosen at run time. Some have a third copy, for AVX-512.
#pragma once

#include <stdbool.h>

// GCC does not align the stack for wide vectors on Windows.
#if defined __x86_64__ && (defined __clang__ || !defined _WIN32)
#define HAS_AVX2_KERNEL 1
#else
#define HAS_AVX2_KERNEL 0
#endif

#define PRAGMA(words) _Pragma(#words)
#ifdef __clang__
#define BEGIN_TARGET(name)                                                                         \
    PRAGMA(clang attribute push(__attribute__((target(name))), apply_to = function))
#define END_AVX2 PRAGMA(clang attribute pop)
#else
#define BEGIN_TARGET(name) PRAGMA(GCC target(name))
#define END_AVX2
#endif
#define BEGIN_AVX2 BEGIN_TARGET("avx2")
// These versions of Clang have a separate feature for the widest registers, which zig turns off.
#if defined __clang__ && __clang_major__ >= 18 && __clang_major__ <= 21 &&                         \
    !defined __apple_build_version__
#define BEGIN_AVX512 BEGIN_TARGET("avx512f,avx512dq,avx512vl,evex512")
#else
#define BEGIN_AVX512 BEGIN_TARGET("avx512f,avx512dq,avx512vl")
#endif
#define END_AVX512 END_AVX2

// Whether there are such kernels and this processor runs them. It is slow in a virtual machine.
bool has_avx2(void);

// Points to the widest of NAME_4, NAME_8 and NAME_16 that this processor runs, within `most_lanes`.
#if HAS_AVX2_KERNEL
const void *widest_kernel(int most_lanes, const void *in_4, const void *in_8, const void *in_16);
#define WIDEST_KERNEL(name, most_lanes) widest_kernel(most_lanes, &name##_4, &name##_8, &name##_16)
#else
#define WIDEST_KERNEL(name, most_lanes) ((void)(most_lanes), &name##_4)
#endif
