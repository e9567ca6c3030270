// A contact manifold: the few points at which two shapes touch, or are about to.
#pragma once

#include "core/narrow_phase/torus.h"

enum { MOST_MANIFOLD_POINTS = 6 };

typedef struct {
    Vector point;  // midway between the surfaces, on A's own copy
    Vector normal; // from A toward B
    double gap;
    Vector shift; // to the copy of B that it is on
    // How fast a flowing surface closes the gap by its velocity, and by drift. The search leaves
    // them 0.
    double flow;
    double flow_drift;
} ManifoldPoint;

typedef struct {
    double reach; // points with a larger gap are left out
    double depth; // a vertex that is further than this behind an edge does not belong to that edge
    double scale; // the length of which the other tolerances are shares
} ManifoldLimits;

typedef struct {
    ManifoldLimits limits;
    int count;
    bool is_curved; // a point lies on a flattened curve
    int work;       // in units of about one edge test
    ManifoldPoint points[MOST_MANIFOLD_POINTS + 1];
} Manifold;

// Neither geometry may be empty. Shapes that overlap by more than the limits' depth may have no
// points, unless both are small polygons or both are discs.
void manifold_find(Manifold *manifold, const Placed *a, const Placed *b, const Torus *torus,
                   ManifoldLimits limits);

static inline bool manifold_clips(const Geometry *a, const Geometry *b) {
    return a->point_count > 2 && a->point_count <= SMALL_HULL && b->point_count > 2 &&
           b->point_count <= SMALL_HULL;
}

// What follows is shared by the files that find the points. They work in the frame of one shape,
// the reference, with normals that point out of it.
typedef struct {
    Manifold *manifold;
    Transform frame;
    bool is_b;
    Vector shift;
} ManifoldWriter;

void manifold_add(const ManifoldWriter *writer, Vector point, Vector normal, double gap);

// Adds the points of two small convex polygons.
void manifold_add_clipped(Manifold *manifold, const Placed *a, const Placed *b, Vector shift);

// Adds a point for each vertex of `other` that faces an edge of the reference shape.
void manifold_add_vertices(const ManifoldWriter *writer, const Geometry *reference,
                           const Placed *other);
