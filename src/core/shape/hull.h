// Recognising the geometries that are convex as written, and making their points.
#pragma once

#include "core/shape/grammar.h"

typedef struct {
    Form form; // FORM_OUTLINE when the geometry is not a hull
    double radius;
    double error;
} Hull;

// Leaves the hull's points, as Geometry promises them, as the one stroke of an empty figure. Curves
// that have no exact hull get `segments` points to a circle. False when memory runs out.
bool hull_build(const Token *tokens, int segments, Contours *figure, Hull *hull);

// The corners of a box with these half sizes, in a hull's order.
void hull_box_corners(Vector half, Vector corners[4]);

// Fills an empty list with a box's corners, or another leaf's points, under the map. False when
// memory runs out.
bool hull_written_points(const Part *part, Affine map, Points *points);
