// Keeps joints from adding energy, which the errors of stepping and the undoing of stretch would.
#pragma once

#include "core/dynamics/simulation_state.h"

// Slows each mechanism by the energy that its rows have given it in this epoch, if that is
// positive.
void joint_energy_take_back(Simulation *simulation);
