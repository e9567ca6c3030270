// Thins out the parts of a flattened circle that the other circles of a union cover.
#pragma once

#include "core/polygon/contours.h"

typedef struct {
    Vector center;
    double radius;
} CoverCircle;

// Each circle is tested against all the others, so a union offers no more than this many.
enum { MOST_COVERING_CIRCLES = 256 };

typedef struct {
    CoverCircle items[MOST_COVERING_CIRCLES];
    size_t count;
} CoverCircles;

// Replaces with a chord each run of points that is inside one of the covers. A loop that is all
// inside one is emptied. Each cover must lie well inside a flattened circle of the union, about the
// same centre. The union then stays the same, even when all its circles are treated so.
void circle_drop_covered_points(Points *loop, CoverCircle own, const CoverCircles *covers);
