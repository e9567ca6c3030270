// Finds an angle by Newton's method on the core's own sine, which converges cubically here.
#include "core/base/angle.h"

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
