// A geometry as loops and triangles to draw, in the body's own frame.
#pragma once

#include "core/polygon/contours.h"
#include "core/shape/geometry.h"

// A zeroed one is empty, and one that is built again reuses its memory.
typedef struct {
    Points points;
    ContourList strokes; // outer loops have positive area, holes negative
    Points triangles;    // three corners each, of positive area, covering the loops' area
} Tessellation;

enum { FEWEST_DRAWN_SEGMENTS = 3, MOST_DRAWN_SEGMENTS = 16384 };

// `segments` is the number of points in a full circle. On a problem the drawing is left empty.
bool tessellation_build(Tessellation *drawing, const Geometry *geometry, int segments,
                        bool with_triangles, Problem *problem);

void tessellation_free(Tessellation *drawing);
