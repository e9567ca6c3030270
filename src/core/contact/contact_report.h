// Makes the `begin`, `stay` or `apart` event that describes a pair at one moment.
#pragma once

#include "core/contact/event.h"
#include "core/narrow_phase/pair.h"

// One body at that moment. The geometry is borrowed.
typedef struct {
    const Geometry *geometry;
    Transform transform;
    Velocity velocity; // of the body's position, and before the hit if there is one
} BodySnapshot;

typedef struct {
    BodySnapshot a;
    BodySnapshot b;
    ContactPoint touch; // its arms start at the bodies' positions
    double impulse; // the momentum of a hit, or the force of a persistent contact; 0 unless solid
} ContactSnapshot;

static inline BodySnapshot body_snapshot(Placed shape, Velocity velocity) {
    return (BodySnapshot){shape.geometry, shape.transform, velocity};
}

// Fills in only the fields that are asked for. `snapshot` may be NULL for FIELDS_KEYS.
Event contact_report(EventKind kind, KeyPair keys, const ContactSnapshot *snapshot,
                     const Torus *torus, EventFields fields);

// Where a contact is along a body, from 0 to 1. The arm runs from the body's position.
double contact_along(const Geometry *geometry, Rotation rotation, Vector arm, Vector toward_other);
