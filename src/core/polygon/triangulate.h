// Triangulates an area, which may have holes, without adding vertices.
#pragma once

#include "core/polygon/budget.h"
#include "core/polygon/contours.h"

// Appends three corners for each triangle, in the order that gives a positive area. The loops must
// be a resolved boundary, such as boolean_resolve makes. Polylines are ignored.
bool triangulate(const Contours *contours, Points *triangles, BuildBudget *budget);
