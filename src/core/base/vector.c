// Angles, sines and cosines. The last two come by reduction to a quarter turn and Taylor series.
// The platforms' own sin and cos differ in their last bits, which would make the same patch give
// different events.
#include "core/base/vector.h"

#include "core/base/simd.h"

#include <stdint.h>

// The series are accurate to the last bit or two within 45 degrees of zero.
static Rotation small_rotation(double radians) {
    static const Doubles terms[] = {{-1.0 / 87178291200, -1.0 / 1307674368000},
                                    {1.0 / 479001600, 1.0 / 6227020800},
                                    {-1.0 / 3628800, -1.0 / 39916800},
                                    {1.0 / 40320, 1.0 / 362880},
                                    {-1.0 / 720, -1.0 / 5040},
                                    {1.0 / 24, 1.0 / 120},
                                    {-1.0 / 2, -1.0 / 6},
                                    {1, 1}};
    double square = radians * radians;
    Doubles sums = {1.0 / 20922789888000, 0};
    for (int term = 0; term < 8; term++) {
        sums = sums * square + terms[term];
    }
    return (Rotation){sums[0], sums[1] * radians};
}

Rotation rotation_from_degrees(double degrees) {
    if (degrees == 0) {
        return (Rotation){1, 0};
    }
    double quarters = nearest_whole(degrees * (1.0 / 90));
    Rotation rest = small_rotation((degrees - 90 * quarters) * RADIANS_PER_DEGREE);
    const double cycle[] = {rest.sine, rest.cosine, -rest.sine, -rest.cosine};
    uint64_t quarter = (uint64_t)(int64_t)quarters;
    return (Rotation){cycle[(quarter + 1) & 3], cycle[quarter & 3]};
}

// The angle of a vector comes from Newton's method on that sine, which converges cubically here.
// The first guess is within 19 degrees.
enum { ITERATIONS = 4 };

double vector_degrees(Vector vector) {
    Vector unit = vector_unit(vector, (Vector){1, 0});
    double degrees = unit.x < 0 ? 180 - 90 * unit.y : 90 * unit.y;
    for (int iteration = 0; iteration < ITERATIONS; iteration++) {
        degrees += rotation_undo(rotation_from_degrees(degrees), unit).y / RADIANS_PER_DEGREE;
    }
    return shorter_turn(degrees);
}
