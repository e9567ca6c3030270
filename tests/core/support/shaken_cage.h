// A cage of beads that is shaken and turned hard, with walls down to strings.
#pragma once

#include <stdbool.h>

// Returns whether every bead stayed in. `choose` returns a number below its argument, and decides
// the beads, the walls, the step rate and every move.
bool shaken_cage_holds(int (*choose)(int count));
