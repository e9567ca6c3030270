// Bounds for conservative advancement. They describe the motion of one body in the frame of
// another, the reference, and how long a moving point is certain to stay clear of a line in that
// frame.
#pragma once

#include "core/narrow_phase/path.h"

typedef struct {
    const Path *reference;
    const Path *moving;
    // The starting rotations are cached for bodies that do not rotate.
    Rotation reference_rotation;
    Rotation moving_rotation;
    double reference_spin; // in radians over the whole path
    double spin;           // the moving body's spin minus the reference's
    // These are upper bounds on the second and third derivatives of the relative position.
    double acceleration_limit;
    double jerk_limit;
} RelativeMotion;

// The moving body's pose and the derivatives of its position, in the reference frame.
typedef struct {
    double time;
    Transform transform;
    Vector velocity;
    Vector acceleration;
} RelativeState;

// The gap between a point of the moving body and a line fixed to the reference. Up to the horizon,
// the gap after a time s is at least gap + rate * s - deceleration * s * s / 2.
typedef struct {
    double gap;
    double rate;
    double deceleration; // positive when it works to close the gap
} Clearance;

// The result is valid between the two fractions. The paths must outlive it.
RelativeMotion relative_motion_between(const Path *reference, const Path *moving, double from,
                                       double until);

RelativeState relative_motion_at(const RelativeMotion *motion, double time);

// Bounds the gap of the moving body's local `point`, which is now `gap` from the line along the
// line's unit `normal`.
Clearance relative_motion_clearance(const RelativeMotion *motion, const RelativeState *state,
                                    Vector point, Vector normal, double gap, double horizon);

// Returns how long the gap is certain to stay above `level`, which may be for ever. The gap must be
// above it now.
static inline double clearance_time(Clearance clearance, double level) {
    double margin = clearance.gap - level;
    double square = clearance.rate * clearance.rate + 2 * clearance.deceleration * margin;
    if (clearance.rate >= 0) {
        return clearance.deceleration > 0 ? (clearance.rate + sqrt(square)) / clearance.deceleration
                                          : INFINITY;
    }
    return square >= 0 ? 2 * margin / (sqrt(square) - clearance.rate) : INFINITY;
}
