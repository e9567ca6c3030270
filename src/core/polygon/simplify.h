// Simplifies loops by the Douglas-Peucker algorithm, within a tolerance and a budget of points.
#pragma once

#include "core/polygon/contours.h"

// A stretch of a loop that one edge stands for so far. Its ends count from the loop's first point,
// and go on counting past its last. Equal ends stand for a whole loop that has no points yet.
typedef struct {
    double square_error;
    uint32_t loop;
    uint32_t from;
    uint32_t to;
    uint32_t split;
} SimplifySpan;

// Working memory, which is kept between calls. A zeroed value is ready for use.
typedef struct {
    ARRAY(SimplifySpan) heap;
    ARRAY(bool) is_kept;
} Simplifier;

// Replaces `result` with one contour for each loop, in the same order. Each loop needs three points
// or more. Every point that is left out lies within `tolerance` of the result, unless that would
// take more than `most_points` in all. Then the worst errors are mended first, and a small hole (a
// loop of negative area) may come out with no points. `most_points` must allow three for each loop
// that is not a hole. Returns false when memory runs out.
bool simplify_loops(Simplifier *simplifier, const Contours *loops, double tolerance,
                    size_t most_points, Contours *result);

void simplifier_free(Simplifier *simplifier);
