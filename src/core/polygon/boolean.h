// From loops that overlap and cross to the true boundary of the area they wind round.
#pragma once

#include "core/polygon/budget.h"
#include "core/polygon/lattice.h"

// For `least_winding`: a point is inside when its winding number is anything but zero.
enum { ANY_WINDING = 0 };

// Replaces the figure by the boundary of the points that its loops wind round at least
// `least_winding` times, followed by what its strings have outside that area.
bool boolean_resolve(Contours *figure, int32_t least_winding, Lattice *lattice,
                     BuildBudget *budget);
