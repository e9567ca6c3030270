// Checks of what the headers in core/shape promise, by brute force. Each returns NULL when all is
// well, and otherwise names the broken promise.
#pragma once

#include "core/shape/tessellate.h"

const char *geometry_fault(const Geometry *geometry);

// For a drawing that was built with triangles.
const char *drawing_fault(const Tessellation *drawing);

// Measures of a drawing.
double drawn_area(const Tessellation *drawing);
double drawn_length(const Tessellation *drawing, bool of_loops);
