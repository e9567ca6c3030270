// What happens at the instant two solid bodies meet: no friction, and no spin from contact.
#pragma once

#include "core/dynamics/trajectory.h"

// A settled pair stays in contact up to this share of the smaller body's size.
#define RESTING_GAP_RATIO 0.01

typedef struct {
    TrajectorySegment segment; // starts at the moment of the strike
    double inverse_mass;       // in proportion to one over its mass; 0 when it is immovable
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

// Changes the movable bodies' legs and supports, and says in `is_resting` whether the pair has
// settled. Leaves the bodies a hair apart, so that the next sweep starts clear.
void impulse_resolve(Collision *collision);

// The gap up to which a settled pair stays in contact.
double impulse_resting_gap(Placed a, Placed b);
