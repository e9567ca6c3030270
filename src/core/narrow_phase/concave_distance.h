// The distance between the edges of two outlines. Areas and radii are not considered here.
#pragma once

#include "core/narrow_phase/edge_tree.h"

// Two outlines in the frame of the first.
typedef struct {
    const Outline *a;
    const Outline *b;
    Transform transform; // B's pose in A's frame
    double slack;
    WorkBudget *budget;
} OutlinePair;

bool distance_is_within(const OutlinePair *pair, double distance);

// Finds the closest points. The search ends as soon as two edges touch or cross, and the normal is
// then meaningless.
Separation distance_nearest(const OutlinePair *pair);

// Finds the contact of outlines that are known to touch near `point`. The normal is that of the
// touching edges or, failing that, the direction between the centres, or else zero. If B is the
// core of a capsule and A crosses it, the normal is perpendicular to that core.
Separation distance_touching(const OutlinePair *pair, Vector point, bool b_is_core);
