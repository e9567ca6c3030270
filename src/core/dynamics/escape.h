// Frees a body that is buried in another, too deep for a manifold to show the way out.
#pragma once

#include "core/dynamics/simulation_state.h"

// Whether the core of the pair's smaller body lies inside the larger one.
bool escape_is_swallowed(Simulation *simulation, const Pair *pair, double time);

// If the pair is buried, begins its contact, moves a body clear with no change of speed, and
// returns true. The constraint's points must be those of the present time.
bool escape_if_buried(Simulation *simulation, Constraint *constraint);
