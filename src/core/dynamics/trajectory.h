// The way each body goes during one step. A body that the world moves goes in legs, with a new one
// after each bounce; any other goes straight from where it was last tested to its latest pose.
#pragma once

#include "core/body/bodies.h"
#include "core/contact/contact.h"
#include "core/world/world.h"

// Its path starts at fraction `from` of the step, and takes the whole step's time as its unit.
typedef struct {
    double from;
    double until;
    Path path;
    Velocity velocity; // at `from`; the path may add a shove from a body that is pushing it
    Vector acceleration;
    uint32_t next;
} TrajectorySegment;

// A body that has been given a velocity.
typedef struct {
    uint32_t slot;
    Velocity velocity;
    double since; // the time at which it stood at its latest pose
    uint32_t first_leg;
    uint32_t last_leg;
    double motion_margin; // how far from its start the broad phase allows it to get in this step
} DynamicBody;

typedef struct {
    ARRAY(DynamicBody) drives;
    ARRAY(TrajectorySegment) legs;
    double now;
    double seconds; // the step's length
} Trajectories;

// Gives a body a drive, in reserved room, if it has none.
DynamicBody *trajectories_start_drive(World *world, uint32_t slot, double now);
void trajectories_stop_drive(World *world, uint32_t slot);

// Starts a step: each driven body gets one leg of free flight, and a roam that covers it.
bool trajectories_plan(World *world, double now, Problem *problem);

// Widens the roam of each body whose legs went beyond it, and says whether any did.
bool trajectories_widen_roams(World *world);

// Takes back every bounce.
void trajectories_restart(World *world);

// The leg that a body is on just after a fraction of the step, or the first if that is later.
TrajectorySegment trajectory_leg(const World *world, uint32_t slot, double fraction);

// The same, for the leg that ends the step.
TrajectorySegment trajectory_last_leg(const World *world, uint32_t slot);

// Ends a driven body's last leg where this one starts.
bool trajectory_add_leg(World *world, uint32_t slot, TrajectorySegment leg, Problem *problem);

// Ends a step: the driven bodies take their new poses and velocities.
void trajectories_finish(World *world);

// The velocity between steps.
Velocity trajectory_velocity(const World *world, uint32_t slot, double now);

static inline Path leg_between(const TrajectorySegment *leg, double from, double to) {
    return path_between(&leg->path, from - leg->from, to - leg->from);
}

static inline Placed leg_placed(const TrajectorySegment *leg, double fraction) {
    return placed_at(leg->path.geometry, path_pose(&leg->path, fraction - leg->from));
}

static inline Velocity leg_velocity(const TrajectorySegment *leg, double fraction,
                                    double step_seconds) {
    double seconds = (fraction - leg->from) * step_seconds;
    return (Velocity){vector_add_scaled(leg->velocity.linear, leg->acceleration, seconds),
                      leg->velocity.spin};
}

// From a fraction of a stretch to a fraction of the step. SUDDEN stays so.
static inline double stretch_fraction(double from, double until, double fraction) {
    return fraction == SUDDEN ? SUDDEN : lesser(from + (until - from) * fraction, until);
}
