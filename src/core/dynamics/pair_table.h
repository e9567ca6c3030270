// Builds each epoch's table of solid pairs from the last one's.
#pragma once

#include "core/dynamics/simulation_state.h"

// Merges the sorted near pairs with the last table. Each pair gets its manifolds, and
// the impulses that it had.
void table_merge(Simulation *simulation);

// Spreads crowding through the pairs. Those that the solver will not get are left in
// `listed_pairs`.
void table_classify(Simulation *simulation);
