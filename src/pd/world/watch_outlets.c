// Queues the reports of a watch on its outlets, from right to left.
#include "pd/world/watch_outlets.h"

#include "pd/runtime/atom_writer.h"

// One begin queues at most this much, on all the outlets together.
enum { MESSAGES_PER_BEGIN = 8, ATOMS_PER_BEGIN = 48 };

enum { OUTLET_VOICES = OUTLET_EVENTS + 1 };

EventFields watch_begin_fields(Watch *self) {
    EventFields fields = contact_outlets_begin_fields(&self->outlets);
    bool needs_contact =
        self->watched.rules.least_speed > 0 || outlet_is_wired(&self->object.pd, OUTLET_VOICES);
    return fields == FIELDS_KEYS && needs_contact ? FIELDS_CONTACT : fields;
}

bool watch_make_room(Watch *self) {
    MessageBatch *batch = &self->object.outbox.waiting;
    return watched_pairs_reserve(&self->watched) &&
           voices_reserve(&self->voices, self->watched.map.count + 1) &&
           ARRAY_RESERVE(&batch->messages, batch->messages.count + MESSAGES_PER_BEGIN) &&
           ARRAY_RESERVE(&batch->atoms, batch->atoms.count + ATOMS_PER_BEGIN);
}

static Event in_argument_order(const Watch *self, const Event *event) {
    Event ordered = *event;
    if (!watch_selects(self, event->a, event->b)) {
        ordered.a = event->b;
        ordered.b = event->a;
        ordered.normal = vector_negate(event->normal);
        ordered.along_a = event->along_b;
        ordered.along_b = event->along_a;
    }
    return ordered;
}

// Measures the pair in a slot at its latest poses. It returns false if a body is missing.
static bool measure_slot(const Watch *self, uint32_t slot, EventFields fields, Event *stay) {
    const Event *begin = &self->watched.pairs.items[slot].begin;
    return world_measure(named_world_world(self->named), begin->a, begin->b, fields,
                         named_world_now(self->named), stay);
}

// GAP

// The world does not know which contacts the flags of this watch keep back.
static double least_reported_gap(const Watch *self) {
    double least = INFINITY;
    size_t left = self->watched.reported_count;
    for (uint32_t slot = 0; left > 0; slot++) {
        Event stay;
        if (self->watched.pairs.items[slot].is_reported) {
            left--;
            least =
                measure_slot(self, slot, FIELDS_CONTACT, &stay) ? lesser(least, stay.gap) : least;
        }
    }
    return least;
}

// Returns INFINITY when there is no GAP to send.
static double least_gap(Watch *self) {
    if (self->near == 0 &&
        (self->watched.reported_count == 0 || watched_pairs_has_rules(&self->watched))) {
        return least_reported_gap(self);
    }
    double gap = INFINITY;
    Problem problem;
    if (!world_least_gap(named_world_world(self->named), self->a, self->b, self->near, &gap,
                         &problem)) {
        console_error(&self->object.console, "near", problem.text);
        return INFINITY;
    }
    return gap;
}

// Each step sends one GAP: with its first begin, to keep right-to-left order, or else at its end.
static void queue_gap(Watch *self) {
    if (self->has_sent_gap || !named_world_world(self->named) ||
        !outlet_is_wired(&self->object.pd, OUTLET_GAP)) {
        return;
    }
    double gap = least_gap(self);
    if (isfinite(gap)) {
        outbox_float(&self->object.outbox, self->outlets.gap, gap);
        self->has_sent_gap = true;
        self->was_near = true;
    }
}

bool watch_queue_far(Watch *self) {
    bool sends = self->was_near && self->sends_far && self->near > 0;
    self->was_near = false;
    if (sends) {
        outbox_float(&self->object.outbox, self->outlets.gap, self->near);
    }
    return sends;
}

// Begins and ends

void watch_queue_report(Watch *self, const PairReport *report, bool with_gap) {
    const Torus *torus = named_world_torus(self->named);
    Event complete =
        dispatcher_complete(&self->named->dispatcher, &report->event, watch_begin_fields(self));
    Event event = in_argument_order(self, &complete);
    if (event.kind == EVENT_BEGIN) {
        event.point = wrap_for_output(torus, event.point);
        voices_begin(&self->voices, report->slot, &event);
    } else {
        voices_end(&self->voices, report->slot);
    }
    double count = (double)self->watched.reported_count;
    EventFields fields = contact_outlets_event_fields(&self->outlets);
    if (fields != FIELDS_KEYS) {
        write_event(&self->object.outbox, self->outlets.events, &event, torus, fields);
        outbox_numbers(&self->object.outbox, self->outlets.events, "count", &count, 1);
    }
    if (with_gap) {
        queue_gap(self);
    }
    contact_outlets_follow(&self->outlets, &event, torus, count > 0);
}

// Steps

static void queue_stays(Watch *self, EventFields fields) {
    WatchedPairs *watched = &self->watched;
    watched_pairs_sort_touching(watched);
    for (size_t index = 0; index < watched->in_order.count; index++) {
        uint32_t slot = watched->in_order.items[index];
        Event stay;
        if (watched->pairs.items[slot].is_reported && measure_slot(self, slot, fields, &stay)) {
            stay = in_argument_order(self, &stay);
            write_event(&self->object.outbox, self->outlets.events, &stay,
                        named_world_torus(self->named), fields);
        }
    }
}

void watch_queue_step(Watch *self) {
    EventFields fields = contact_outlets_event_fields(&self->outlets);
    if (self->sends_stay && fields != FIELDS_KEYS && named_world_world(self->named)) {
        queue_stays(self, fields);
    }
    queue_gap(self);
    if (!self->has_sent_gap) {
        watch_queue_far(self);
    }
    self->has_sent_gap = false;
}
