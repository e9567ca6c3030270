// An iterative solver cannot make a light body hold up a far heavier one. So a body that is
// squeezed between a heavy one and a wall is given more inertia, but no more weight, for one epoch.
#pragma once

#include "core/dynamics/simulation_state.h"

// Changes the solver's bodies. Returns false when memory runs out.
bool scale_masses(Simulation *simulation);

// The added inertia is borrowed from the heavy body, which gets back the momentum that it took up.
// Call this after the last substep.
void return_momentum(Simulation *simulation);

// Scales the same bodies again, after their masses have been packed anew.
void raise_masses(Simulation *simulation);
