// A geometry as loops and triangles to draw, in the body's own frame.
#pragma once

#include "core/base/array.h"
#include "core/shape/geometry.h"

// Consecutive points. A loop does not repeat its first point; a string of one point is a dot.
typedef struct {
    uint32_t first;
    uint32_t count;
    bool is_loop;
} Stroke;

// A zeroed one is empty, and one that is built again reuses its memory.
typedef struct {
    ARRAY(Vector) points;
    ARRAY(Stroke) strokes;   // outer loops have positive area, holes negative
    ARRAY(Vector) triangles; // three corners each, of positive area, covering the loops' area
} Drawing;

// `segments` is the number of points in a full circle. On a problem the drawing is left empty.
bool drawing_build(Drawing *drawing, const Geometry *geometry, int segments, bool with_triangles,
                   Problem *problem);

void drawing_free(Drawing *drawing);
