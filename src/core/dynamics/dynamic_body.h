// The bodies that have a velocity of their own, in a dense array. This is what they keep from one
// step to the next.
#pragma once

#include "core/body/bodies.h"
#include "core/dynamics/hand.h"
#include "core/manifold/coarse_shape.h"
#include "core/manifold/solid_shape.h"

// A body's latest hit, by which a series of small hops is recognised.
typedef struct {
    uint32_t partner; // a slot, or NO_INDEX
    double time;      // in seconds from the start of the coming step
    Vector normal;
} LastHit;

// Where a body has stayed, and for how long.
typedef struct {
    Pose pose;
    double seconds;
} Rest;

typedef struct {
    uint32_t slot;
    bool is_motor;
    bool is_asleep;
    // A body that contacts can turn has the velocity of its centroid, and any other that of its
    // position.
    Velocity velocity;
    double since; // the time from which its motion is integrated
    SolidShape shape;
    double mass; // more than the shape's while it is squeezed
    LastHit last_hit;
    Rest rest;
    Hand hand;
    CoarseShape coarse;
} DynamicBody;

typedef ARRAY(DynamicBody) DynamicBodies;

static inline DynamicBody *dynamic_bodies_at(const DynamicBodies *list, const Bodies *bodies,
                                             uint32_t slot) {
    assert(bodies->records.items[slot].dynamic_index < list->count);
    return &list->items[bodies->records.items[slot].dynamic_index];
}

// Returns NULL unless the world is moving the body.
static inline DynamicBody *dynamic_bodies_find(const DynamicBodies *list, const Bodies *bodies,
                                               uint32_t slot) {
    return bodies_have(bodies, slot, BODY_DYNAMIC) ? dynamic_bodies_at(list, bodies, slot) : NULL;
}

// Returns the body's entry, which is added in reserved room if there is none. The body becomes
// dynamic unless it is grabbed. This and removal mark the body dirty, which wakes its island.
DynamicBody *dynamic_bodies_add(DynamicBodies *list, Bodies *bodies, uint32_t slot, double now);

// Removes the body's entry, if it has one.
void dynamic_bodies_remove(DynamicBodies *list, Bodies *bodies, uint32_t slot);

void dynamic_bodies_free(DynamicBodies *list);
