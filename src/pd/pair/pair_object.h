// What [collide] and [collide~] share: shape A at the left inlet, shape B at the right, and the
// messages that set and remove them.
#pragma once

#include "core/contact/pair_tracker.h"
#include "pd/runtime/object.h"

typedef struct {
    Object object;
    PairTracker tracker;
    // Stores a shape that has been checked, and may test the pair.
    void (*place)(void *self, PairSide side, Shape shape);
    // Receives the end events that removals and `flush` cause.
    void (*report)(void *self, const PairEvents *events);
    bool warned_of_ghost;
    bool warned_of_approximation;
} PairObject;

extern const Command pair_commands[];

// Warns, once, if a test ran out of its work budget.
void pair_object_warn_if_approximate(PairObject *pair);
