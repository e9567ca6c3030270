// The state machine of one contact, with hysteresis: when it begins and ends, and what its events
// hold. Pair trackers and worlds both use it.
#pragma once

#include "core/contact/event.h"
#include "core/narrow_phase/time_of_impact.h"

typedef struct {
    Torus torus;
    double release;
    bool sweep;
} ContactRules;

// Marks a change that was not caused by motion, as when a body appears or jumps.
#define SUDDEN (-1.0)

// The begin and end found along two paths. Each fraction is a position on the paths, or SUDDEN.
typedef struct {
    bool begins;
    bool ends;
    bool approximate;
    TimeOfImpact first; // when it begins
    double end_fraction;
} ContactChange;

// The state machine of a contact. It opens or closes the contact, and returns the resulting event.
static inline EventKind contact_transition(bool *is_open, bool touches) {
    bool was_open = *is_open;
    *is_open = touches;
    if (touches) {
        return was_open ? EVENT_STAY : EVENT_BEGIN;
    }
    return was_open ? EVENT_END : EVENT_APART;
}

// The largest gap at which a pair is in contact, not counting the tolerance.
static inline double contact_threshold(const ContactRules *rules, bool is_open) {
    return is_open ? rules->release : 0;
}

// The time of a change at some fraction of the way from one test to the next.
static inline double contact_moment(double tested, double now, double fraction) {
    return fraction == SUDDEN || fraction == 1 ? now : tested + (now - tested) * fraction;
}

// Sweeps a pair along its paths.
ContactChange contact_follow(const ContactRules *rules, const Path *a, const Path *b,
                             bool was_open);

// The velocity of the point of a body that lies at `arm` from its position.
static inline Vector velocity_at(Velocity velocity, Vector arm) {
    return vector_add_scaled(velocity.linear, vector_left(arm), velocity.spin * RADIANS_PER_DEGREE);
}

// The velocity of A relative to B at the contact point.
static inline Vector contact_approach(const ContactPoint *touch, Velocity a, Velocity b) {
    return vector_subtract(velocity_at(a, touch->arm_a), velocity_at(b, touch->arm_b));
}

// The closing speed along the normal, spin included; negative when parting.
static inline double contact_closing_speed(const ContactPoint *touch, Velocity a, Velocity b) {
    return vector_dot(contact_approach(touch, a, b), touch->normal);
}

static inline Event contact_end_event(BodyKey a, BodyKey b, double duration) {
    return (Event){.kind = EVENT_END, .a = a, .b = b, .duration = greater(duration, 0)};
}
