// Moves the crowded bodies through one epoch with the contact solver.
#pragma once

#include "core/dynamics/simulation_state.h"

// Reports their hits, and leaves them at the end of the epoch.
void crowd_solve(Simulation *simulation, bool reuses_rows);
