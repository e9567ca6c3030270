// Cutting an area, holes and all, into triangles between its own corners.
#pragma once

#include "core/shape/budget.h"
#include "core/shape/figure.h"

// Appends three corners for each triangle, turning left. The figure's loops must be a true
// boundary, as resolve_figure makes; its strings are ignored.
bool triangles_cover(const Figure *figure, Points *triangles, Budget *budget);
