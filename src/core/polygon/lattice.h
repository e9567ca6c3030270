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

// Returns a lattice whose window is slightly larger than the bounds. Its weld distance is the given
// fraction of their diagonal.
Lattice lattice_over(Bounds bounds, double weld_fraction);

// Returns the nearest lattice point, and records how far the point moved.
LatticePoint lattice_snap(Lattice *lattice, Vector point);

// Snaps points that all lie in the window.
void lattice_snap_all(Lattice *lattice, const Vector *points, size_t count, LatticePoint *snapped);

// Does what lattice_snap does for a point that is already measured in steps.
LatticePoint lattice_round(Lattice *lattice, Vector steps);

// Clips a loop to the window, which preserves the winding number of every point inside. Returns
// false when memory runs out.
bool lattice_clip(const Lattice *lattice, Points *loop);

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
