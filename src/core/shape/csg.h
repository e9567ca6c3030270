// Working out the true boundary of any geometry from its tree of parts.
#pragma once

#include "core/polygon/budget.h"
#include "core/shape/geometry.h"

// For `segments`: as many as keep each curve within 3e-6 of the whole geometry's size.
enum { SEGMENTS_TO_COLLIDE = 0 };

// Fills an empty figure with loops and strings as Outline promises them, and says in `error` how
// far flattening and rounding may have moved them. The tokens have passed grammar_check.
bool csg_build(const Token *tokens, int segments, Contours *figure, double *error,
               BuildBudget *budget);
