// Checks on a pair of posed shapes that print both shapes when they fail.
#pragma once

#include "core/base/array.h"
#include "expect.h"
#include "posed_shape.h"

#define PLANE (&(const Torus){{0, 0}, {0, 0}})

// These macros expect posed shapes named `a` and `b` to be in scope.
#define CHECK_NEAR(value, expected, allowance)                                                     \
    check_pair_near(a, b, value, expected, allowance, #value, __LINE__)
#define CHECK(condition) CHECK_NEAR((bool)(condition), true, 0)
#define CHECK_VECTOR(value, expected, allowance)                                                   \
    (CHECK_NEAR((value).x, (expected).x, allowance), CHECK_NEAR((value).y, (expected).y, allowance))

static inline void check_pair_near(PosedShape a, PosedShape b, double value, double expected,
                                   double allowance, const char *text, int line) {
    if (!(fabs(value - expected) <= allowance)) {
        posed_shape_print(a);
        posed_shape_print(b);
        fail_msg("line %d: %s is %.12g, not %.12g", line, text, value, expected);
    }
}

static inline ContactPoint posed_pair_measure(PosedShape a, PosedShape b, const Torus *torus) {
    return pair_measure(posed_shape_placed(a), posed_shape_placed(b), torus);
}

static inline bool posed_pair_within(PosedShape a, PosedShape b, const Torus *torus,
                                     double distance) {
    return pair_within(posed_shape_placed(a), posed_shape_placed(b), torus, distance);
}

static inline double posed_pair_tolerance(PosedShape a, PosedShape b) {
    return pair_tolerance(posed_shape_placed(a), posed_shape_placed(b));
}

// Returns the size of the larger shape, against which errors are measured.
static inline double posed_pair_size(PosedShape a, PosedShape b) {
    return greater(a.geometry->size, b.geometry->size);
}

static inline PosedShape posed_shape_moved(PosedShape posed, Vector shift) {
    posed.pose.position = vector_add(posed.pose.position, shift);
    return posed;
}

static inline void posed_pair_free(PosedShape a, PosedShape b) {
    posed_shape_free(a);
    posed_shape_free(b);
}
