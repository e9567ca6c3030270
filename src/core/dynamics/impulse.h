// The impulse between two solid bodies at the instant they meet. It has no friction and causes no
// spin.
#pragma once

#include "core/dynamics/trajectory.h"

// A resting pair stays in contact up to a gap of this fraction of the smaller body's size.
#define RESTING_GAP_RATIO 0.01

typedef struct {
    TrajectorySegment segment; // starts at the time of impact
    double inverse_mass;       // relative to the other body's; 0 when immovable
    Vector support;            // the normal out of what it is resting on, or zero
    int impact_count;          // so far in this step
} SolverBody;

typedef struct {
    SolverBody a;
    SolverBody b;
    ContactPoint touch;
    double restitution;
    Vector gravity;
    double step_seconds;
    bool is_resting;
} Collision;

// Updates the movable bodies' segments and supports, and sets `is_resting`. It leaves a small gap
// between the bodies, so that the next sweep starts with them apart.
void impulse_resolve(Collision *collision);

// The gap up to which a settled pair stays in contact.
double impulse_resting_gap(Placed a, Placed b);
