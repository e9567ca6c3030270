// The image of contours under a singular map, which flattens the plane to a line or a point.
#pragma once

#include "core/polygon/contours.h"

// Tests whether the map flattens these bounds to about the weld distance or less.
bool projection_is_flat(Affine map, Bounds bounds);

// Adds the image of `source` as disjoint segments and points. Returns false when memory runs out.
bool projection_add(Contours *contours, const Contours *source, Affine map);
