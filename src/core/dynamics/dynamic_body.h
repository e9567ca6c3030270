// The bodies that have a velocity of their own, in a dense array.
#pragma once

#include "core/body/bodies.h"

// A body that has been given a velocity.
typedef struct {
    uint32_t slot;
    Velocity velocity;
    double since; // the time from which its motion is integrated
    uint32_t first_segment;
    uint32_t last_segment;
    double motion_margin; // how far the broad phase assumes it can move in this step
} DynamicBody;

typedef ARRAY(DynamicBody) DynamicBodies;

static inline DynamicBody *dynamic_bodies_at(const DynamicBodies *list, const Bodies *bodies,
                                             uint32_t slot) {
    assert(bodies->records.items[slot].dynamic_index < list->count);
    return &list->items[bodies->records.items[slot].dynamic_index];
}

// Returns the body's entry, which is added in reserved room if there is none. The body becomes
// dynamic unless it is grabbed.
DynamicBody *dynamic_bodies_add(DynamicBodies *list, Bodies *bodies, uint32_t slot, double now);

// Removes the body's entry, if it has one.
void dynamic_bodies_remove(DynamicBodies *list, Bodies *bodies, uint32_t slot);
