// Sleep. An island is a set of movable bodies that touch each other. It falls asleep and wakes as a
// whole, and while it sleeps it costs nothing and its contacts stay open.
#pragma once

#include "core/dynamics/simulation_state.h"

// Marks dirty, and so wakes, every sleeping body that touches a dirty one, directly or not.
void islands_spread_waking(Simulation *simulation);

// Updates how long an awake body has rested, and returns whether that is long enough. The mover
// must be at the end of the step, and becomes an island of its own.
bool island_start(const Simulation *simulation, Mover *mover);

// Joins the islands, and sets `is_asleep` in those of these movers whose whole island has rested.
void islands_find_sleepers(const Simulation *simulation, Mover *const *rested, size_t count);
