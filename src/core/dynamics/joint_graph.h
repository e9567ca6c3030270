// Chooses the joints that the solver gets in an epoch, and the order in which it eliminates them.
#pragma once

#include "core/dynamics/simulation_state.h"

// Fills in `joint_rows`. The solver's bodies must have been packed. Returns false when memory runs
// out.
bool joint_graph_build(Simulation *simulation);
