// Clips segments and loops to an axis-aligned rectangle.
#pragma once

#include "core/polygon/contours.h"

typedef enum { CLIP_LOW_X, CLIP_HIGH_X, CLIP_LOW_Y, CLIP_HIGH_Y, CLIP_SIDE_COUNT } ClipSide;

// Returns false when nothing is left. An end that lies inside is not changed.
bool clip_edge(Edge *edge, Bounds frame);

// Where the loop ran outside the frame, the result follows the frame instead. The two lists may
// exchange their memory. Both functions return false when memory runs out.
bool clip_loop(Points *loop, Points *scratch, Bounds frame);
bool clip_loop_at_side(Points *loop, Points *scratch, Bounds frame, ClipSide side);
