// Polygon booleans: finds the boundary of the area that overlapping and crossing loops enclose.
#pragma once

#include "core/polygon/budget.h"
#include "core/polygon/lattice.h"

// As `least_winding`, these select the nonzero and the even-odd fill rule.
enum { ANY_WINDING = 0, ODD_WINDING = -1 };

// Replaces the contours with the boundary of the area whose winding number is at least
// `least_winding`, and with the parts of the polylines that lie outside that area.
bool boolean_resolve(Contours *contours, int32_t least_winding, Lattice *lattice,
                     BuildBudget *budget);
