// Builds each epoch's table of solid pairs from the last one's.
#pragma once

#include "core/dynamics/simulation_state.h"

// Merges the sorted keys of the near pairs with the last table. Each pair gets its manifolds, and
// the impulses that it had.
void table_merge(Simulation *simulation);

// Spreads crowding through the pairs, and marks the pairs that the solver will get.
void table_classify(Simulation *simulation);

// Continues with a copy of the table.
void table_copy(Simulation *simulation);
