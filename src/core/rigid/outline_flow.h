// Finds how a surface has moved between two of its outlines, whose points need not correspond.
#pragma once

#include "core/narrow_phase/torus.h"

// Writes, for each edge of the new shape, how far its two ends have come from the old shape, in the
// new shape's frame. Surface that has appeared from nowhere has not moved. Neither may be empty.
void outline_flow(Placed old, Placed new, const Torus *torus, Edge *moves);
