// Keeps each mover's trajectory as a linked list of segments.
#include "core/dynamics/trajectory.h"

#include "core/dynamics/simulation_state.h"

static TrajectorySegment present_segment(const StepContext *step, Mover *mover) {
    return (TrajectorySegment){lesser(mover->time / step->seconds, 1),
                               1,
                               mover_path(mover, mover->time, step->seconds),
                               mover_position_velocity(mover, mover->time),
                               mover->acceleration,
                               NULL};
}

void trajectory_record(Simulation *simulation, Mover *mover) {
    TrajectorySegment segment = present_segment(simulation->step, mover);
    TrajectorySegment *last = mover->last_segment;
    if (last && last->from == segment.from) {
        *last = segment;
        return;
    }
    TrajectorySegment *added = simulation_take(simulation, sizeof *added);
    if (!added) {
        return;
    }
    *added = segment;
    if (last) {
        last->until = segment.from;
        last->next = added;
    } else {
        mover->first_segment = added;
    }
    mover->last_segment = added;
}

// Returns NULL unless the world moves the body in this step.
static Mover *awake_mover(const StepContext *step, uint32_t slot) {
    const Simulation *simulation = step->simulation;
    if (!simulation->step || !bodies_have(step->bodies, slot, BODY_DYNAMIC)) {
        return NULL;
    }
    Mover *mover = simulation->by_slot.items[slot];
    return mover && !mover->is_asleep ? mover : NULL;
}

static TrajectorySegment kinematic_segment(const StepContext *step, uint32_t slot) {
    const Torus *torus = &step->rules.torus;
    Velocity velocity = bodies_estimated_velocity(step->bodies, slot, torus, step->now);
    double factor = bodies_have(step->bodies, slot, BODY_DYNAMIC) ? 0 : step->pose_speed_factor;
    velocity = (Velocity){vector_scale(velocity.linear, factor), velocity.spin * factor};
    return (TrajectorySegment){0,        1,      bodies_path(step->bodies, slot, torus),
                               velocity, {0, 0}, NULL};
}

TrajectorySegment trajectory_segment(const StepContext *step, uint32_t slot, double fraction) {
    Mover *mover = awake_mover(step, slot);
    if (!mover) {
        return kinematic_segment(step, slot);
    }
    const TrajectorySegment *segment = mover->first_segment;
    if (!segment) {
        return present_segment(step, mover);
    }
    while (segment->next && segment->until <= fraction) {
        segment = segment->next;
    }
    return *segment;
}

Placed trajectory_end(const StepContext *step, uint32_t slot) {
    Mover *mover = awake_mover(step, slot);
    return mover ? mover_placed(mover, step->seconds) : bodies_placed(step->bodies, slot);
}
