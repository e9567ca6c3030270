// 128-bit SIMD types and helpers. They use the compiler's vector extensions, which compile to SSE2
// and NEON alike.
#pragma once

#include <math.h>
#include <stdint.h>
#include <string.h>

enum { LANES = 4 };                    // the number of floats in one vector
enum { ALL_LANES = (1 << LANES) - 1 }; // one bit for each

#define RARELY(condition) __builtin_expect(condition, 0)
#define WIDE_INLINE static inline __attribute__((always_inline))

typedef float Floats __attribute__((vector_size(16)));
typedef int32_t Masks __attribute__((vector_size(16))); // -1 for true, 0 for false
typedef double Doubles __attribute__((vector_size(16)));
typedef int64_t DoubleBits __attribute__((vector_size(16)));

#ifdef __clang__
#define SHUFFLE(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (Masks){__VA_ARGS__})
#endif

typedef struct {
    Floats column[LANES];
} Columns;

static inline Floats lanes_load(const void *four_floats) {
    Floats loaded;
    memcpy(&loaded, four_floats, sizeof loaded);
    return loaded;
}

// Turns four records of four floats into one vector for each field.
static inline Columns lanes_transpose(Floats a, Floats b, Floats c, Floats d) {
    Floats front_ab = SHUFFLE(a, b, 0, 4, 1, 5);
    Floats front_cd = SHUFFLE(c, d, 0, 4, 1, 5);
    Floats back_ab = SHUFFLE(a, b, 2, 6, 3, 7);
    Floats back_cd = SHUFFLE(c, d, 2, 6, 3, 7);
    return (Columns){
        {SHUFFLE(front_ab, front_cd, 0, 1, 4, 5), SHUFFLE(front_ab, front_cd, 2, 3, 6, 7),
         SHUFFLE(back_ab, back_cd, 0, 1, 4, 5), SHUFFLE(back_ab, back_cd, 2, 3, 6, 7)}};
}

static inline Floats lanes_absolute(Floats values) {
    return (Floats)((Masks)values & INT32_MAX);
}

static inline Floats lanes_select(Masks which, Floats if_true, Floats if_false) {
    return (Floats)(((Masks)if_true & which) | ((Masks)if_false & ~which));
}

static inline Floats lanes_greater(Floats a, Floats b) {
#ifdef __SSE__
    return __builtin_ia32_maxps(a, b);
#else
    return lanes_select(a > b, a, b);
#endif
}

static inline Floats lanes_lesser(Floats a, Floats b) {
#ifdef __SSE__
    return __builtin_ia32_minps(a, b);
#else
    return lanes_select(a < b, a, b);
#endif
}

static inline Floats lanes_all(float value) {
    return (Floats){value, value, value, value};
}

static inline Floats lanes_at_most(Floats values, float most) {
    return lanes_lesser(values, lanes_all(most));
}

// Gives 0 in the lanes that are not wanted.
static inline Floats lanes_keep(Masks wanted, Floats values) {
    return (Floats)((Masks)values & wanted);
}

// The compiler turns this into one instruction.
static inline Floats lanes_root(Floats values) {
    return (Floats){sqrtf(values[0]), sqrtf(values[1]), sqrtf(values[2]), sqrtf(values[3])};
}

// Bit n of the result is set when lane n is true.
static inline unsigned lanes_bits(Masks masks) {
#ifdef __SSE__
    return (unsigned)__builtin_ia32_movmskps((Floats)masks);
#else
    Masks bits = masks & (Masks){1, 2, 4, 8};
    return (unsigned)(bits[0] | bits[1] | bits[2] | bits[3]);
#endif
}

static inline Floats lanes_narrow(const double values[LANES]) {
    return (Floats){(float)values[0], (float)values[1], (float)values[2], (float)values[3]};
}

static inline Doubles doubles_load(const double *two) {
    Doubles loaded;
    memcpy(&loaded, two, sizeof loaded);
    return loaded;
}

static inline void doubles_store(double *two, Doubles values) {
    memcpy(two, &values, sizeof values);
}

static inline Doubles doubles_absolute(Doubles values) {
    return (Doubles)((DoubleBits)values & INT64_MAX);
}

static inline Doubles doubles_swapped(Doubles values) {
    return (Doubles){values[1], values[0]};
}
