// Any two shapes by their boundaries: the general method, for pairs that have no quicker one.
#pragma once

#include "core/pair/approach.h"

bool concave_within(const PairQuery *query, double distance);

// A has no radius.
Approach concave_measure(const PairQuery *query);

// For shapes with no radius: the contact if it is deeper than `gap`, which is negative, and else
// only that gap.
Approach concave_measure_below(const PairQuery *query, double gap);
