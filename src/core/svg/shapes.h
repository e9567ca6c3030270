// The outlines of SVG's shape elements, from `rect` to `path`.
#pragma once

#include "core/svg/document.h"
#include "core/svg/flatten.h"

// A `rect`, `circle` or `ellipse`, as a rectangle with elliptical corners.
typedef struct {
    Vector center;
    Vector half;
    Vector corner; // The radii, which are both 0 or both positive.
} RoundedBox;

// Returns false for any other element, and for one that has no area.
bool svg_rounded_box(const SvgElement *element, LengthBasis basis, RoundedBox *box);

void rounded_box_draw(RoundedBox box, Flattener *flattener);

// Draws the whole outline of any shape element, and ends its last subpath.
void svg_shape_draw(const SvgElement *element, LengthBasis basis, Flattener *flattener);
