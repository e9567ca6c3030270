// How the points of one body move as seen from another, and how long one of them is sure to stay
// clear of something convex that is fixed to that other.
#pragma once

#include "core/narrow_phase/path.h"
#include "core/narrow_phase/segment.h"

typedef struct {
    const Path *holder;
    const Path *mover;
    Rotation
        holder_rotation; // at the start, to save working them out for a body that does not turn
    Rotation mover_rotation;
    double holder_spin; // in radians
    double spin;        // the mover's, less the holder's
    // The most that the second and third derivatives of the mover's position can be.
    double acceleration_limit;
    double jerk_limit;
} RelativeMotion;

// The mover's position and its derivatives, in the holder's transform.
typedef struct {
    double time;
    Transform transform;
    Vector velocity;
    Vector acceleration;
} RelativeState;

// The gap between a point of the mover and a line fixed to the holder.
typedef struct {
    double gap;
    double rate;
    double pull; // until the horizon, gap + rate s - pull s s / 2 is never above the gap after s
} Clearance;

// Good between the two fractions. The paths must outlive it.
RelativeMotion relative_motion_between(const Path *holder, const Path *mover, double from,
                                       double until);

RelativeState relative_motion_at(const RelativeMotion *flight, double time);

// For the mover's point `point`, now at `gap` along the unit `normal` from the line.
Clearance relative_motion_clearance(const RelativeMotion *flight, const RelativeState *moment,
                                    Vector point, Vector normal, double gap, double horizon);

// How long the gap is sure to stay above `level`, which it now is. Infinite if for ever.
static inline double clearance_time(Clearance clearance, double level) {
    double room = clearance.gap - level;
    double square = clearance.rate * clearance.rate + 2 * clearance.pull * room;
    if (clearance.rate >= 0) {
        return clearance.pull > 0 ? (clearance.rate + sqrt(square)) / clearance.pull : INFINITY;
    }
    return square >= 0 ? 2 * room / (sqrt(square) - clearance.rate) : INFINITY;
}
