// Finds the points of a geometry's `poly`, `line` and `loops` parts, at any depth, and builds new
// geometries with points moved, added or removed. Points are in the body's frame. Those that
// coincide count as one, so that a fill and its stroke stay together.
#pragma once

#include "core/shape/geometry.h"

// A run of DENSE_RUN edges, each shorter than DENSE_EDGE radii of a handle, counts as a curve.
enum { DENSE_EDGE = 2, DENSE_RUN = 6 };

// The three positions are indices into the geometry's tokens.
typedef struct {
    Contour run;
    Affine map;         // This takes the written points to the body's frame.
    size_t count_at;    // The position of N.
    size_t points_at;   // The position of the first coordinate.
    size_t loops_at;    // The position of the K of `loops`, or 0.
    bool repeats_first; // It is a closed `line`, whose last point is written but not listed.
} EditPath;

typedef struct {
    Vector shift;
    bool is_removed;
    bool splits_edge; // The middle of the edge that starts here becomes a point.
} PointChange;

// A zeroed one is empty.
typedef struct {
    const Geometry *geometry; // It is borrowed.
    ARRAY(EditPath) list;
    Points points;
    double weld; // Points this close coincide.
    ARRAY(PointChange) changes;
    ARRAY(Token) tokens;
} EditPaths;

bool paths_read(EditPaths *paths, const Geometry *geometry, Problem *problem);
void paths_free(EditPaths *paths);

static inline bool paths_coincide(const EditPaths *paths, Vector a, Vector b) {
    return vector_square(vector_subtract(a, b)) <= paths->weld * paths->weld;
}

static inline uint32_t path_edge_count(const EditPath *path) {
    return path->run.is_loop ? path->run.count : path->run.count - 1;
}

// Returns the edge that starts at a point of the path, counted from the path's first.
static inline Edge path_edge(const EditPaths *paths, const EditPath *path, uint32_t index) {
    const Vector *points = paths->points.items + path->run.first;
    return (Edge){points[index], points[(index + 1) % path->run.count]};
}

bool paths_have_point(const EditPaths *paths, Vector point);

// Each of these returns a new geometry, or NULL on a problem.

// Where handles of this radius would overlap, the point takes its neighbours along (soft
// selection).
Geometry *paths_move_point(EditPaths *paths, Vector point, Vector shift, double radius,
                           Problem *problem);

Geometry *paths_split_edge(EditPaths *paths, Edge edge, Problem *problem);

// A path keeps enough points to be one, but a triangle that is one of several `loops` goes whole.
Geometry *paths_remove_point(EditPaths *paths, Vector point, Problem *problem);
