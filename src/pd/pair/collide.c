// [collide]: the contact between two shapes, tested when a message asks.
#include "pd/pair/pair_object.h"
#include "pd/runtime/atom_writer.h"
#include "pd/runtime/contact_outlets.h"

// The warning about a missing shape waits this long, so that it comes after every clock set for the
// present logical time, such as the one with which a composite outputs at load.
#define INSTANT_MILLISECONDS 0.001

typedef struct {
    PairObject base;
    ContactOutlets outlets;
    bool is_hot;
    t_clock *missing_clock;
    bool warned_of_missing;
} Collide;

// `gap` is NULL when the pair was not measured.
static void queue_events(Collide *collide, const PairEvents *events, const double *gap) {
    Outbox *outbox = &collide->base.object.outbox;
    const Torus *torus = &collide->base.tracker.rules.torus;
    EventFields fields = contact_outlets_event_fields(&collide->outlets);
    for (int index = 0; index < events->count; index++) {
        write_event(outbox, collide->outlets.events, &events->events[index], torus, fields);
    }
    if (gap) {
        outbox_float(outbox, collide->outlets.gap, *gap);
    }
    for (int index = 0; index < events->count; index++) {
        const Event *event = &events->events[index];
        contact_outlets_follow(&collide->outlets, event, torus, event->kind == EVENT_BEGIN);
    }
}

static void report(void *self, const PairEvents *events) {
    queue_events(self, events, NULL);
}

static void test(Collide *collide) {
    if (!pair_tracker_is_complete(&collide->base.tracker)) {
        clock_delay(collide->missing_clock, INSTANT_MILLISECONDS);
        return;
    }
    clock_unset(collide->missing_clock);
    PairTracker *tracker = &collide->base.tracker;
    tracker->begin_fields = contact_outlets_begin_fields(&collide->outlets);
    tracker->other_fields = contact_outlets_event_fields(&collide->outlets);
    bool measures = tracker->other_fields != FIELDS_KEYS ||
                    outlet_is_wired(&collide->base.object.pd, OUTLET_GAP);
    double measured = 0;
    double *gap = measures ? &measured : NULL;
    PairEvents events = pair_tracker_test(tracker, logical_now(), gap);
    pair_object_warn_if_approximate(&collide->base);
    queue_events(collide, &events, gap);
}

static void warn_if_missing(Collide *collide) {
    const TrackedBody *bodies = collide->base.tracker.bodies;
    if (!pair_tracker_is_complete(&collide->base.tracker)) {
        const char *inlet = bodies[SIDE_A].geometry   ? "the right"
                            : bodies[SIDE_B].geometry ? "the left"
                                                      : "either";
        console_warn_once(&collide->base.object.console, &collide->warned_of_missing,
                          "a shape is missing: none has come to %s inlet", inlet);
    }
}

static void place(void *self, PairSide side, Shape shape) {
    Collide *collide = self;
    PairEvents events = pair_tracker_set_shape(&collide->base.tracker, side, shape.key,
                                               shape.geometry, shape.pose, logical_now());
    report(collide, &events);
    if (side == SIDE_A || collide->is_hot) {
        test(collide);
    }
}

static bool on_bang(void *self, Reader *reader) {
    Collide *collide = self;
    if (!read_end(reader)) {
        return false;
    }
    if (!reader->at_right_inlet || collide->is_hot) {
        test(collide);
    }
    return true;
}

static bool on_debounce(void *self, Reader *reader) {
    Collide *collide = self;
    return contact_outlets_debounce(&collide->outlets, reader);
}

static bool on_sweep(void *self, Reader *reader) {
    Collide *collide = self;
    return read_switch(reader, &collide->base.tracker.rules.sweep);
}

static bool on_hot(void *self, Reader *reader) {
    Collide *collide = self;
    return read_switch(reader, &collide->is_hot);
}

static bool on_detail(void *self, Reader *reader) {
    Collide *collide = self;
    return read_switch(reader, &collide->outlets.sends_detail);
}

static void init(void *self) {
    Collide *collide = self;
    collide->base.place = place;
    collide->base.report = report;
    collide->missing_clock = clock_new(collide, (t_method)warn_if_missing);
    object_add_right_inlet(&collide->base.object);
    contact_outlets_init(&collide->outlets, &collide->base.object);
}

static void destroy(void *self) {
    Collide *collide = self;
    clock_free(collide->missing_clock);
    contact_outlets_free(&collide->outlets);
    pair_tracker_free(&collide->base.tracker);
}

static const Command commands[] = {
    {"bang", on_bang, MESSAGE}, {"debounce", on_debounce, FLAG(2)}, {"sweep", on_sweep, SWITCH},
    {"hot", on_hot, SWITCH},    {"detail", on_detail, SWITCH},      {0},
};

const ClassSpec collide_spec = {
    .name = "collide",
    .size = sizeof(Collide),
    .commands = commands,
    .shared_commands = pair_commands,
    .keeps_shapes = true,
    .init = init,
    .destroy = destroy,
};
