// The name and id that identify a body, and the order in which bodies are reported.
#pragma once

#include <stdbool.h>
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

// Compares the names byte by byte, then the ids. The result has the sign that strcmp would give.
int key_compare(BodyKey a, BodyKey b);

typedef struct {
    BodyKey a;
    BodyKey b;
} KeyPair;

// Pairs are reported in order of A, then of B.
bool key_pair_precedes(KeyPair first, KeyPair second);
