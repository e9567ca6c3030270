// Sleep. An island is a set of movable bodies that touch each other. It falls asleep and wakes as a
// whole, and while it sleeps it costs nothing and its contacts stay open.
#pragma once

#include "core/dynamics/simulation_state.h"

// Marks dirty, and so wakes, every sleeping body that touches a dirty one, directly or not.
void islands_spread_waking(Simulation *simulation);

// Updates how long each awake body has rested, and sets `is_asleep` in the movers of each island
// that has rested long enough. It first brings the movers to the end of the step.
void islands_find_sleepers(Simulation *simulation);
