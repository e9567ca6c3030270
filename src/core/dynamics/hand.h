// A hand that holds a body: the position to which it pulls, and the velocity of that position.
// Times are in milliseconds, and velocities are per second of the same clock.
#pragma once

#include "core/narrow_phase/torus.h"

typedef struct {
    Vector position;
    double time;
} HandSample;

// A zeroed hand holds nothing.
typedef struct {
    uint32_t grasp_count;
    HandSample target;
    double interval; // between the last two targets
    HandSample older;
    HandSample newer;
} Hand;

void hand_grasp(Hand *hand, HandSample body);
void hand_pull(Hand *hand, HandSample target);

// The time by which the body should reach the target, which is when the next one is expected.
static inline double hand_arrival(const Hand *hand) {
    return hand->target.time + hand->interval;
}

Vector hand_velocity(const Hand *hand, const Torus *torus, double now);
