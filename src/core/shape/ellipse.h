// A circle under a map, and its flattening into points that lie on the true curve.
#pragma once

#include "core/polygon/contours.h"

// The points in a full circle that put its error at 3e-6 of its size.
enum { FINE_SEGMENTS = 768 };

// An ellipse about the origin. Equal ellipses have equal `axes`, however they were written, so
// they flatten alike and cancel exactly.
typedef struct {
    Affine axes; // takes the unit circle to it; symmetric
    double longest;
    double shortest;
    int segments;
} Ellipse;

// The image of the unit circle under `axes`.
Ellipse ellipse_from_axes(Affine axes, int segments);

// How far the true curve may lie outside the flattened one.
double ellipse_error(const Ellipse *oval);

// The line along which an oval with next to no width lies.
Vector ellipse_flat_direction(const Ellipse *oval);

// The direction on the unit circle that `axes` takes to the point furthest along `outward`.
Vector ellipse_facing(const Ellipse *oval, Vector outward);

// These add points to the figure's open stroke, and are false when memory runs out. An arc runs
// left from the point furthest along `from` to that furthest along `to`, at most half way round.
bool ellipse_add_whole(const Ellipse *oval, Vector center, Contours *figure);
bool ellipse_add_capsule(const Ellipse *oval, Vector from, Vector to, Contours *figure);
bool ellipse_add_arc(const Ellipse *oval, Vector center, Vector from, Vector to, Contours *figure);
