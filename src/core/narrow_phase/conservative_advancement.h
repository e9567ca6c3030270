// The first touch of two shapes on the plane that start apart. It is always a corner of one meeting
// an edge of the other, so each corner is advanced toward each edge that it may meet, by steps that
// cannot overshoot. Two hulls that turn alike, or not at all, are advanced whole.
#pragma once

#include "core/narrow_phase/pair_query.h"
#include "core/narrow_phase/path.h"

// One sweep, carried from each copy and stretch of time to the next. The times are fractions.
typedef struct {
    double distance;
    double tolerance;
    double from; // the way is known to be clear before this
    double until;
    double impact;    // the first found so far, or infinity
    double abandoned; // the first moment left unexamined for want of quota, or infinity
    WorkBudget budget;
} ImpactSearch;

// Lowers `impact` if these two touch earlier, within the present stretch.
void advance_pair(ImpactSearch *advance, const Path *a, const Path *b);
