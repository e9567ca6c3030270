// The stroke of a path that covers itself many times, such as the trail of someone standing still.
#pragma once

#include "core/polygon/budget.h"
#include "core/polygon/lattice.h"
#include "core/shape/ellipse.h"

// Each piece is tested against each point, so a longer path must be divided first.
enum { MOST_CROWDED_POINTS = 512 };

// Appends loops that wind at least once round the stroke. The path has two or more points and no
// two in a row are equal. The pen must be far wider than the weld distance.
bool crowded_stroke_add(const Vector *path, size_t count, const Ellipse *pen, Contours *contours,
                        Lattice *lattice, BuildBudget *budget);
