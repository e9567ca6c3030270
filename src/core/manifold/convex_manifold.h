// The manifold of one convex piece against a convex piece, an edge or an arc. Everything is in one
// frame, and the results have neither a shift nor a flow.
#pragma once

#include "core/manifold/manifold.h"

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

// B is the side of the edge to which `normal` points.
bool edge_manifold(const Convex *a, Edge edge, Vector normal, const ConvexQuery *query,
                   Manifold *manifold);

// A is a disc, and B is the arc through the ends of `chord` and `middle`, with its area on the
// left.
bool arc_manifold(const Convex *a, Edge chord, Vector middle, const ConvexQuery *query,
                  Manifold *manifold);
