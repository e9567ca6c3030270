// The last safeguard of a lasting contact, which makes a wall hold. The solver can be outrun, so
// after each substep a body that has been pushed too far is put back.
#pragma once

#include "core/dynamics/simulation_state.h"

// Notes the present poses of a lasting pair as ones at which neither has crossed the other.
void wall_guard_start(Simulation *simulation, Constraint *constraint);

// Puts back each body that has crossed a wall, or a container that it is in, since then.
void wall_guard_check(Simulation *simulation);

// Does the same for one body, which must have been advanced to the present.
void wall_guard_check_body(Simulation *simulation, Mover *body);
