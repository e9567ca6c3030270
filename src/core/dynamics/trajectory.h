// The way each body goes during one step. A body that the world moves goes in legs, with a new one
// after each bounce; any other goes straight from where it was last tested to its latest pose.
#pragma once

#include "core/dynamics/step_context.h"

// Its path starts at fraction `from` of the step, and takes the whole step's time as its unit.
typedef struct {
    double from;
    double until;
    Path path;
    Velocity velocity; // at `from`; the path may add a shove from a body that is pushing it
    Vector acceleration;
    uint32_t next;
} TrajectorySegment;

struct Trajectories {
    ARRAY(TrajectorySegment) segments; // empty between steps
};

// Starts a step: each driven body gets one leg of free flight, and a roam that covers it.
bool trajectories_plan(const StepContext *step, bool may_bounce, Problem *problem);

// Widens the roam of each body whose legs went beyond it, and says whether any did.
bool trajectories_widen_margins(const StepContext *step);

// Takes back every bounce.
void trajectories_restart(const StepContext *step);

// The leg that a body is on just after a fraction of the step, or the first if that is later.
TrajectorySegment trajectory_segment(const StepContext *step, uint32_t slot, double fraction);

// The same, for the leg that ends the step.
TrajectorySegment trajectory_last_segment(const StepContext *step, uint32_t slot);

// Ends a driven body's last leg where this one starts.
bool trajectory_add_segment(const StepContext *step, uint32_t slot, TrajectorySegment segment,
                            Problem *problem);

// Ends a step: the driven bodies take their new poses and velocities.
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

// From a fraction of a stretch to a fraction of the step. SUDDEN stays so.
static inline double step_fraction(double from, double until, double fraction) {
    return fraction == SUDDEN ? SUDDEN : lesser(from + (until - from) * fraction, until);
}
