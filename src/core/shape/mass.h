// The mass properties of a geometry of uniform density, in the body's local frame.
#pragma once

#include "core/shape/geometry.h"

double geometry_area(const Geometry *geometry);

// Returns the centroid of the area. A geometry with no area uses its polylines instead, and one
// with no length either uses its points.
Vector geometry_centroid(const Geometry *geometry);

typedef struct {
    double
        mass; // This is the area, but a string weighs a little too, so that contacts can move it.
    double gyration; // The moment of inertia about the centroid, divided by the mass.
    Vector centroid;
} MassProperties;

// The geometry must not be empty.
MassProperties geometry_mass(const Geometry *geometry);
