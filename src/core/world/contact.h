// The life of one contact: when it begins and ends, and what its events say. Couples and worlds
// both go by this.
#pragma once

#include "core/pair/sweep.h"
#include "core/world/event.h"

typedef struct {
    Torus torus;
    double release;
    bool sweep;
} ContactRules;

// What a stretch of motion did to a contact. The fractions are of the paths.
typedef struct {
    bool begins;
    bool is_open; // at the end of the stretch
    bool ends;
    bool approximate;
    Impact first; // when it begins
    double end_fraction;
} ContactChange;

// Follows a pair along its paths or, without sweeping, looks only at where they end.
ContactChange contact_follow(const ContactRules *rules, const Path *a, const Path *b,
                             bool was_open);

// The closing speed along the normal, spin included; negative when parting.
double contact_closing_speed(const Touch *touch, Velocity a, Velocity b);

Event contact_event(EventKind kind, BodyKey a, BodyKey b, const Touch *touch, double speed);
Event contact_end_event(BodyKey a, BodyKey b, double duration);
