// Bounds what the solver can do to a crowd whose contacts contradict each other.
#pragma once

#include "core/dynamics/simulation_state.h"

// Call this after the substeps, and before their results are read. Bodies that have gained energy
// from nowhere are slowed down. If one has become very fast, the warm starts are dropped too.
void divergence_limit(Simulation *simulation);
