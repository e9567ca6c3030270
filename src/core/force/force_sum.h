// Sums one force over all pairs of a source and a target, in bounded time.
#pragma once

#include "core/force/force_rules.h"

// Adds to the `sum` of each of the listed targets, and may reorder their circles. Returns false
// when memory runs out.
bool force_sum_add(ForceRules *forces, const Force *force, const Torus *torus, const Space *space);
