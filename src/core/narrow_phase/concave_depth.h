// Penetration depth of outlines: how far one shape's outline, the probe, gets inside the other
// shape's area. Whole edges are searched, since vertices alone would miss two crossed bars.
#pragma once

#include "core/narrow_phase/edge_tree.h"

typedef struct {
    const Outline *area;
    const Outline *probe;
    double probe_radius; // if positive, the probe is a capsule around a single edge
    Transform transform; // the probe's pose in the area's frame
    double slack;
    double accuracy;
    WorkBudget *budget;
} DepthQuery;

// If the probe has a point deeper than `deepest`, replaces it and returns true. The normal of
// `deepest` points from the area toward the probe, and its gap must be at most 0.
bool depth_deepen(const DepthQuery *query, Separation *deepest);
