// Moves the bodies that are not crowded from hit to hit, in order of time and in double precision.
#pragma once

#include "core/dynamics/pair_geometry.h"

// Plays the hits of the epoch. Each body is left at its last one.
void flight_play_hits(Simulation *simulation);

// time_of_hit.c

// Returns the time of the first hit from `from` to the end of the epoch, or INFINITY. If the search
// takes too long, it returns an earlier time, up to which the pair is clear.
double time_of_hit(Simulation *simulation, RigidBody *a, RigidBody *b, double from);
