// An integer lattice over a window of the plane. Orientation tests on lattice points are exact.
#pragma once

#include "core/polygon/contours.h"

// Coordinates run from 0 to 2^30, so that a cross product fits in 64 bits.
typedef struct {
    int32_t x;
    int32_t y;
} LatticePoint;

// The step is a power of two, so that snapping does not move whole numbers or halves.
typedef struct {
    Bounds window;
    double step;
    double weld;     // Points closer than this many steps are merged.
    double rounding; // The furthest that snapping has moved a point along an axis, in steps.
} Lattice;

// Contours on a lattice. Each is followed by one more point, which is the first again for a loop
// and the last again for a polyline. So every point of a contour starts an edge to the next point.
// The arrays share one allocation.
typedef struct {
    ARRAY(LatticePoint) points;
    ContourList list;
    bool *is_clear; // For each point, whether its edge is known to stay clear of all others.
} LatticePaths;

// Returns a lattice whose window is slightly larger than the bounds. Its weld distance is the given
// fraction of their diagonal.
Lattice lattice_over(Bounds bounds, double weld_fraction);

// Returns the lattice point nearest to one that is measured in steps, and records how far it moved.
LatticePoint lattice_round(Lattice *lattice, Vector steps);

// Clips the loops to the window, which preserves the winding number of every point inside, and
// snaps all points. A contour with no points is left out. Polylines must already lie in the window.
// No edge is marked as clear. Returns false when memory runs out. The caller frees the paths in any
// case.
bool lattice_snap_contours(Lattice *lattice, const Contours *contours, LatticePaths *paths);
void lattice_paths_free(LatticePaths *paths);

static inline bool lattice_holds(const Lattice *lattice, Bounds bounds) {
    Bounds window = lattice->window;
    return bounds.low.x >= window.low.x && bounds.low.y >= window.low.y &&
           bounds.high.x <= window.high.x && bounds.high.y <= window.high.y;
}

static inline Vector lattice_vector(LatticePoint point) {
    return (Vector){point.x, point.y};
}

static inline Vector lattice_point(const Lattice *lattice, LatticePoint point) {
    return vector_add_scaled(lattice->window.low, lattice_vector(point), lattice->step);
}

// The orientation test. It is positive when `point` is left of the line from `from` to `to`.
static inline int64_t lattice_side(LatticePoint from, LatticePoint to, LatticePoint point) {
    return (int64_t)(to.x - from.x) * (point.y - from.y) -
           (int64_t)(to.y - from.y) * (point.x - from.x);
}

// Returns the dot product of the vectors from `corner` to `a` and to `b`.
static inline int64_t lattice_dot(LatticePoint corner, LatticePoint a, LatticePoint b) {
    return (int64_t)(a.x - corner.x) * (b.x - corner.x) +
           (int64_t)(a.y - corner.y) * (b.y - corner.y);
}

// Returns a key that orders points by x, then by y.
static inline uint64_t lattice_sort_key(LatticePoint point) {
    return (uint64_t)point.x << 32 | (uint64_t)point.y;
}

static inline int64_t lattice_taxicab(LatticePoint a, LatticePoint b) {
    return (int64_t)abs(a.x - b.x) + abs(a.y - b.y);
}

// Whether `c` and `d` surely lie on opposite sides of the line through `a` and `b`, beyond the
// margin.
static inline bool lattice_straddles(LatticePoint a, LatticePoint b, LatticePoint c, LatticePoint d,
                                     int32_t margin) {
    int64_t reach = margin * lattice_taxicab(a, b);
    int64_t start = lattice_side(a, b, c);
    int64_t end = lattice_side(a, b, d);
    return ((start > reach) & (end < -reach)) | ((start < -reach) & (end > reach));
}

// Whether `c` and `d` surely lie on one side of the line through `a` and `b`, beyond the margin.
static inline bool lattice_is_aside(LatticePoint a, LatticePoint b, LatticePoint c, LatticePoint d,
                                    int32_t margin) {
    int64_t reach = margin * lattice_taxicab(a, b);
    int64_t start = lattice_side(a, b, c);
    int64_t end = lattice_side(a, b, d);
    return ((start > reach) & (end > reach)) | ((start < -reach) & (end < -reach));
}

// Tests whether the edges from `a` to `b` and from `c` to `d` come within the margin of each other.
// It errs toward yes.
static inline bool lattice_edges_may_meet(LatticePoint a, LatticePoint b, LatticePoint c,
                                          LatticePoint d, int32_t margin) {
    int separations = lattice_is_aside(a, b, c, d, margin) + lattice_is_aside(c, d, a, b, margin);
    return separations == 0;
}
