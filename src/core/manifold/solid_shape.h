// What the dynamics need to know about a geometry, in the body's local frame.
#pragma once

#include "core/shape/geometry.h"

typedef struct {
    double mass;    // the area, but never quite 0
    double inertia; // about the centroid
    Vector centroid;
    double thickness; // twice the area over the perimeter: the width of a strip, or a disc's radius
    // A disc that lies within the shape. A wall holds by never letting this disc's centre cross it.
    Vector core;
    double core_radius;
} SolidShape;

SolidShape solid_shape_of(const Geometry *geometry);

// The length of which the contact tolerances are shares. It is the size, or less for a long, thin
// shape.
static inline double solid_shape_scale(const Geometry *geometry) {
    Vector extent = bounds_extent(geometry->bounds);
    return clamp(3 * lesser(extent.x, extent.y), geometry->size / 4, geometry->size);
}
