// The trajectory of each body during one step, for testing the pairs that are not solid. A body
// that the world moves follows parabolic segments, with a new one after each change of velocity.
// Any other body moves straight from its last tested pose to its latest pose.
#pragma once

#include "core/dynamics/mover.h"

// A segment's path starts at fraction `from` of the step, and its unit of time is the whole step.
struct TrajectorySegment {
    double from;
    double until;
    Path path;
    Velocity velocity; // at `from`; the path may also include drift
    Vector acceleration;
    TrajectorySegment *next;
};

// Starts a new segment from a mover's present motion. Only a world that sweeps needs them.
void trajectory_record(Simulation *simulation, Mover *mover);

// The segment that a body is on just after a fraction of the step, or its first if that starts
// later.
TrajectorySegment trajectory_segment(const StepContext *step, uint32_t slot, double fraction);

// Where a body is at the end of the step.
Placed trajectory_end(const StepContext *step, uint32_t slot);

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
