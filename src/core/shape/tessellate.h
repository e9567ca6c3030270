// Tessellation turns a geometry into contours and triangles for drawing, in the body's local frame.
#pragma once

#include "core/polygon/contours.h"
#include "core/shape/geometry.h"

// A zeroed value is empty. Building into it again reuses its memory.
typedef struct {
    Points points;
    ContourList contours; // Outer loops have positive area, and holes negative.
    Points triangles;     // Three corners for each triangle, in the order of positive area.
} Tessellation;

enum { FEWEST_DRAWN_SEGMENTS = 3, MOST_DRAWN_SEGMENTS = 16384 };

// `segments` is the number of points in a full circle. On failure the tessellation is left empty.
bool tessellation_build(Tessellation *tessellation, const Geometry *geometry, int segments,
                        bool with_triangles, Problem *problem);

void tessellation_free(Tessellation *tessellation);
