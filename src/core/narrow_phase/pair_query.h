// The methods for one pair on the plane, with the input, result and tolerances that they share.
//
// A hull's core is its points without its radius, so the core of a capsule is a segment.
#pragma once

#include "core/base/work_budget.h"
#include "core/shape/geometry.h"

// Two geometries, neither of them empty, in A's local frame.
typedef struct {
    const Geometry *a;
    const Geometry *b;
    Transform transform; // B's pose in A's frame
    Vector fallback;     // the world's +x, used as the normal when the shapes define none
    WorkBudget *budget;
} PairQuery;

// The closest approach or the deepest contact. The point is midway between the shapes, the normal
// points from A toward B, and the gap is the distance or minus the depth.
typedef struct {
    Vector point;
    Vector normal;
    double gap;
} Separation;

// Returns the budget of one query, in units of about one box or edge test. It allows a few
// milliseconds, plus several visits to every edge.
static inline WorkBudget work_budget_for(const Geometry *a, const Geometry *b) {
    return (WorkBudget){600000 + 16 * ((int64_t)geometry_edge_count(a) + geometry_edge_count(b))};
}

// Returns the slack: lengths that differ by less than this count as equal for the pair.
static inline double pair_slack(const Geometry *a, const Geometry *b) {
    return greater(1e-6 * lesser(a->size, b->size), 1e-9 * greater(a->size, b->size));
}

// Returns a length so far below the slack that it may be rounding error, with no usable direction.
static inline double slack_noise(double slack) {
    return 1e-4 * slack;
}

static inline Separation separation_reversed(Separation separation) {
    return (Separation){separation.point, vector_negate(separation.normal), separation.gap};
}

static inline Separation separation_placed(Transform transform, Separation separation) {
    return (Separation){transform_apply(transform, separation.point),
                        rotation_apply(transform.rotation, separation.normal), separation.gap};
}

// Converts the separation of two cores to that of the shapes with their radii.
static inline Separation separation_thickened(Separation cores, double radius_a, double radius_b) {
    return (Separation){vector_add_scaled(cores.point, cores.normal, (radius_a - radius_b) / 2),
                        cores.normal, cores.gap - (radius_a + radius_b)};
}

// The separating axis test (SAT) for two convex hulls. The face of greatest separation gives the
// depth if they overlap, and holds one of the closest points if they do not.

// Both hulls must have at least two points.
bool sat_within(const PairQuery *query, double distance);
Separation sat_measure(const PairQuery *query);

// The general method for any two shapes, which works on their outlines. It serves the pairs that
// have no faster method.

bool concave_within(const PairQuery *query, double distance);

// A must have no radius.
Separation concave_measure(const PairQuery *query);

// Returns the contact if it is deeper than `gap`, and otherwise only that gap. The gap must be
// negative, and neither shape may have a radius.
Separation concave_measure_below(const PairQuery *query, double gap);
