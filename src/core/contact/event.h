// The events that describe a pair of bodies.
#pragma once

#include "core/base/array.h"
#include "core/base/vector.h"
#include "core/contact/body_key.h"

typedef enum {
    EVENT_BEGIN,
    EVENT_STAY,
    EVENT_APART,
    EVENT_END,
    EVENT_STEP, // has no pair, and follows the last event of each world step
} EventKind;

// An end event has only its keys and duration. The others have everything except the duration.
typedef struct {
    EventKind kind;
    BodyKey a;
    BodyKey b;
    Vector point;
    Vector normal;
    double gap;
    double speed;
    double duration;
} Event;

typedef ARRAY(Event) Events;
