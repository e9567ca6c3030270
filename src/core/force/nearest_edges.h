// Measures from one shape to many points at once, several times as fast as one at a time.
#pragma once

#include "core/base/simd.h"
#include "core/force/point_tree.h"
#include "core/narrow_phase/torus.h"

// The points are measured in batches of this many, which is also the best size for a leaf.
enum { POINT_BATCH = 48 };

// The outward directions from a shape to some points, and their gaps, which are negative inside.
typedef struct {
    float x[POINT_BATCH];
    float y[POINT_BATCH];
    float gap[POINT_BATCH];
} Separations;

typedef struct {
    Floats segment; // its start, from the shape's centre, and its direction
    Floats side;    // its outward normal, the inverse of its squared length, and 1 if in a loop
    Floats corners; // the outward normals at its start and its end, if it is in a loop
} MeasuredEdge;

// This is scratch, and may start zeroed.
typedef struct {
    ARRAY(MeasuredEdge) edges;
    ARRAY(uint16_t) lists; // of candidate edges, one for each level of the tree
    ARRAY(Floats) offsets;
} NearestEdges;

typedef struct {
    Placed shape;
    const Torus *torus;
    double reach; // Points that are further than this from the shape may be left out.
    const PointTree *tree;
    const Circle *points;
    // Takes the separations of some points from the nearest copy of the shape.
    void (*on_batch)(void *context, const Circle *points, const Separations *separations,
                     size_t count);
    void *context;
} NearestEdgeQuery;

// The shape must not be too intricate, nor overlap its own copies.
bool nearest_edges_accepts(Placed shape, const Torus *torus);

// The points must lie within the torus. Returns false when memory runs out.
bool nearest_edges_measure(NearestEdges *scratch, const NearestEdgeQuery *query);

void nearest_edges_free(NearestEdges *scratch);
