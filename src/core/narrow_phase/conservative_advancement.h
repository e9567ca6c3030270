// Conservative advancement (Mirtich, 1996): finds when two separated shapes on the plane first
// touch, by time steps that cannot overshoot.
#pragma once

#include "core/narrow_phase/pair_query.h"
#include "core/narrow_phase/path.h"

// The state of one search, shared by all periodic copies and time intervals. Times are fractions of
// the path.
typedef struct {
    double distance;
    double tolerance;
    double from; // the start of this interval; there is no impact before it
    double until;
    double impact;    // the earliest impact found so far, or infinity
    double abandoned; // the earliest time skipped for lack of budget, or infinity
    WorkBudget budget;
} ImpactSearch;

// Lowers `impact` if the shapes touch earlier than that within the current interval.
void advance_pair(ImpactSearch *search, const Path *a, const Path *b);
