// The manifold of one convex piece against a convex piece, an edge or an arc. Everything is in one
// frame, and the results have neither a shift nor a flow.
#pragma once

#include "core/manifold/solid_shape.h"

// Bodies at rest may overlap by this share of their scale.
#define SLOP 0.02

// One or two points of one body, the incident one, against one face of the other, the reference.
// Vectors are in the frame of the query.
typedef struct {
    Vector normal;     // It points from the reference body toward the incident one.
    Vector anchors[2]; // These are the centres of the incident body's surface, if that is round.
    double gaps[2];
    double radius; // The incident surface is this far from the anchors.
    // The face lies `height` behind the first anchor along `face_normal`, and runs from `low` to
    // `high` along the left of that. With this the solver follows the contact round a corner or a
    // curve. A face of no length is the centre of a circle, which is concave if it lies in front.
    Vector face_normal;
    double height;
    double low;
    double high;
    double distance; // This is from the face to the first anchor, and negative if it is concave.
    Vector shift;    // This leads to the copy of B that is touched, on a torus.
    Vector flow;     // A morphing surface moves this far during the whole step.
    int count;
    bool a_is_reference;
} Manifold;

typedef struct {
    Vector travel; // A moves this far relative to B.
    double margin; // There is no manifold unless they come this near.
    double slop;   // An overlap of this depth is ordinary for bodies at rest.
    double skin;   // The surfaces touch at this distance.
} ConvexQuery;

// Measures a disc against a circle round `center`, which is concave if its radius is negative.
void circle_manifold(const Convex *disc, Vector center, double radius, Manifold *manifold);

// Each returns whether it has written a manifold.
bool convex_manifold(const Convex *a, const Convex *b, const ConvexQuery *query,
                     Manifold *manifold);

// B is the side of the edge to which `normal` points. Without `has_corner`, neither of its ends can
// touch a face of A.
bool edge_manifold(const Convex *a, Edge edge, Vector normal, bool has_corner,
                   const ConvexQuery *query, Manifold *manifold);

// A is a disc, and B is the arc through the ends of `chord` and `middle`, with its area on the
// left. An end at which the outline goes on bending toward A is no corner, and cannot be touched.
bool arc_manifold(const Convex *a, Edge chord, Vector middle, const bool has_corners[2],
                  const ConvexQuery *query, Manifold *manifold);

// A is a polygon inside a concave arc, which only its corners can touch. Writes the manifolds of
// the two that are nearest, of those that pass the arc, and returns how many it has written.
int corner_manifolds(const Convex *a, Edge chord, Vector middle, const ConvexQuery *query,
                     Manifold manifolds[2]);

// Makes the face of a manifold with one point reach at least from `low` to `high`.
void manifold_lengthen(Manifold *manifold, double low, double high);

static inline double manifold_gap(const Manifold *manifold) {
    return manifold->count == 2 ? lesser(manifold->gaps[0], manifold->gaps[1]) : manifold->gaps[0];
}

// The point that is midway between the surfaces.
static inline Vector manifold_point(const Manifold *manifold, int index) {
    return vector_add_scaled(manifold->anchors[index], manifold->normal,
                             -(manifold->radius + manifold->gaps[index] / 2));
}

// The unit normal from A toward B.
static inline Vector manifold_direction(const Manifold *manifold) {
    return manifold->a_is_reference ? manifold->normal : vector_negate(manifold->normal);
}

// The curvature of the path on which the first anchor would keep its gap. It is positive round a
// corner or a convex curve.
static inline double manifold_curvature(const Manifold *manifold) {
    bool is_flat = manifold->low < manifold->high && manifold->low <= 0 && manifold->high >= 0;
    return is_flat || manifold->distance == 0 ? 0 : 1 / manifold->distance;
}
