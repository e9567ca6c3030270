// Checks by brute force the invariants that hold between the steps of a world's simulation.
#pragma once

#include "core/world/world.h"

// Returns NULL if they all hold, and otherwise a description of one that does not.
const char *simulation_fault(const World *world);
