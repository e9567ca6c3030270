// Who a body is, and what is said about a pair of them.
#pragma once

#include "core/base/array.h"
#include "core/base/vector.h"
#include "core/contact/body_key.h"

typedef enum {
    EVENT_BEGIN,
    EVENT_STAY,
    EVENT_APART,
    EVENT_END,
    EVENT_STEP, // about no pair: it follows the last event of each step of a world
} EventKind;

// An end has only its keys and duration; the others have all but the duration.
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
