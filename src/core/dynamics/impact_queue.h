// The strikes that are forecast for a step, earliest first: a binary heap.
#pragma once

#include "core/base/array.h"

#include <stdint.h>

typedef struct {
    double fraction;
    uint64_t pair_key; // breaks ties, so that the order does not depend on the broad phase
    uint32_t index;
    uint32_t version;
} Impact;

typedef ARRAY(Impact) ImpactQueue;

// False when memory runs out.
bool impact_queue_add(ImpactQueue *agenda, Impact appointment);

// The agenda must not be empty.
Impact impact_queue_take(ImpactQueue *agenda);
