// Makes sure that walls hold, whatever the solver or the flight has done.
#pragma once

#include "core/dynamics/simulation_state.h"

// Puts a body back on its own side of any wall that it has crossed since its `start`.
void guard_body(Simulation *simulation, RigidBody *body);

// Whether the body has crossed a wall since its `start`.
bool guard_is_crossed(Simulation *simulation, RigidBody *body, bool of_walls_only);

// Adds the guarded pairs along a body's path to `guarded`: all, or those in which it does not give
// way.
void guard_list_pairs(Simulation *simulation, RigidBody *body, bool only_smaller);

// Puts right the pairs in `guarded`, and returns whether any had crossed.
bool guard_listed(Simulation *simulation);

// Keeps listed only the pairs of free bodies. No search would find these again, if a container and
// its contents have both left their proxies.
void guard_forget_walls(Simulation *simulation);

// depenetration.c

// Does so for the bodies that may be buried, at the end of a step. Those for which the budget does
// not suffice stay marked.
void depenetrate_all(Simulation *simulation);
