// The trajectory of each body during one step, for testing the pairs that are not solid. A body
// that the world moves follows parabolic segments. Any other body moves straight from its last
// tested pose to its latest pose.
#pragma once

#include "core/dynamics/simulation_state.h"

void trajectory_add_segment(Simulation *simulation, RigidBody *body);

// Ends a body's present segment where it is now, and starts the next.
static inline void trajectory_continue(Simulation *simulation, RigidBody *body) {
    if (simulation->step.rules.sweep || !body->is_free) {
        trajectory_add_segment(simulation, body);
    }
    body->start = body_frame(body, body->position, body->rotation);
    body->start_angle = body->angle;
    body->start_time = greater(body->time, body->start_time);
}

// Whether the world moves the body in this step.
static inline bool simulation_moves(const Simulation *simulation, uint32_t slot) {
    return simulation->is_running && bodies_have(simulation->bodies, slot, BODY_DYNAMIC) &&
           !rigid_at(simulation, slot)->is_asleep;
}

// The segment that a body is on just after a fraction of the step, or its first if that starts
// later.
TrajectorySegment trajectory_segment(const Simulation *simulation, uint32_t slot, double fraction);

// Where a body is at the end of the step.
Placed trajectory_end(const Simulation *simulation, uint32_t slot);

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
