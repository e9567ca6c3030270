// A shortcut for polygon booleans, for loops that stay clear of themselves and of each other.
#pragma once

#include "core/polygon/lattice.h"

// Does what boolean_resolve does, with the same result, and sets `is_resolved`. It changes nothing
// if edges cross or nearly touch, if there is a polyline, or if it would take too long. Returns
// false when memory runs out.
bool simple_loops_resolve(Contours *contours, int32_t least_winding, Lattice *lattice,
                          bool *is_resolved);
