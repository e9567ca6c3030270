// Pulls the bodies that hands hold toward their targets, between the passes of the contact solver.
#pragma once

#include "core/dynamics/simulation_state.h"

// The solver's bodies must have been packed. Returns false when memory runs out.
bool hands_prepare(Simulation *simulation);

// Call this at the start of each substep.
void hands_pull(Simulation *simulation);
