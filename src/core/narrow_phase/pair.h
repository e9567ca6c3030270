// How two shapes stand to each other, on the plane or across the seams of a torus. Nothing in
// src/core/pair allocates, and all of it does bounded work.
#pragma once

#include "core/narrow_phase/torus.h"

// The gap to an empty geometry.
#define EMPTY_GAP 1e9

typedef struct {
    Vector point;  // midway between the nearest or deepest points, wrapped into the area
    Vector normal; // of length 1, from A toward B
    double gap;    // the distance, or minus the depth
    // From each body's position to the point, on the copies that met: the levers for spin.
    Vector arm_a;
    Vector arm_b;
    bool approximate; // the work budget ran out, and this is the best that was found
} ContactPoint;

// The largest gap that still counts as touching.
double pair_tolerance(Placed a, Placed b);

// Whether the gap is at most `distance` or the tolerance. Much quicker than measuring a depth.
bool pair_within(Placed a, Placed b, const Torus *torus, double distance);

// The deepest contact or, when apart, the nearest approach.
ContactPoint pair_measure(Placed a, Placed b, const Torus *torus);
