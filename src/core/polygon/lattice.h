// Whole-number coordinates over a window of the plane, on which every test of sides is exact.
#pragma once

#include "core/polygon/contours.h"

// From 0 to 2^30, so that a cross product fits 64 bits.
typedef struct {
    int32_t x;
    int32_t y;
} LatticePoint;

// The step is a power of two, so whole numbers and their halves stay exactly what they were.
typedef struct {
    Bounds window;
    double step;
    double weld;     // in steps
    double rounding; // the furthest that any point has been moved along an axis, in steps
} Lattice;

// A lattice whose window lies a little way outside the bounds, and that welds at a share of their
// size.
Lattice lattice_over(Bounds bounds, double weld_share);

LatticePoint lattice_snap(Lattice *lattice, Vector point);

// The same for a point that is already measured in steps.
LatticePoint lattice_round(Lattice *lattice, Vector steps);

// Cuts off what lies outside the window, leaving the winding number of each point inside as it
// was. False when memory runs out.
bool lattice_clip(const Lattice *lattice, Points *loop);

static inline Vector lattice_vector(LatticePoint spot) {
    return (Vector){spot.x, spot.y};
}

static inline Vector lattice_point(const Lattice *lattice, LatticePoint spot) {
    return vector_add_scaled(lattice->window.low, lattice_vector(spot), lattice->step);
}

// Positive when `spot` is left of the line from `from` to `to`.
static inline int64_t lattice_side(LatticePoint from, LatticePoint to, LatticePoint spot) {
    return (int64_t)(to.x - from.x) * (spot.y - from.y) -
           (int64_t)(to.y - from.y) * (spot.x - from.x);
}

// The dot product of the ways from `corner` to `a` and to `b`.
static inline int64_t lattice_dot(LatticePoint corner, LatticePoint a, LatticePoint b) {
    return (int64_t)(a.x - corner.x) * (b.x - corner.x) +
           (int64_t)(a.y - corner.y) * (b.y - corner.y);
}

// Orders spots by x, then y.
static inline uint64_t lattice_rank(LatticePoint spot) {
    return (uint64_t)spot.x << 32 | (uint64_t)spot.y;
}
