// The separating axis test (SAT) for two convex hulls. The face of greatest separation gives the
// depth if they overlap, and holds one of the closest points if they do not.
#pragma once

#include "core/narrow_phase/pair_query.h"

// Both hulls must have at least two points.
bool sat_within(const PairQuery *query, double distance);
Separation sat_measure(const PairQuery *query);
