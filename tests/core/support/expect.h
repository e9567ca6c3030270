// cmocka, with the headers that it needs before it, and a comparison of doubles.
#pragma once

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define assert_near(actual, expected, tolerance)                                                   \
    expect_near(actual, expected, tolerance, #actual, __FILE__, __LINE__)

static inline void expect_near(double actual, double expected, double tolerance, const char *what,
                               const char *file, int line) {
    if (!(fabs(actual - expected) <= tolerance)) {
        print_error("%s is %.12g, not %.12g within %g\n", what, actual, expected, tolerance);
        _fail(file, line);
    }
}

#define TEST(name) static void name(void **state __attribute__((unused)))
