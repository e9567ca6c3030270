// Moves the bodies that are not crowded from hit to hit, in order of time and in double precision.
#pragma once

#include "core/dynamics/simulation_state.h"

// Plays the hits of the epoch. Each body is left at its last one.
void flight_play_hits(Simulation *simulation);
