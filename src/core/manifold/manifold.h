// Contact manifolds: the few places at which two solid bodies touch, or may touch while one of them
// travels a given way. Nothing here allocates.
#pragma once

#include "core/base/work_budget.h"
#include "core/manifold/solid_shape.h"
#include "core/narrow_phase/torus.h"

enum { MOST_MANIFOLDS = 4 };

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

static inline double manifold_gap(const Manifold *manifold) {
    return manifold->count == 2 ? lesser(manifold->gaps[0], manifold->gaps[1]) : manifold->gaps[0];
}

// Returns NULL if there is none.
static inline const Manifold *manifolds_nearest(const Manifolds *found) {
    const Manifold *nearest = NULL;
    for (const Manifold *each = found->items; each < found->items + found->count; each++) {
        nearest = !nearest || manifold_gap(each) < manifold_gap(nearest) ? each : nearest;
    }
    return nearest;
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
