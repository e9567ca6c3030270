// One event of the impact loop: a pair that was predicted to touch now.
#pragma once

#include "core/dynamics/simulation_state.h"

// Resolves the hit, together with any others of the same bodies at the same instant. It reports
// them, decides which contacts will last, and predicts the next events.
void hit_play(Simulation *simulation, Pair *pair);
