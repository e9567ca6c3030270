// The impulses of a hit in free flight, in double precision.
#pragma once

#include "core/dynamics/pair_geometry.h"

// A hit is placed to within this share of the pair's scale.
#define HIT_TOLERANCE 1e-9

enum { MOST_JOINT_IMPACTS = 4, MOST_POINTS = 16 };

typedef struct {
    const PairFrame *frame;
    PointMotion motion;
    double levers[2];
    double mass;
    double impulse;
} HitPoint;

// The pairs that hit at one moment.
typedef struct {
    int count;
    PairFrame frames[MOST_JOINT_IMPACTS];
    int point_count;
    HitPoint points[MOST_POINTS];
} Collision;

// A gap of at most this counts as none, at a hit.
double hit_tolerance(const PairFrame *frame);

// Adds a pair whose bodies have been brought to the time, with the points at which it touches.
void collision_add(Simulation *simulation, Collision *collision, RigidBody *a, RigidBody *b,
                   double time);

// Changes the bodies' velocities, and gives each point its impulse.
void collision_resolve(Simulation *simulation, Collision *collision);

// The points of one pair, as one point. Its mass is 0 if there is none.
HitPoint collision_point(const Collision *collision, const PairFrame *frame);

// This is 0 if the pair does not bounce.
double collision_restitution(Simulation *simulation, const Collision *collision,
                             const PairFrame *frame);

bool collision_is_closing(const Collision *collision);
