// Stroking: the area that an elliptical pen covers as it moves along a polyline.
#pragma once

#include "core/polygon/budget.h"
#include "core/polygon/lattice.h"
#include "core/shape/ellipse.h"

// Adds loops that wind at least once round that area, and round nothing else. Consecutive points of
// the path must differ.
bool stroke_path(const Points *path, const Ellipse *ellipse, Contours *contours, Lattice *lattice,
                 BuildBudget *budget);
