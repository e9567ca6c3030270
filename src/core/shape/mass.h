// The mass properties of a geometry of uniform density, in the body's local frame.
#pragma once

#include "core/shape/geometry.h"

double geometry_area(const Geometry *geometry);

// Returns the centroid of the area. A geometry with no area uses its polylines instead, and one
// with no length either uses its points.
Vector geometry_centroid(const Geometry *geometry);
