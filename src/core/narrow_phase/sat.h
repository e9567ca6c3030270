// Two hulls, by separating axes. The face along whose normal they lie furthest apart gives the
// depth when they overlap, and holds one of the nearest points when they do not.
#pragma once

#include "core/narrow_phase/pair_query.h"

// For hulls of two points or more.
bool hulls_within(const PairQuery *query, double distance);
Separation hulls_measure(const PairQuery *query);
