// Stroking: the area that an elliptical pen covers as it moves along a polyline.
#pragma once

#include "core/polygon/budget.h"
#include "core/polygon/lattice.h"
#include "core/shape/ellipse.h"

typedef enum { CAP_ROUND, CAP_BUTT, CAP_SQUARE } StrokeCap;

// A zeroed value has round caps and joins.
typedef struct {
    StrokeCap cap;
    // If this is not 0, joins are mitred, or bevelled where the tip would be more radii out than
    // this.
    double mitre_limit;
} StrokeStyle;

// Adds loops that wind at least once round that area, and round nothing else. Consecutive points of
// the path must differ. A path of one point gives the pen's tip.
bool stroke_path(const Points *path, const Ellipse *ellipse, StrokeStyle style, Contours *contours,
                 Lattice *lattice, BuildBudget *budget);

static inline bool stroke_style_is_round(StrokeStyle style) {
    return style.cap == CAP_ROUND && style.mitre_limit == 0;
}
