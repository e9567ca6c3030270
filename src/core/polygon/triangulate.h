// Cutting an area, holes and all, into triangles between its own corners.
#pragma once

#include "core/polygon/budget.h"
#include "core/polygon/contours.h"

// Appends three corners for each triangle, turning left. The figure's loops must be a true
// boundary, as boolean_resolve makes; its strings are ignored.
bool triangulate(const Contours *figure, Points *triangles, BuildBudget *budget);
