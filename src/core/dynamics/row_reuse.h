// A crowd that hardly moves keeps its pairs, its manifolds and the solver's rows from one epoch to
// the next, as a Verlet list keeps its neighbours. The solver measures every gap from how far the
// bodies have moved since its rows were made, so they stay right until a pair could be missing.
#pragma once

#include "core/dynamics/simulation_state.h"

// Notes that the solver's rows have just been made.
void reuse_start(Simulation *simulation);

// Whether the coming epoch can do without a search.
bool reuse_is_possible(const Simulation *simulation);

// Stands in for the search. It fails if memory runs out.
bool reuse_pairs(Simulation *simulation);
