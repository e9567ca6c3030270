// Moves a body that is deep inside a wall to the nearest free place, and adds no speed.
#pragma once

#include "core/dynamics/simulation_state.h"

// Does so for the bodies that may be buried, at the end of a step. Those for which the budget does
// not suffice stay marked.
void depenetrate_all(Simulation *simulation);
