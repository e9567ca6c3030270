// Where a body is, where it was when last tested, and how fast it goes, from the poses it is given.
#pragma once

#include "core/pair/sweep.h"
#include "core/world/event.h"

// Poses closer in time than this are one bunch, too close to take a velocity from.
#define BUNCH_MILLISECONDS 5.0

typedef struct {
    Pose pose;
    double time;
} Sample;

// What every move touches: one cache line.
typedef struct {
    Sample latest;
    Sample earlier; // the velocity is taken from here; at the same time as `latest`, there is none
} Motion;

// What only bunches, jumps and sweeps need.
typedef struct {
    Sample bunch_start;
    Pose tested;
    bool jumps; // the next move has no speed and no sweep
} MotionHistory;
