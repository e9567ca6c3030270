// How near the edges of two boundaries come, found by descending both trees. Areas and radii are
// not considered here.
#pragma once

#include "core/narrow_phase/edge_tree.h"

// Two boundaries in the transform of the first.
typedef struct {
    const Outline *a;
    const Outline *b;
    Transform transform; // B's
    double slack;
    WorkBudget *budget;
} Boundaries;

bool distance_is_within(const Boundaries *pair, double distance);

// The nearest approach. The search ends as soon as the edges are found to touch or cross, and the
// normal then means nothing.
Separation distance_nearest(const Boundaries *pair);

// For boundaries that touch at about `point`: where they do, with the normal of the touching edges,
// or else from centre to centre, or else zero. The way out of a capsule whose core B is
// crossed lies square to that core.
Separation distance_touching(const Boundaries *pair, Vector point, bool b_is_core);
