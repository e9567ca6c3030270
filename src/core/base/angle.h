// The angle of a vector. Unlike atan2, it gives the same bits on every platform.
#pragma once

#include "core/base/vector.h"

// Returns the angle from +x toward +y, from -180 to 180 degrees. That of a zero vector is 0.
double vector_degrees(Vector vector);
