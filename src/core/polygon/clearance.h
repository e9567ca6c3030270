// Finds the edges that stay clear of all others. In a shape with curves these are nearly all of
// them, and a polygon boolean can then keep or drop each stretch of them whole.
#pragma once

#include "core/polygon/budget.h"
#include "core/polygon/lattice.h"

// Sets `is_clear` for edges of loops that cross no other edge, and keep so far from all of them
// that noding cannot disturb them. It may leave some such edges unmarked.
bool clearance_mark(LatticePaths *paths, const Lattice *lattice, BuildBudget *budget);
