// What the methods for one pair on the plane are given, and what they give back.
#pragma once

#include "core/base/work_budget.h"
#include "core/shape/geometry.h"

// Two geometries, neither empty, in A's own transform.
typedef struct {
    const Geometry *a;
    const Geometry *b;
    Transform transform; // B's
    Vector fallback;     // the normal when the shapes suggest none: the world's +x
    WorkBudget *budget;
} PairQuery;

// The nearest approach or the deepest contact.
typedef struct {
    Vector point;
    Vector normal;
    double gap;
} Separation;

static inline uint32_t geometry_edge_count(const Geometry *geometry) {
    return geometry->outline ? geometry->outline->edge_count : geometry->point_count;
}

// A few milliseconds, and enough besides to look at every edge several times.
static inline WorkBudget work_budget_for(const Geometry *a, const Geometry *b) {
    return (WorkBudget){600000 + 16 * ((int64_t)geometry_edge_count(a) + geometry_edge_count(b))};
}

// Lengths that differ by less than this are the same to the pair.
static inline double pair_slack(const Geometry *a, const Geometry *b) {
    return greater(1e-6 * lesser(a->size, b->size), 1e-9 * greater(a->size, b->size));
}

// A length so far under the slack that it may be all rounding, and so has no direction.
static inline double slack_noise(double slack) {
    return 1e-4 * slack;
}

// The outer transform as seen from this one.
static inline Transform transform_inverse(Transform transform) {
    return transform_relative(transform, (Transform){{0, 0}, {1, 0}});
}

static inline Separation separation_reversed(Separation approach) {
    return (Separation){approach.point, vector_negate(approach.normal), approach.gap};
}

static inline Separation separation_placed(Transform transform, Separation approach) {
    return (Separation){transform_apply(transform, approach.point),
                        rotation_apply(transform.rotation, approach.normal), approach.gap};
}

// From the approach of two cores to that of the shapes that their radii make of them.
static inline Separation separation_thickened(Separation cores, double radius_a, double radius_b) {
    return (Separation){vector_add_scaled(cores.point, cores.normal, (radius_a - radius_b) / 2),
                        cores.normal, cores.gap - (radius_a + radius_b)};
}
