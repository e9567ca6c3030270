// Turns the state of a pair into the numbers of an event. The costly ones are found only on
// request.
#include "core/contact/contact_report.h"

#include "core/contact/contact.h"

Event contact_report(EventKind kind, KeyPair keys, const ContactSnapshot *snapshot,
                     const Torus *torus, EventFields fields) {
    (void)torus;
    Event event = {.kind = kind, .fields = fields, .a = keys.a, .b = keys.b};
    if (fields == FIELDS_KEYS) {
        return event;
    }
    ContactPoint touch = snapshot->touch;
    Vector approach = contact_approach(&touch, snapshot->a.velocity, snapshot->b.velocity);
    event.point = touch.point;
    event.normal = touch.normal;
    event.gap = touch.gap;
    event.speed = greater(vector_dot(approach, touch.normal), 0);
    if (fields == FIELDS_DETAIL) {
        event.slide = fabs(vector_cross(approach, touch.normal));
        event.impulse = snapshot->impulse;
    }
    return event;
}
