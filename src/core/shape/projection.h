// What is left of a figure under a map that flattens the plane to a line or a point.
#pragma once

#include "core/polygon/contours.h"

// Whether the map leaves no more than a sliver of these bounds.
bool projection_is_flat(Affine map, Bounds bounds);

// Adds the image of `source` as strings and dots that do not overlap. False when memory runs out.
bool projection_add(Contours *figure, const Contours *source, Affine map);
