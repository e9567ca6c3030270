// Plays the hits of a step in order of time.
#pragma once

#include "core/dynamics/simulation_state.h"

// Replaces a pair's predicted event.
void impact_loop_predict(Simulation *simulation, Pair *pair);

// Follows a change in the motion of these movers, which are linked by `next_in_work`, and predicts
// each of their pairs once.
void impact_loop_restart(Simulation *simulation, Mover *first);

// Plays every event up to this time.
void impact_loop_run(Simulation *simulation, double until);
