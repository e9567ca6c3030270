// The motion of one shape during a step: a parabola, with rotation at a constant rate.
#pragma once

#include "core/shape/geometry.h"

// At fraction f, from 0 to 1, the position is start + f * displacement + f * f * quadratic, and the
// angle has grown by f * rotation degrees. The quadratic term comes from gravity; a path between
// two given poses has none.
typedef struct {
    const Geometry *geometry;
    Pose start;
    Vector displacement;
    Vector quadratic;
    double rotation;
} Path;

static inline Pose path_pose(const Path *path, double fraction) {
    Vector heading = vector_add_scaled(path->displacement, path->quadratic, fraction);
    return (Pose){vector_add_scaled(path->start.position, heading, fraction),
                  path->start.angle + path->rotation * fraction};
}

// Returns the part between two fractions as a path of its own. It runs backward if `to` < `from`.
static inline Path path_between(const Path *path, double from, double to) {
    double span = to - from;
    Vector heading = vector_add_scaled(path->displacement, path->quadratic, 2 * from);
    return (Path){path->geometry, path_pose(path, from), vector_scale(heading, span),
                  vector_scale(path->quadratic, span * span), path->rotation * span};
}
