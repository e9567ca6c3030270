// An iterative solver cannot hold a heavy body up on a much lighter one. A body that is squeezed is
// therefore given more mass for as long as that lasts. Momentum is then not kept exactly.
#pragma once

#include "core/dynamics/simulation_state.h"

// Sets each stepped mover's mass from the impulses of this substep.
void mass_scaling_update(Simulation *simulation);
