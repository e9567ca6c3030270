// Recognises the geometries that are convex as written, and computes their convex hulls.
#pragma once

#include "core/shape/ellipse.h"
#include "core/shape/grammar.h"

typedef struct {
    Form form; // This is FORM_OUTLINE when the geometry is not a hull.
    double radius;
    double error;
} Hull;

// Writes the hull's points, in the order that Geometry describes, as one contour into empty
// `contours`. Curves with no exact hull are flattened with `segments` points to a full circle.
// Returns false when memory runs out.
bool hull_build(const Token *tokens, int segments, Contours *contours, Hull *hull);

// Tests whether the geometry is one ellipse for which ellipse_write_hull gives the hull.
bool hull_read_ellipse(const Token *tokens, Ellipse *ellipse, Vector *center);

// Writes the corners of a box with these half sizes, in the order of a hull.
void hull_box_corners(Vector half, Vector corners[4]);

// Appends the mapped corners of a box, or the mapped points of any other leaf but `loops`.
// Returns false when memory runs out.
bool hull_leaf_points(const Part *part, Affine map, Points *points);
