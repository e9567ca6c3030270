// Where a body is, where it was when last tested, and how fast it goes, from the poses it is given.
#pragma once

#include "core/contact/event.h"
#include "core/narrow_phase/time_of_impact.h"

// Poses closer in time than this are one bunch, too close to take a velocity from.
#define BURST_MILLISECONDS 5.0

// Times this close count as equal: a small part of a sample, yet above a clock's rounding after
// years of running.
#define TIME_SLACK 1e-4

typedef struct {
    Pose pose;
    double time;
} TimedPose;

// What every move touches: one cache line.
typedef struct {
    TimedPose latest;
    // The velocity is taken from here. There is none when this is as late as `latest`, and when it
    // is later still the next move is a jump.
    TimedPose earlier;
} Motion;

// What only bunches and sweeps need.
typedef struct {
    TimedPose burst_start;
    Pose tested; // its angle is NAN when there is nothing to sweep from
} MotionHistory;

// Puts the body at rest at a pose, with no way there to sweep.
void motion_start(Motion *motion, MotionHistory *history, TimedPose sample);

// For motion_move: a jump, or a pose that follows closely on the last.
void motion_move_irregularly(Motion *motion, MotionHistory *history, TimedPose sample);

static inline bool motion_will_jump(const Motion *motion) {
    return motion->earlier.time > motion->latest.time;
}

static inline void motion_jump(Motion *motion) {
    motion->earlier.time = INFINITY;
}

// Takes the velocity from the last pose, however recent that is.
static inline void motion_advance(Motion *motion, TimedPose sample) {
    motion->earlier = motion->latest;
    motion->latest = sample;
}

// A pose that comes now is in no bunch with one that came by this time.
static inline double motion_regular_until(double now) {
    return now - (BURST_MILLISECONDS - TIME_SLACK);
}

static inline bool motion_is_regular(const Motion *motion, double regular_until) {
    return motion->latest.time <= regular_until && !motion_will_jump(motion);
}

static inline void motion_move(Motion *motion, MotionHistory *history, TimedPose sample) {
    if (motion_is_regular(motion, motion_regular_until(sample.time))) {
        motion_advance(motion, sample);
    } else {
        motion_move_irregularly(motion, history, sample);
    }
}

static inline void motion_mark_tested(const Motion *motion, MotionHistory *history) {
    history->tested = motion->latest.pose;
}

// For a body that is new, or of new geometry: it is not swept until it has been tested.
static inline void motion_forget_tested(MotionHistory *history) {
    history->tested.angle = NAN;
}

// The time over which the velocity is taken, or 0.
static inline double motion_interval(const Motion *motion) {
    return greater(motion->latest.time - motion->earlier.time, 0);
}

// `is_fresh` says that the latest pose has not been tested yet.
Velocity motion_velocity(const Motion *motion, const Torus *torus, bool is_fresh, double now);

// The way from the last test to the latest pose: straight, the shorter turn, the short way round.
Path motion_path(const Motion *motion, const MotionHistory *history, const Geometry *geometry,
                 const Torus *torus);
