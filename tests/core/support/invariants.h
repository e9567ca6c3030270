// Brute-force checks of the invariants that the headers in core/shape describe. Each returns NULL
// if they all hold, and otherwise a description of one that does not.
#pragma once

#include "core/shape/tessellate.h"

const char *geometry_fault(const Geometry *geometry);

// The tessellation must have been built with triangles.
const char *tessellation_fault(const Tessellation *tessellation);

// These return the signed area of the loops, and the length of the loops or of the polylines.
double tessellation_area(const Tessellation *tessellation);
double tessellation_length(const Tessellation *tessellation, bool of_loops);
