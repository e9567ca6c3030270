// Relative velocity and acceleration in a rotating frame, and a second-order Taylor bound on a gap
// whose remainder is bounded by the jerk.
#include "core/narrow_phase/motion_bounds.h"

static Vector offset_at(const RelativeMotion *motion, double time) {
    return vector_subtract(path_pose(motion->moving, time).position,
                           path_pose(motion->reference, time).position);
}

static Vector relative_quadratic(const RelativeMotion *motion) {
    return vector_subtract(motion->moving->quadratic, motion->reference->quadratic);
}

static Vector velocity_at(const RelativeMotion *motion, double time) {
    Vector displacement =
        vector_subtract(motion->moving->displacement, motion->reference->displacement);
    return vector_add_scaled(displacement, relative_quadratic(motion), 2 * time);
}

RelativeMotion relative_motion_between(const Path *reference, const Path *moving, double from,
                                       double until) {
    RelativeMotion motion = {.reference = reference,
                             .moving = moving,
                             .reference_rotation = rotation_from_degrees(reference->start.angle),
                             .moving_rotation = rotation_from_degrees(moving->start.angle),
                             .reference_spin = reference->rotation * RADIANS_PER_DEGREE,
                             .spin = (moving->rotation - reference->rotation) * RADIANS_PER_DEGREE};
    double spin = fabs(motion.reference_spin);
    double acceleration = 2 * vector_length(relative_quadratic(&motion));
    double speed = vector_length(velocity_at(&motion, from)) + acceleration * (until - from);
    double distance = vector_length(offset_at(&motion, from)) + speed * (until - from);
    // A rotating frame adds the Coriolis and centrifugal terms.
    motion.acceleration_limit = acceleration + spin * (2 * speed + spin * distance);
    motion.jerk_limit = spin * (3 * acceleration + spin * (3 * speed + spin * distance));
    return motion;
}

static Rotation rotation_at(const Path *path, Rotation at_start, double time) {
    bool has_rotated = path->rotation != 0 && time != 0;
    return has_rotated ? rotation_from_degrees(path_pose(path, time).angle) : at_start;
}

RelativeState relative_motion_at(const RelativeMotion *motion, double time) {
    Rotation reference = rotation_at(motion->reference, motion->reference_rotation, time);
    Transform moving = {offset_at(motion, time),
                        rotation_at(motion->moving, motion->moving_rotation, time)};
    Transform transform = transform_relative((Transform){{0, 0}, reference}, moving);
    double spin = motion->reference_spin;
    Vector velocity = rotation_undo(reference, velocity_at(motion, time));
    Vector acceleration = rotation_undo(reference, vector_scale(relative_quadratic(motion), 2));
    acceleration = vector_add_scaled(acceleration, vector_left(velocity), -2 * spin);
    acceleration = vector_add_scaled(acceleration, transform.position, -spin * spin);
    velocity = vector_add_scaled(velocity, vector_left(transform.position), -spin);
    return (RelativeState){time, transform, velocity, acceleration};
}

Clearance relative_motion_clearance(const RelativeMotion *motion, const RelativeState *state,
                                    Vector point, Vector normal, double gap, double horizon) {
    double rate = vector_dot(state->velocity, normal);
    double deceleration = -vector_dot(state->acceleration, normal);
    double acceleration_limit = motion->acceleration_limit;
    double jerk_limit = motion->jerk_limit;
    if (motion->spin != 0) {
        Vector lever = rotation_apply(state->transform.rotation, point);
        double square_spin = motion->spin * motion->spin;
        double centripetal = square_spin * vector_length(lever);
        rate += motion->spin * vector_cross(lever, normal);
        deceleration += square_spin * vector_dot(lever, normal);
        acceleration_limit += centripetal;
        jerk_limit += centripetal * fabs(motion->spin);
    }
    // Add the most that the jerk can contribute before the horizon. Without rotation it is 0.
    deceleration += jerk_limit * (horizon - state->time) / 3;
    return (Clearance){gap, rate, lesser(deceleration, acceleration_limit)};
}
