// An iterative solver cannot hold a heavy body up on a much lighter one. A body that is squeezed is
// therefore given more mass for as long as that lasts.
#pragma once

#include "core/dynamics/simulation_state.h"

// Passes on the momentum that added masses have taken up, so that the total is kept.
void mass_scaling_settle(Simulation *simulation);

// Settles, and then sets each stepped mover's mass from the impulses of this substep.
void mass_scaling_update(Simulation *simulation);
