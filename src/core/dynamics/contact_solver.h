// The solver for lasting contacts. It only sets velocities and drifts, and flight moves the bodies.
#pragma once

#include "core/dynamics/simulation_state.h"

// Chooses the points that will bounce, which the solver then leaves to the impact loop.
void solver_mark_bounces(const Simulation *simulation, Constraint *constraint);

// Starts a substep, once the bodies have been given gravity.
void solver_solve(Simulation *simulation);

// Ends a substep, once the points have been found anew. It takes back the speed that only served to
// push overlapping bodies apart.
void solver_relax(Simulation *simulation);
