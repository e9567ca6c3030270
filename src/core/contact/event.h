// The events that describe a pair of bodies.
#pragma once

#include "core/base/array.h"
#include "core/base/vector.h"
#include "core/body/body_key.h"

typedef enum {
    EVENT_BEGIN,
    EVENT_STAY,
    EVENT_APART,
    EVENT_END,
    EVENT_STEP, // has no pair, and follows the last event of each world step
} EventKind;

// How much of an event is filled in. Each level includes those before it.
typedef enum {
    FIELDS_KEYS,    // the kind and the two keys
    FIELDS_CONTACT, // the point, normal, gap and speed
    FIELDS_DETAIL,  // the slide, the impulse and both places along the bodies
} EventFields;

// An end event has only its keys and duration. The others have what `fields` says.
typedef struct {
    EventKind kind;
    EventFields fields;
    // This begin is a new hit of a contact that was open, or this end comes directly before such a
    // begin and has its speed.
    bool renews;
    BodyKey a;
    BodyKey b;
    Vector point;
    Vector normal;
    double gap;
    double speed;
    double duration;
    double slide;
    double impulse;
    double along_a;
    double along_b;
} Event;

// Writes an event whose numbers are all 0. It goes field by field, because GCC would clear the
// whole struct with a string instruction that takes longer than all the rest.
static inline void event_start(Event *event, EventKind kind, EventFields fields, KeyPair keys) {
    event->kind = kind;
    event->fields = fields;
    event->renews = false;
    event->a = keys.a;
    event->b = keys.b;
    event->point = event->normal = (Vector){0, 0};
    event->gap = event->speed = event->duration = 0;
    event->slide = event->impulse = event->along_a = event->along_b = 0;
}

typedef ARRAY(Event) Events;
