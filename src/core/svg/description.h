// Writes outlines as the tokens of a GEOMETRY, with the pose that puts it in its place.
#pragma once

#include "core/polygon/contours.h"
#include "core/shape/geometry.h"
#include "core/shape/stroke.h"
#include "core/svg/shapes.h"

// The functions replace the description, and return false when memory runs out. Its position is the
// middle of its bounds.
typedef struct {
    ARRAY(Token) tokens;
    Pose pose;
    size_t point_count; // For an ellipse, those that it gets when it is built.
} Description;

// Whether the map takes every circle to a circle.
bool affine_keeps_circles(Affine map);

// Whether the box, mapped and widened by `margin`, is within `tolerance` of a `box`, `circle` or
// `ellipse`. The margin is the reach of a round pen with this style, after the map.
bool is_primitive(RoundedBox box, Affine map, double margin, StrokeStyle style, double tolerance);
bool describe_primitive(Description *description, RoundedBox box, Affine map, double margin);

// Writes a `poly` or `loops`, and leaves out the contours of fewer than three points.
bool describe_fill(Description *description, const Contours *outline, bool is_even_odd);

// Writes an outline of one contour as a `line`. Its numbers are rounded to single precision, so
// that they pass through Pd unchanged.
bool describe_line(Description *description, const Contours *outline, double radius);
