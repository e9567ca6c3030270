// Keeps each awake body's segments as a linked list, the latest first.
#include "core/dynamics/trajectory.h"

static Pose pose_of(const RigidBody *body) {
    return (Pose){body_frame(body, body->position, body->rotation).position, body->angle};
}

// The parabola runs through the poses at both ends, so it includes any correction of the position.
void trajectory_add_segment(Simulation *simulation, RigidBody *body) {
    double length = step_length(simulation);
    double seconds = body->time - body->start_time;
    if (seconds <= 0) {
        return;
    }
    Pose end = pose_of(body);
    double span = seconds / length;
    Vector quadratic = vector_scale(body->acceleration, length * length / 2);
    Vector chord = vector_scale(vector_subtract(end.position, body->start.position), 1 / span);
    Twist twist = {
        vector_subtract(body_velocity_at(body, body->start_time), body->pseudo_velocity.linear),
        body->spin - body->pseudo_velocity.angular};
    twist.linear =
        twist_at(twist, vector_negate(rotation_apply(body->start.rotation, body->pivot)));
    TrajectorySegment segment = {body->start_time / length,
                                 body->time / length,
                                 {body->geometry,
                                  {body->start.position, body->start_angle},
                                  vector_add_scaled(chord, quadratic, -span),
                                  quadratic,
                                  (end.angle - body->start_angle) / span},
                                 twist_velocity(twist),
                                 body->acceleration,
                                 body->last_segment};
    if (allocated(simulation, ARRAY_PUSH(&simulation->segments, segment))) {
        body->last_segment = (uint32_t)simulation->segments.count - 1;
    }
}

static TrajectorySegment kinematic_segment(const Simulation *simulation, uint32_t slot) {
    const StepContext *step = &simulation->step;
    const Bodies *bodies = simulation->bodies;
    Velocity velocity = bodies_estimated_velocity(bodies, slot, torus_of(simulation), step->now);
    double factor = bodies_have(bodies, slot, BODY_DYNAMIC) ? 0 : step->pose_speed_factor;
    velocity = (Velocity){vector_scale(velocity.linear, factor), velocity.spin * factor};
    return (TrajectorySegment){0,        1,      bodies_path(bodies, slot, torus_of(simulation)),
                               velocity, {0, 0}, NO_INDEX};
}

TrajectorySegment trajectory_segment(const Simulation *simulation, uint32_t slot, double fraction) {
    if (!simulation_moves(simulation, slot)) {
        return kinematic_segment(simulation, slot);
    }
    const RigidBody *body = rigid_at(simulation, slot);
    if (body->last_segment == NO_INDEX) {
        Velocity velocity = twist_velocity((Twist){body->velocity, body->spin});
        return (TrajectorySegment){
            0, 1, {.geometry = body->geometry, .start = pose_of(body)}, velocity, {0, 0}, NO_INDEX};
    }
    const TrajectorySegment *segment = &simulation->segments.items[body->last_segment];
    while (segment->from > fraction && segment->previous != NO_INDEX) {
        segment = &simulation->segments.items[segment->previous];
    }
    TrajectorySegment found = *segment;
    // A body that was woken during the step stood still until then.
    if (found.from > fraction && body->awake_place >= simulation->awake_before &&
        !body->is_changed) {
        return (TrajectorySegment){
            0,           found.from, {.geometry = body->geometry, .start = found.path.start},
            {{0, 0}, 0}, {0, 0},     NO_INDEX};
    }
    assert(found.until > fraction || found.until == 1);
    return found;
}

Placed trajectory_end(const Simulation *simulation, uint32_t slot) {
    if (!simulation_moves(simulation, slot)) {
        return bodies_placed(simulation->bodies, slot);
    }
    const RigidBody *body = rigid_at(simulation, slot);
    return (Placed){body->geometry, body_frame(body, body->position, body->rotation)};
}
