// The first touch of two moving shapes.
#pragma once

#include "core/narrow_phase/pair.h"

// At fraction f, from 0 to 1, the position is start + f travel + f f bend, and the angle has grown
// by f turn degrees. The bend is gravity's; a path between two given poses has none.
typedef struct {
    const Geometry *geometry;
    Pose start;
    Vector displacement;
    Vector bend;
    double turn;
} Path;

typedef struct {
    double fraction;
    ContactPoint touch;
} TimeOfImpact;

static inline Pose path_pose(const Path *path, double fraction) {
    Vector heading = vector_add_scaled(path->displacement, path->bend, fraction);
    return (Pose){vector_add_scaled(path->start.position, heading, fraction),
                  path->start.angle + path->turn * fraction};
}

// The stretch between two fractions as a path of its own. It runs backward when `to` comes first.
static inline Path path_between(const Path *path, double from, double to) {
    double span = to - from;
    Vector heading = vector_add_scaled(path->displacement, path->bend, 2 * from);
    return (Path){path->geometry, path_pose(path, from), vector_scale(heading, span),
                  vector_scale(path->bend, span * span), path->turn * span};
}

// Finds the first moment at which the gap falls to `distance`, or grazes it within the pair's
// tolerance. The impact never lies past the true moment, so the shapes have not yet crossed and the
// normal faces the side they came from. Shapes that start that close give fraction 0 and the same
// touch as pair_measure. When the work budget runs out, the result is false and the impact's touch
// is marked approximate, with the fraction up to which the way is known to be clear.
bool time_of_impact(const Path *a, const Path *b, const Torus *torus, double distance,
                    TimeOfImpact *impact);
