// Bounds what the solver can do to a crowd whose contacts contradict each other.
#pragma once

#include "core/dynamics/simulation_state.h"

// Call this after the substeps, and before their results are read. A body that has become far
// faster than anything that could have driven it is slowed down, and the warm starts are dropped.
void divergence_limit(Simulation *simulation);
