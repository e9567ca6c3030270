// The area that an oval covers as it slides along a path.
#pragma once

#include "core/polygon/budget.h"
#include "core/polygon/lattice.h"
#include "core/shape/ellipse.h"

// Adds loops that wind at least once round that area, and round nothing else. No two consecutive
// points of the path are equal.
bool stroke_path(const Points *path, const Ellipse *oval, Contours *figure, Lattice *lattice,
                 BuildBudget *budget);
