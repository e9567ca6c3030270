// Cuts segments and loops down to the part that lies inside a rectangle.
#pragma once

#include "core/polygon/contours.h"
#include "core/shape/outline.h"

// False when nothing is left. An end that lies inside is kept to the bit.
bool clip_edge(Edge *edge, Bounds frame);

// Where the loop ran outside, it follows the frame instead. False when memory runs out.
bool clip_loop(Points *loop, Points *scratch, Bounds frame);
