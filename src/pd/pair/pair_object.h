// What [collide] and [collide~] share: shape A at the left inlet, shape B at the right, and the
// messages that keep them.
#pragma once

#include "core/contact/pair_tracker.h"
#include "pd/runtime/object.h"

typedef struct {
    Object object;
    PairTracker tracker;
    // Takes a shape that has been checked, and tests if it should.
    void (*place)(void *self, Side side, Shape shape);
    // Hears of the ends that removals and `flush` force.
    void (*report)(void *self, const PairEvents *events);
    bool said_ghost;
    bool said_approximate;
} PairObject;

extern const Command pair_commands[];

// Says so, once, if some test was cut short.
void pair_object_mention_budget(PairObject *owner);
