// Follows one outline of a mask, at a fraction of a pixel.
#pragma once

#include "core/polygon/contours.h"
#include "core/vision/runs.h"

// Whether the outline that passes the start of this run has been traced since the mask was built.
bool contour_is_traced(const Mask *mask, Run run);

// Appends the points of the loop that passes the start of this run, and marks it in the mask. An
// outer loop has positive area, and a hole negative. Returns false when memory runs out.
bool contour_trace(Mask *mask, Run run, Points *points);
