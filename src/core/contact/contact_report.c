// Turns the state of a pair into the numbers of an event. The costly ones are found only on
// request.
#include "core/contact/contact_report.h"

#include "core/contact/contact.h"
#include "core/narrow_phase/arc_length.h"
#include "core/narrow_phase/pair.h"

static Placed placed_of(const BodySnapshot *body) {
    return (Placed){body->geometry, body->transform};
}

// A tiny step toward the other body decides between places that are equally near, as all of a
// circle's are to its centre.
double contact_along(const Geometry *geometry, Rotation rotation, Vector arm, Vector toward_other) {
    Vector point = vector_add_scaled(arm, toward_other, 1e-8 * geometry->size);
    return along_nearest(geometry, rotation_undo(rotation, point));
}

Event contact_report(EventKind kind, KeyPair keys, const ContactSnapshot *snapshot,
                     const Torus *torus, EventFields fields) {
    Event event = {.kind = kind, .fields = fields, .a = keys.a, .b = keys.b};
    if (fields == FIELDS_KEYS) {
        return event;
    }
    ContactPoint touch = snapshot->touch;
    overlap_point_correct(placed_of(&snapshot->a), placed_of(&snapshot->b), torus, &touch);
    Vector approach = contact_approach(&touch, snapshot->a.velocity, snapshot->b.velocity);
    event.point = touch.point;
    event.normal = touch.normal;
    event.gap = touch.gap;
    event.speed = greater(vector_dot(approach, touch.normal), 0);
    if (fields == FIELDS_DETAIL) {
        event.slide = fabs(vector_cross(approach, touch.normal));
        event.impulse = snapshot->impulse;
        event.along_a = contact_along(snapshot->a.geometry, snapshot->a.transform.rotation,
                                      touch.arm_a, touch.normal);
        event.along_b = contact_along(snapshot->b.geometry, snapshot->b.transform.rotation,
                                      touch.arm_b, vector_negate(touch.normal));
    }
    return event;
}
