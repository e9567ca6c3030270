// The areas that outlines cover when they are filled, stroked and clipped. A region is a set of
// loops that neither cross nor overlap, so each point is wound round once or not at all.
#pragma once

#include "core/shape/stroke.h"

// Adds the area that the contours enclose to a region. Open contours are filled as if closed.
bool region_add_fill(Contours *region, const Contours *outline, bool is_even_odd,
                     BuildBudget *budget);

// Adds the area that a pen covers along the contours. `pen` maps the unit circle to its tip.
bool region_add_stroke(Contours *region, const Contours *outline, Affine pen, StrokeStyle style,
                       double tolerance, BuildBudget *budget);

// Adding leaves overlaps. This merges them, and so makes a region again.
bool region_merge(Contours *region, BuildBudget *budget);

double region_area(const Contours *region);

bool region_intersect(Contours *region, const Contours *other, BuildBudget *budget);

// A quick test that the bounds stick out by no more than `margin`. It may fail for a concave
// region.
bool region_surely_contains(const Contours *region, Bounds bounds, double margin);

static inline Bounds contours_bounds(const Contours *contours) {
    return points_bounds(contours->points.items, contours->points.count);
}
