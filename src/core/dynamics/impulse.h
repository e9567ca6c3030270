// The impulses of the hits that happen at one instant and share a body.
#pragma once

#include "core/dynamics/solid_pair.h"

enum { MOST_SIMULTANEOUS = 8 };

// One pair's part in it.
typedef struct {
    Constraint *constraint;
    double touching_gap; // points with a larger gap take no part
    double restitution;
    double impulse; // the result, along the normals
} Collision;

// Changes the velocities of the bodies, which must have been advanced to that instant.
void impulse_resolve(Collision *collisions, int count);
