// Constructive solid geometry (CSG): computes the boundary of any geometry from its tree of parts.
#pragma once

#include "core/polygon/budget.h"
#include "core/polygon/contours.h"
#include "core/shape/grammar.h"

// As `segments`, this chooses enough to keep each curve within 3e-6 of the whole geometry's size.
enum { SEGMENTS_TO_COLLIDE = 0 };

// Fills empty `contours` with loops and polylines as Outline describes them. Sets `error` to how
// far flattening and rounding may have moved them. The tokens must have passed grammar_check.
bool csg_build(const Token *tokens, int segments, Contours *contours, double *error,
               BuildBudget *budget);
