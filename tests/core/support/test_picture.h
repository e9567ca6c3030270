// Pictures with shapes of known area, drawn as a camera would see them, with soft edges.
#pragma once

#include "core/base/vector.h"
#include "core/vision/picture.h"

// The picture is black. The caller frees its levels.
Picture picture_new(int width, int height);

// Paints every pixel whose centre is within `radius` of the segment. The edge is a linear ramp two
// pixels wide, so the level halfway to what was there before lies on the true outline.
void picture_stroke(Picture picture, Edge segment, double radius, float level);

void picture_disc(Picture picture, Vector center, double radius, float level);

// Paints whole pixels, up to but not including `right` and `bottom`.
void picture_box(Picture picture, int left, int top, int right, int bottom, float level);

// A standing figure with a head, a trunk, arms and legs. `swing`, from -1 to 1, moves the limbs.
void picture_person(Picture picture, Vector hips, double height, double swing);
