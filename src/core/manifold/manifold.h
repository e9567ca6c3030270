// Contact manifolds: the few places at which two solid bodies touch, or may touch while one of them
// travels a given way. Nothing here allocates.
#pragma once

#include "core/base/work_budget.h"
#include "core/manifold/convex_manifold.h"
#include "core/narrow_phase/torus.h"

// An overlap of more than this share of a piece's inner radius is deep.
#define DEEP 0.3

enum { MOST_MANIFOLDS = 4 };

typedef struct {
    int count;
    bool is_deep; // The overlap is too deep for the solver to undo.
    Manifold items[MOST_MANIFOLDS + 1];
} Manifolds;

// One of the two bodies.
typedef struct {
    const Geometry *geometry;
    const SolidShape *shape; // This is NULL for a body that is met by the edges of its outline.
    Transform transform;
    double smallest_part; // This is needed only if the other body has holes.
    // If the surface morphs, each edge is displaced by `phase` times its move.
    const Edge *moves;
    double phase;
    double longest_move;
} Collider;

typedef struct {
    Collider a; // This is the smaller body, and always has a shape.
    Collider b;
    const Torus *torus;
    Vector travel;     // A moves this far relative to B.
    double flow_share; // A morphing B makes this share of its moves meanwhile.
    double margin;     // A place is listed if it comes this near.
    double scale;      // Tolerances are shares of this length.
    double skin;       // Bodies with no thickness keep this far apart, so that each has a side.
    bool stops_if_deep;
    WorkBudget *budget;
} ManifoldQuery;

void manifolds_find(const ManifoldQuery *query, Manifolds *found);

// Finds the one manifold that parts the convex hulls. Both bodies must have shapes.
void manifolds_find_of_hulls(const ManifoldQuery *query, Manifolds *found);

// Returns NULL if there is none.
static inline const Manifold *manifolds_nearest(const Manifolds *found) {
    const Manifold *nearest = NULL;
    for (const Manifold *each = found->items; each < found->items + found->count; each++) {
        nearest = !nearest || manifold_gap(each) < manifold_gap(nearest) ? each : nearest;
    }
    return nearest;
}
