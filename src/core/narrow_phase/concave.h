// Any two shapes by their boundaries: the general method, for pairs that have no quicker one.
#pragma once

#include "core/narrow_phase/pair_query.h"

bool concave_within(const PairQuery *query, double distance);

// A has no radius.
Separation concave_measure(const PairQuery *query);

// For shapes with no radius: the contact if it is deeper than `gap`, which is negative, and else
// only that gap.
Separation concave_measure_below(const PairQuery *query, double gap);
