// The furthest that one shape's outline reaches inside another's area, by branch and bound along
// its edges. Its corners alone would miss two crossed bars.
#pragma once

#include "core/narrow_phase/edge_tree.h"

typedef struct {
    const Outline *area;
    const Outline *probe;
    double probe_radius; // a probe that has one is a single edge
    Transform transform; // the probe's, in that of the area
    double slack;
    double accuracy;
    WorkBudget *budget;
} DepthQuery;

// Replaces `deepest`, which runs from the area toward the probe, if the probe reaches deeper than
// it does. Its gap is at most 0.
bool depth_deepen(const DepthQuery *intrusion, Separation *deepest);
