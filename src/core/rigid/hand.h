// A hand that holds a body: the position to which it pulls, and the velocity of that position.
// Times are in milliseconds, and velocities are per second of the same clock.
#pragma once

#include "core/narrow_phase/torus.h"

typedef struct {
    Vector position;
    double time;
} HandSample;

typedef struct {
    uint32_t grasp_count;
    uint32_t row;      // among the solver's hands
    Vector grip;       // The hand holds this point of the geometry,
    Vector reach;      // which was this far from the body's position when it took hold.
    Vector due;        // The body's position should be here at the end of the present step.
    HandSample target; // the latest
    HandSample previous;
    double interval;  // between the last two targets, even across a pause
    double delay;     // The body follows the targets this much later, so that it never runs out.
    HandSample older; // These two give the velocity of a throw.
    HandSample newer;
} Hand;

// `point` is where the hand takes hold.
void hand_grasp(Hand *hand, Pose body, Vector point, double now);
void hand_pull(Hand *hand, HandSample target);

// Sets `due` for a step that ends at this time.
void hand_advance(Hand *hand, const Torus *torus, double end);

Vector hand_velocity(const Hand *hand, const Torus *torus, double now);
