#include "core/narrow_phase/motion_bounds.h"

static Vector offset_at(const RelativeMotion *flight, double time) {
    return vector_subtract(path_pose(flight->mover, time).position,
                           path_pose(flight->holder, time).position);
}

static Vector relative_bend(const RelativeMotion *flight) {
    return vector_subtract(flight->mover->quadratic, flight->holder->quadratic);
}

static Vector velocity_at(const RelativeMotion *flight, double time) {
    Vector displacement =
        vector_subtract(flight->mover->displacement, flight->holder->displacement);
    return vector_add_scaled(displacement, relative_bend(flight), 2 * time);
}

RelativeMotion relative_motion_between(const Path *holder, const Path *mover, double from,
                                       double until) {
    RelativeMotion flight = {.holder = holder,
                             .mover = mover,
                             .holder_rotation = rotation_from_degrees(holder->start.angle),
                             .mover_rotation = rotation_from_degrees(mover->start.angle),
                             .holder_spin = holder->rotation * RADIANS_PER_DEGREE,
                             .spin = (mover->rotation - holder->rotation) * RADIANS_PER_DEGREE};
    double spin = fabs(flight.holder_spin);
    double pull = 2 * vector_length(relative_bend(&flight));
    double speed = vector_length(velocity_at(&flight, from)) + pull * (until - from);
    double distance = vector_length(offset_at(&flight, from)) + speed * (until - from);
    // A turning transform adds the Coriolis and centrifugal terms.
    flight.acceleration_limit = pull + spin * (2 * speed + spin * distance);
    flight.jerk_limit = spin * (3 * pull + spin * (3 * speed + spin * distance));
    return flight;
}

static Rotation rotation_at(const Path *path, Rotation at_start, double time) {
    bool has_turned = path->rotation != 0 && time != 0;
    return has_turned ? rotation_from_degrees(path_pose(path, time).angle) : at_start;
}

RelativeState relative_motion_at(const RelativeMotion *flight, double time) {
    Rotation holder = rotation_at(flight->holder, flight->holder_rotation, time);
    Transform mover = {offset_at(flight, time),
                       rotation_at(flight->mover, flight->mover_rotation, time)};
    Transform transform = transform_relative((Transform){{0, 0}, holder}, mover);
    double spin = flight->holder_spin;
    Vector velocity = rotation_undo(holder, velocity_at(flight, time));
    Vector acceleration = rotation_undo(holder, vector_scale(relative_bend(flight), 2));
    acceleration = vector_add_scaled(acceleration, vector_left(velocity), -2 * spin);
    acceleration = vector_add_scaled(acceleration, transform.position, -spin * spin);
    velocity = vector_add_scaled(velocity, vector_left(transform.position), -spin);
    return (RelativeState){time, transform, velocity, acceleration};
}

Clearance relative_motion_clearance(const RelativeMotion *flight, const RelativeState *moment,
                                    Vector point, Vector normal, double gap, double horizon) {
    double rate = vector_dot(moment->velocity, normal);
    double pull = -vector_dot(moment->acceleration, normal);
    double acceleration_limit = flight->acceleration_limit;
    double jerk_limit = flight->jerk_limit;
    if (flight->spin != 0) {
        Vector lever = rotation_apply(moment->transform.rotation, point);
        double square_spin = flight->spin * flight->spin;
        double swing = square_spin * vector_length(lever);
        rate += flight->spin * vector_cross(lever, normal);
        pull += square_spin * vector_dot(lever, normal);
        acceleration_limit += swing;
        jerk_limit += swing * fabs(flight->spin);
    }
    // The pull of this moment, and what it may grow by. With no turning that is exact.
    pull += jerk_limit * (horizon - moment->time) / 3;
    return (Clearance){gap, rate, lesser(pull, acceleration_limit)};
}
