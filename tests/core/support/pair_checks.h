// Checks on a pair of specimens that print both when they fail.
#pragma once

#include "core/base/array.h"
#include "expect.h"
#include "specimen.h"

#define PLANE (&(const Torus){{0, 0}, {0, 0}})

// All three expect specimens named `a` and `b`.
#define CHECK_NEAR(value, expected, allowance)                                                     \
    check_pair_near(a, b, value, expected, allowance, #value, __LINE__)
#define CHECK(condition) CHECK_NEAR((bool)(condition), true, 0)
#define CHECK_VECTOR(value, expected, allowance)                                                   \
    (CHECK_NEAR((value).x, (expected).x, allowance), CHECK_NEAR((value).y, (expected).y, allowance))

static inline void check_pair_near(Specimen a, Specimen b, double value, double expected,
                                   double allowance, const char *text, int line) {
    if (!(fabs(value - expected) <= allowance)) {
        specimen_print(a);
        specimen_print(b);
        fail_msg("line %d: %s is %.12g, not %.12g", line, text, value, expected);
    }
}

static inline ContactPoint specimens_measure(Specimen a, Specimen b, const Torus *torus) {
    return pair_measure(specimen_placed(a), specimen_placed(b), torus);
}

static inline bool specimens_within(Specimen a, Specimen b, const Torus *torus, double distance) {
    return pair_within(specimen_placed(a), specimen_placed(b), torus, distance);
}

static inline double specimens_tolerance(Specimen a, Specimen b) {
    return pair_tolerance(specimen_placed(a), specimen_placed(b));
}

// The size of the larger, which errors are measured against.
static inline double specimens_size(Specimen a, Specimen b) {
    return greater(a.geometry->size, b.geometry->size);
}

static inline Specimen specimen_moved(Specimen specimen, Vector shift) {
    specimen.pose.position = vector_add(specimen.pose.position, shift);
    return specimen;
}

static inline void specimens_free(Specimen a, Specimen b) {
    specimen_free(a);
    specimen_free(b);
}
