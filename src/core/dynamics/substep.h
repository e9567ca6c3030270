// Advances the movers through a step, in substeps of equal length.
#pragma once

#include "core/dynamics/simulation_state.h"

void substeps_run(Simulation *simulation);
