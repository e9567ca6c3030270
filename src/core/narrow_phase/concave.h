// The general method for any two shapes, which works on their outlines. It serves the pairs that
// have no faster method.
#pragma once

#include "core/narrow_phase/pair_query.h"

bool concave_within(const PairQuery *query, double distance);

// A must have no radius.
Separation concave_measure(const PairQuery *query);

// Returns the contact if it is deeper than `gap`, and otherwise only that gap. The gap must be
// negative, and neither shape may have a radius.
Separation concave_measure_below(const PairQuery *query, double gap);
