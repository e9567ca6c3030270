// The limits on one SVG drawing, which the manual states. A drawing past any of them is refused.
#pragma once

#include "core/base/problem.h"
#include "core/base/work_budget.h"

enum {
    SVG_LIMIT_MEGABYTES = 64,
    SVG_LIMIT_BYTES = SVG_LIMIT_MEGABYTES * 1024 * 1024,
    SVG_LIMIT_NESTING = 256,
    SVG_LIMIT_ELEMENTS = 100000,
    SVG_LIMIT_POINTS = 4000000, // in all the shapes and clip paths together
};

// One unit of work is roughly a nanosecond, as in BuildBudget. Any drawing may take SVG_FREE_WORK.
// Beyond that its work must be in proportion to the size of its file, up to SVG_LIMIT_WORK.
#define SVG_FREE_WORK INT64_C(160000000)
#define SVG_LIMIT_WORK INT64_C(3000000000)
enum { SVG_WALK_WORK_PER_BYTE = 60, SVG_PAINT_WORK_PER_BYTE = 6000 };

// The work of reading one byte of an attribute or a style.
enum { SVG_BYTE_WORK = 15 };

#define SVG_FAIL_NESTING(problem)                                                                  \
    FAIL(problem, "more than the limit of %d levels of nesting", SVG_LIMIT_NESTING)
#define SVG_FAIL_ELEMENTS(problem)                                                                 \
    FAIL(problem, "more than the limit of %d elements, counting each copy", SVG_LIMIT_ELEMENTS)
#define SVG_FAIL_WORK(problem)                                                                     \
    FAIL(problem, "the drawing is too intricate as a whole: delete or hide what is not needed")
