// The recent poses of a body. They give its velocity, by finite differences, and its path since the
// last test.
#pragma once

#include "core/narrow_phase/time_of_impact.h"

// Poses closer in time than this form one burst. They are too close to give a reliable velocity.
#define BURST_MILLISECONDS 5.0

// Times this close count as equal. It is a small part of an audio sample, but more than a clock's
// rounding error after years of running.
#define TIME_SLACK 1e-4

typedef struct {
    Pose pose;
    double time;
} TimedPose;

// The data that every move writes. It fits in one cache line.
typedef struct {
    TimedPose latest;
    // The velocity is measured from this pose. If its time equals that of `latest`, there is no
    // velocity. If its time is later, the next move is a jump.
    TimedPose earlier;
} Motion;

// The data that only bursts and sweeps need.
typedef struct {
    TimedPose burst_start;
    Pose tested; // its angle is NAN when there is nothing to sweep from
} MotionHistory;

// Puts the body at rest at a pose, with no path to sweep.
void motion_start(Motion *motion, MotionHistory *history, TimedPose sample);

// The slow path of motion_move, for a jump or a pose within a burst.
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

// A pose that arrives now is not part of a burst if the previous one arrived by the returned time.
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

// Prevents a sweep until the next test. It is for a body that is new or has new geometry.
static inline void motion_forget_tested(MotionHistory *history) {
    history->tested.angle = NAN;
}

// The time over which the velocity is taken, or 0.
static inline double motion_interval(const Motion *motion) {
    return greater(motion->latest.time - motion->earlier.time, 0);
}

// `is_fresh` says that the latest pose has not been tested yet.
Velocity motion_velocity(const Motion *motion, const Torus *torus, bool is_fresh, double now);

// The straight path from the last test to the latest pose. It takes the shorter rotation, and the
// shorter route on a torus.
Path motion_path(const Motion *motion, const MotionHistory *history, const Geometry *geometry,
                 const Torus *torus);
