// Two hulls, by separating axes. The face along whose normal they lie furthest apart gives the
// depth when they overlap, and holds one of the nearest points when they do not.
#pragma once

#include "core/pair/proximity.h"

// The gaps between two boxes along the axes of the first, in whose frame the second is given.
static inline Vector boxes_gaps(Vector half, Vector other_half, Frame other) {
    return vector_subtract(vector_absolute(other.position),
                           vector_add(half, half_turned(other.rotation, other_half)));
}

// Minus the depth of boxes that overlap. Otherwise positive, and at most their distance.
static inline double boxes_separation(Vector half_a, Vector half_b, Frame frame) {
    Vector along_a = boxes_gaps(half_a, half_b, frame);
    Vector along_b = boxes_gaps(half_b, half_a, frame_inverse(frame));
    return greater(greater(along_a.x, along_a.y), greater(along_b.x, along_b.y));
}

Approach boxes_measure(const Meeting *meeting);

// For hulls of two points or more, in linear time.
bool hulls_within(const Meeting *meeting, double distance);
Approach hulls_measure(const Meeting *meeting);
