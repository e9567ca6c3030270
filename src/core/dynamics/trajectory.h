// The trajectory of each body during one step. A dynamic body follows parabolic segments, with a
// new one after each impact. Any other body is kinematic: it moves straight from its last tested
// pose to its latest pose.
#pragma once

#include "core/dynamics/step_context.h"

// A segment's path starts at fraction `from` of the step, and its unit of time is the whole step.
typedef struct {
    double from;
    double until;
    Path path;
    Velocity velocity; // at `from`; the path may also include a push from another body
    Vector acceleration;
    uint32_t next;
} TrajectorySegment;

struct Trajectories {
    ARRAY(TrajectorySegment) segments; // empty between steps
};

// Starts a step. Each dynamic body gets one segment of free flight, and a motion margin that covers
// it.
bool trajectories_plan(const StepContext *step, bool may_bounce, Problem *problem);

// Widens the motion margin of each body that went beyond it, and returns whether any did.
bool trajectories_widen_margins(const StepContext *step);

// Discards the results of every impact, leaving only free flight.
void trajectories_restart(const StepContext *step);

// The segment that a body is on just after a fraction of the step, or its first if that starts
// later.
TrajectorySegment trajectory_segment(const StepContext *step, uint32_t slot, double fraction);

// The segment on which a body ends the step.
TrajectorySegment trajectory_last_segment(const StepContext *step, uint32_t slot);

// Appends a segment, and ends the body's previous one where this one starts.
bool trajectory_add_segment(const StepContext *step, uint32_t slot, TrajectorySegment segment,
                            Problem *problem);

// Ends a step by storing the dynamic bodies' new poses and velocities. It returns how many moved.
size_t trajectories_finish(const StepContext *step);

static inline Path trajectory_path(const TrajectorySegment *segment, double from, double to) {
    return path_between(&segment->path, from - segment->from, to - segment->from);
}

static inline Placed trajectory_placed(const TrajectorySegment *segment, double fraction) {
    return placed_at(segment->path.geometry, path_pose(&segment->path, fraction - segment->from));
}

static inline Velocity trajectory_velocity(const TrajectorySegment *segment, double fraction,
                                           double step_seconds) {
    double seconds = (fraction - segment->from) * step_seconds;
    return (Velocity){vector_add_scaled(segment->velocity.linear, segment->acceleration, seconds),
                      segment->velocity.spin};
}

// Converts a fraction of an interval to a fraction of the step. SUDDEN is unchanged.
static inline double step_fraction(double from, double until, double fraction) {
    return fraction == SUDDEN ? SUDDEN : lesser(from + (until - from) * fraction, until);
}
