// Cody and Waite's range reduction, and then a Taylor series.
#include "core/base/exponential.h"

#include <math.h>

// The logarithm of 2 in two parts. The first has so few bits that its multiples are exact.
#define LOG_2_HIGH 0x1.62e42feep-1
#define LOG_2_LOW 0x1.a39ef35793c76p-33

// Beyond this, the result is 0 or infinite.
#define LARGEST_ARGUMENT 750.0

// Up to half of the logarithm of 2, the series has converged by this term.
enum { LAST_TERM = 14 };

// Returns (exp(x) - 1) / x for a small x.
static double series(double x) {
    double sum = 1;
    for (int term = LAST_TERM; term > 1; term--) {
        sum = 1 + x / term * sum;
    }
    return sum;
}

double exponential(double x) {
    if (!(fabs(x) < LARGEST_ARGUMENT)) {
        return x < 0 ? 0 : x * INFINITY;
    }
    double doublings = floor(x / LOG_2_HIGH + 0.5);
    double rest = x - doublings * LOG_2_HIGH - doublings * LOG_2_LOW;
    return ldexp(1 + rest * series(rest), (int)doublings);
}

double exponential_mean_decay(double x) {
    return fabs(x) < LOG_2_HIGH / 2 ? series(-x) : (1 - exponential(-x)) / x;
}
