// The form in which solid contact sees a geometry: a few convex pieces, in the body's local frame.
// Curves and intricate outlines are simplified, so that the cost of a contact is bounded.
#pragma once

#include "core/base/simd.h"
#include "core/shape/mass.h"

enum { MOST_CORNERS = 24 };

// A disc, a capsule or a convex polygon: one point, two points or a loop, expanded by a radius.
typedef struct {
    const Vector *points;
    const Vector *normals; // These point out of the edge from each point to the next.
    int count;
    double radius;
    Vector center;
    double inner_radius; // A disc of this radius round the centre lies inside the piece.
    double outer_radius; // A disc of this radius contains it.
} Convex;

typedef struct {
    const Convex *items;
    int count;
} Pieces;

// One block holds this header, the pieces and their points.
typedef struct SolidShape {
    MassProperties mass;
    double scale;        // Tolerances are shares of this length. For a disc it is the radius.
    double outer_radius; // A disc of this radius round the centroid contains the shape.
    Vector core;         // This is the centre of the thickest piece.
    double core_radius;  // A disc of this radius round the core lies inside the shape,
    double core_reach;   // and one of this radius contains it.
    double hole_size;    // The diagonal of the largest hole, or 0.
    Pieces pieces;
    Pieces filled; // The same shape without its holes, for meeting what cannot fit in them.
    Convex hull;
    bool is_symmetric; // The second half of the hull's points mirrors the first through its centre.
    // These are MOST_CORNERS + 1 records of four floats, for SIMD: a point of the hull, measured
    // from its centre, and its normal. The first fills the places that are left over.
    const float *corners;
} SolidShape;

const SolidShape *solid_shape_build(const Geometry *geometry);

// Builds the shape at first use, and keeps it with the geometry, which must not be empty. Returns
// NULL when memory runs out.
static inline const SolidShape *solid_shape_of(const Geometry *geometry) {
    return geometry->solid_shape ? geometry->solid_shape : solid_shape_build(geometry);
}

// Whether its corners stand for a curve. A smaller error is only the rounding of a composite.
static inline bool geometry_is_faceted(const Geometry *geometry) {
    return geometry->error > 1e-7 * geometry->size;
}

// The pieces with which to meet something whose smallest separate part has this size.
static inline Pieces solid_shape_pieces(const SolidShape *shape, double smallest_part) {
    return smallest_part < shape->hole_size ? shape->pieces : shape->filled;
}

// The diagonal of the bounds of a geometry's smallest outer loop or polyline.
double geometry_smallest_part(const Geometry *geometry);
