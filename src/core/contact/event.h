// Who a body is, and what is said about a pair of them.
#pragma once

#include "core/base/vector.h"

#include <stdint.h>

// Names are interned by the caller and outlive the core: equal text means an equal pointer.
// Where a key selects bodies, either half may be a wildcard.
typedef struct {
    const char *name;
    int32_t id;
} BodyKey;

#define ANY_NAME ((const char *)0)
#define ANY_ID INT32_MIN
#define ANY_BODY ((BodyKey){ANY_NAME, ANY_ID})

static inline bool key_equal(BodyKey a, BodyKey b) {
    return a.name == b.name && a.id == b.id;
}

static inline bool key_selects(BodyKey selector, BodyKey key) {
    return (selector.name == ANY_NAME || selector.name == key.name) &&
           (selector.id == ANY_ID || selector.id == key.id);
}

// Below, at or above zero: by the bytes of the name, then by id.
int key_compare(BodyKey a, BodyKey b);

typedef struct {
    BodyKey a;
    BodyKey b;
} KeyPair;

// The order in which pairs are told of: by A, then by B.
bool key_pair_precedes(KeyPair first, KeyPair second);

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
