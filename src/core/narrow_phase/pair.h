// The entry point of the narrow phase: overlap, distance and depth of two shapes, on the plane or
// on a torus. Nothing in this folder allocates, and all of it does bounded work.
#pragma once

#include "core/narrow_phase/torus.h"

// The gap to an empty geometry.
#define EMPTY_GAP 1e9

typedef struct {
    Vector point;  // midway between the nearest or deepest points, wrapped into the area
    Vector normal; // of length 1, from A toward B
    double gap;    // the distance, or minus the depth
    // These lever arms run from each body's position to the point, on the copies that touch.
    Vector arm_a;
    Vector arm_b;
    bool approximate; // the work budget ran out, and this is the best that was found
} ContactPoint;

// Returns the largest gap that still counts as touching.
double pair_tolerance(Placed a, Placed b);

// Whether the gap is at most `distance` or the tolerance. This is much faster than pair_measure.
bool pair_within(Placed a, Placed b, const Torus *torus, double distance);

// Returns the deepest contact or, if the shapes are apart, their closest approach.
ContactPoint pair_measure(Placed a, Placed b, const Torus *torus);

// Moves the contact point of two overlapping shapes to a place that lies in both. The point that
// pair_measure finds is midway between the deepest points, which suits a solver but may lie outside
// a shape that is thin or deeply covered. Only contacts that are reported need this further work.
// `contact` is a measurement of these two shapes. Its point and arms change only if the shapes
// overlap and the point is not already in both.
void overlap_point_correct(Placed a, Placed b, const Torus *torus, ContactPoint *contact);
