// Ellipses as mapped circles, and their flattening into points that lie on the true curve.
#pragma once

#include "core/polygon/contours.h"

// With this many points in a full circle, the flattening error is 3e-6 of the circle's size.
enum { FINE_SEGMENTS = 768 };

// An ellipse centred on the origin. Equal ellipses have equal `axes`, however they were written, so
// they flatten to the same points and cancel exactly in a `cut`.
typedef struct {
    Affine axes; // The symmetric map that takes the unit circle to the ellipse.
    double major_radius;
    double minor_radius;
    int segments;
} Ellipse;

// Returns the image of the unit circle under `axes`.
Ellipse ellipse_from_axes(Affine axes, int segments);

// Returns how far the true curve may lie outside the flattened one.
double ellipse_error(const Ellipse *ellipse);

// Returns the direction of the major axis of an ellipse that has almost no width.
Vector ellipse_flat_direction(const Ellipse *ellipse);

// Returns the point of the unit circle that `axes` maps to the ellipse's support point, which is
// the point furthest along `outward`.
Vector ellipse_support_direction(const Ellipse *ellipse, Vector outward);

// Writes an ellipse of FINE_SEGMENTS, starting at its lowest y (then lowest x).
void ellipse_write_hull(const Ellipse *ellipse, Vector center, Vector points[FINE_SEGMENTS]);

// These add points to the current contour, and return false when memory runs out. An arc turns left
// between two points of the unit circle, and covers at most half of the ellipse.
bool ellipse_add_whole(const Ellipse *ellipse, Vector center, Contours *contours);
bool ellipse_add_capsule(const Ellipse *ellipse, Vector from, Vector to, Contours *contours);
bool ellipse_add_unit_arc(const Ellipse *ellipse, Vector center, Vector start, Vector end,
                          Contours *contours);
