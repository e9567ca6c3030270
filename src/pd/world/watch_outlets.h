// The output of [collide.watch]: its events, count, GAP, gate and voices. Nothing is measured for
// an outlet that has no wire.
#pragma once

#include "core/contact/watched_pairs.h"
#include "pd/runtime/contact_outlets.h"
#include "pd/world/voices.h"
#include "pd/world/world_hint.h"

typedef struct {
    Object object;
    NamedWorld *named;
    WorldHint hint;
    Listener listener;
    t_clock *start_clock;
    t_clock *timer; // It is set for the next dwell or hold that will be over.
    BodyKey a;
    BodyKey b;
    WatchedPairs watched;
    ContactOutlets outlets;
    Voices voices;
    double near;
    bool sends_far;
    bool sends_stay;
    bool has_sent_gap; // This applies to the step whose events are being sent.
    bool was_near;     // The latest step had a GAP to send.
} Watch;

static inline bool watch_selects(const Watch *self, BodyKey a, BodyKey b) {
    return key_selects(self->a, a) && key_selects(self->b, b);
}

// How much of a `begin` the outlets and `-min` will use.
EventFields watch_begin_fields(Watch *self);

// Reserves memory for one more pair, since a partly sent begin or a lost end would hang a note.
bool watch_make_room(Watch *self);

// Queues a begin or an end on every outlet. A begin that a step has just found brings the GAP.
void watch_queue_report(Watch *self, const PairReport *report, bool with_gap);

// Queues what follows the events of a step: the stays, and the GAP if no begin has brought it.
void watch_queue_step(Watch *self);

// Queues the last GAP after a pair has been near, unless `far` is off.
// Returns whether it did.
bool watch_queue_far(Watch *self);
