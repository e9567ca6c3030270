// Packs the crowded bodies and their pairs for the contact solver.
#pragma once

#include "core/dynamics/simulation_state.h"

// Fills in `solver`, and each crowded pair's `rows`. Returns false when memory runs out.
bool solver_pack(Simulation *simulation);

// Returns a body's place among the solver's. A wall gets one when it is first asked for.
uint32_t solver_index(Simulation *simulation, RigidBody *body);

// Takes the bodies' velocities and forces anew, for another epoch with the same rows.
void solver_repack(Simulation *simulation);
