// Keeps joints from adding energy, which the errors of stepping and the undoing of stretch would.
#pragma once

#include "core/dynamics/simulation_state.h"

// Slows each mechanism that its rows have given energy in this epoch, or that is jammed.
void joint_energy_take_back(Simulation *simulation);
