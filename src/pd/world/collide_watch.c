// [collide.watch] reports the contacts of selected pairs in a named world. It keeps its own set of
// open pairs, so begins and ends alternate even if it is created late or the world is deleted.
#include "core/base/sort.h"
#include "core/contact/body_key_map.h"
#include "pd/runtime/atom_writer.h"
#include "pd/runtime/contact_outlets.h"
#include "pd/world/named_world.h"
#include "pd/world/voices.h"

#include <assert.h>

// One begin queues at most this much, on all the outlets together.
enum { MESSAGES_PER_BEGIN = 8, ATOMS_PER_BEGIN = 40 };

typedef struct {
    double began;
    uint32_t voice;
} OpenPair;

typedef struct {
    Object object;
    ContactOutlets outlets;
    Voices voices;
    NamedWorld *named;
    Listener listener;
    t_clock *start_clock;
    BodyKey a;
    BodyKey b;
    BodyKeyMap open;         // The two keys of a pair are in the world's order.
    ARRAY(OpenPair) details; // They are indexed by slot of `open`.
    // There is always room for every slot, so ending cannot fail.
    ARRAY(uint32_t) in_order;
    size_t ended; // This many of `in_order` have been ended since the world closed.
    double near;
    bool sends_stay;
    bool has_sent_gap; // This applies to the step whose events are being sent.
} Watch;

static bool selects(const Watch *self, BodyKey a, BodyKey b) {
    return key_selects(self->a, a) && key_selects(self->b, b);
}

static Event in_argument_order(const Watch *self, Event event) {
    if (!selects(self, event.a, event.b)) {
        BodyKey first = event.b;
        event.b = event.a;
        event.a = first;
        event.normal = vector_negate(event.normal);
    }
    return event;
}

// Each step sends one GAP: with its first begin, to keep right-to-left order, or else at its end.
static void queue_gap(Watch *self) {
    double gap = INFINITY;
    Problem problem;
    if (self->has_sent_gap) {
        return;
    }
    if (!world_least_gap(named_world_world(self->named), self->a, self->b, self->near, &gap,
                         &problem)) {
        console_error(&self->object.console, "near", problem.text);
    } else if (isfinite(gap)) {
        outbox_float(&self->object.outbox, self->outlets.gap, gap);
        self->has_sent_gap = true;
    }
}

// Begins and ends

static void queue_change(Watch *self, const Event *event, bool with_gap) {
    Outbox *outbox = &self->object.outbox;
    double count = (double)self->open.count;
    write_event(outbox, self->outlets.events, event, named_world_torus(self->named),
                FIELDS_CONTACT);
    outbox_numbers(outbox, self->outlets.events, "count", &count, 1);
    if (with_gap) {
        queue_gap(self);
    }
    contact_outlets_follow(&self->outlets, event, named_world_torus(self->named), count > 0);
}

// Reserves memory first, since a partly sent begin or a lost end would hang a note.
static bool make_room_for_pair(Watch *self) {
    size_t total = self->open.count + 1;
    MessageBatch *batch = &self->object.outbox.waiting;
    return ARRAY_RESERVE(&self->details, total) && ARRAY_RESERVE(&self->in_order, total) &&
           ARRAY_RESERVE(&batch->messages, batch->messages.count + MESSAGES_PER_BEGIN) &&
           ARRAY_RESERVE(&batch->atoms, batch->atoms.count + ATOMS_PER_BEGIN);
}

static void begin_pair(Watch *self, const Event *event, bool is_from_step) {
    KeyPair keys = {event->a, event->b};
    if (key_map_find(&self->open, keys) != NO_INDEX) {
        return;
    }
    uint32_t slot = make_room_for_pair(self) ? key_map_add(&self->open, keys) : NO_INDEX;
    if (slot == NO_INDEX) {
        console_error(&self->object.console, "begin", "out of memory");
        return;
    }
    Event begin = in_argument_order(self, *event);
    begin.point = wrap_for_output(named_world_torus(self->named), begin.point);
    self->details.items[slot] =
        (OpenPair){named_world_now(self->named), voices_begin(&self->voices, slot, &begin)};
    queue_change(self, &begin, is_from_step && named_world_world(self->named));
}

static void end_pair(Watch *self, const Event *event) {
    uint32_t slot = key_map_find(&self->open, (KeyPair){event->a, event->b});
    if (slot == NO_INDEX) {
        return;
    }
    voices_end(&self->voices, slot, self->details.items[slot].voice);
    key_map_remove(&self->open, slot);
    Event end = in_argument_order(self, *event);
    queue_change(self, &end, false);
}

static bool pair_precedes(const void *a, const void *b, const void *context) {
    const KeySlot *slots = context;
    return key_pair_precedes(slots[*(const uint32_t *)a].keys, slots[*(const uint32_t *)b].keys);
}

static void put_in_order(Watch *self) {
    self->in_order.count = 0;
    for (uint32_t slot = 0; self->in_order.count < self->open.count; slot++) {
        if (self->open.slots.items[slot].is_used) {
            ARRAY_APPEND(&self->in_order, slot);
        }
    }
    sort_items(self->in_order.items, self->in_order.count, sizeof *self->in_order.items,
               pair_precedes, self->open.slots.items);
}

// Ends one pair in each call, so that the outbox space reserved for its begin is enough.
static bool on_world_closed(void *object) {
    Watch *self = object;
    if (self->open.count == 0) {
        self->ended = 0;
        self->has_sent_gap = false;
        return false;
    }
    if (self->ended == 0) {
        put_in_order(self);
    }
    assert(self->ended < self->in_order.count);
    uint32_t slot = self->in_order.items[self->ended++];
    KeyPair keys = self->open.slots.items[slot].keys;
    double duration = named_world_now(self->named) - self->details.items[slot].began;
    end_pair(self, &(Event){.kind = EVENT_END, .a = keys.a, .b = keys.b, .duration = duration});
    return true;
}

// Reports the contacts that were open before the object existed. It runs from a clock, because a
// box has no wires yet when it is created.
static void report_open_contacts(Watch *self) {
    World *world = named_world_world(self->named);
    Events begins = {0};
    Problem problem;
    if (world && !world_list_contacts(world, self->a, self->b, FIELDS_CONTACT,
                                      named_world_now(self->named), &begins, &problem)) {
        console_error(&self->object.console, "begin", problem.text);
        begins.count = 0;
    }
    for (size_t index = 0; index < begins.count; index++) {
        begin_pair(self, &begins.items[index], false);
    }
    ARRAY_FREE(&begins);
    dispatcher_flush_listener(&self->named->dispatcher, &self->object);
}

// Steps

static void queue_stays(Watch *self, World *world) {
    put_in_order(self);
    for (size_t index = 0; index < self->in_order.count; index++) {
        KeyPair keys = self->open.slots.items[self->in_order.items[index]].keys;
        Event stay;
        if (world_measure(world, keys.a, keys.b, FIELDS_CONTACT, named_world_now(self->named),
                          &stay)) {
            stay = in_argument_order(self, stay);
            write_event(&self->object.outbox, self->outlets.events, &stay,
                        named_world_torus(self->named), FIELDS_CONTACT);
        }
    }
}

static bool on_step(Watch *self) {
    World *world = named_world_world(self->named);
    if (!world || (self->open.count == 0 && self->near == 0)) {
        return false;
    }
    if (self->sends_stay) {
        queue_stays(self, world);
    }
    queue_gap(self);
    return true;
}

static EventFields wanted_fields(void *object, EventKind kind, KeyPair keys) {
    bool is_selected = selects(object, keys.a, keys.b) || selects(object, keys.b, keys.a);
    return kind == EVENT_BEGIN && is_selected ? FIELDS_CONTACT : FIELDS_KEYS;
}

static bool on_event(void *object, const Event *event) {
    Watch *self = object;
    if (event->kind == EVENT_STEP) {
        bool has_output = on_step(self);
        self->has_sent_gap = false;
        return has_output;
    }
    if (!selects(self, event->a, event->b) && !selects(self, event->b, event->a)) {
        return false;
    }
    if (event->kind == EVENT_BEGIN) {
        Event begin = dispatcher_complete(&self->named->dispatcher, event, FIELDS_CONTACT);
        begin_pair(self, &begin, true);
    } else if (event->kind == EVENT_END) {
        end_pair(self, event);
    }
    return true;
}

// Messages

static bool on_stay(void *object, Reader *reader) {
    return read_switch(reader, &((Watch *)object)->sends_stay);
}

static bool on_near(void *object, Reader *reader) {
    double near = 0;
    if (!read_nonnegative(reader, "D", &near) || !read_end(reader)) {
        return false;
    }
    ((Watch *)object)->near = near;
    return true;
}

static bool on_debounce(void *object, Reader *reader) {
    return contact_outlets_debounce(&((Watch *)object)->outlets, reader);
}

static bool on_voices(void *object, Reader *reader) {
    Watch *self = object;
    int count = 0;
    if (!read_whole(reader, "N", 1, LIMIT_VOICES, &count) || !read_end(reader)) {
        return false;
    }
    if (!self->voices.outlet) {
        if (!reader->is_creating) {
            return FAIL(reader->problem, "there is no outlet for voices: create it with -voices N");
        }
        self->voices.outlet = object_add_outlet(&self->object);
    }
    return voices_resize(&self->voices, (size_t)count) || FAIL_MEMORY(reader->problem);
}

// The object

// Reads NAME [ID]. A `*` after the name is its id, or the next name if a number follows it.
static bool read_side(Reader *reader, BodyKey *side) {
    *side = ANY_BODY;
    if (reader_has_more(reader) && !read_name_selector(reader, &side->name)) {
        return false;
    }
    if (reader_at_number(reader)) {
        return read_id(reader, &side->id);
    }
    Reader ahead = *reader;
    if (reader_accept(&ahead, "*") && !reader_at_number(&ahead)) {
        *reader = ahead;
    }
    return true;
}

static bool on_arguments(void *object, Reader *reader) {
    Watch *self = object;
    t_symbol *name = gensym("");
    if ((reader_has_more(reader) && !read_world_name(reader, &name)) ||
        !read_side(reader, &self->a) || !read_side(reader, &self->b)) {
        return false;
    }
    self->named = named_world_acquire(name);
    if (!self->named) {
        return FAIL_MEMORY(reader->problem);
    }
    self->listener = (Listener){.object = &self->object,
                                .on_event = on_event,
                                .wanted_fields = wanted_fields,
                                .on_world_closed = on_world_closed};
    dispatcher_add_listener(&self->named->dispatcher, &self->listener, false);
    return true;
}

static void init(void *object) {
    Watch *self = object;
    contact_outlets_init(&self->outlets, &self->object);
    self->voices.outbox = &self->object.outbox;
    self->start_clock = clock_new(self, (t_method)report_open_contacts);
    clock_delay(self->start_clock, 0);
}

static void destroy(void *object) {
    Watch *self = object;
    if (self->named) {
        dispatcher_remove_listener(&self->named->dispatcher, &self->listener);
        named_world_release(self->named);
    }
    clock_free(self->start_clock);
    contact_outlets_free(&self->outlets);
    voices_free(&self->voices);
    key_map_free(&self->open);
    ARRAY_FREE(&self->details);
    ARRAY_FREE(&self->in_order);
}

static const Command commands[] = {
    {"stay", on_stay, MESSAGE},
    {"near", on_near, FLAG(1)},
    {"debounce", on_debounce, FLAG(2)},
    {"voices", on_voices, FLAG(1)},
    {0},
};

const ClassSpec collide_watch_spec = {
    .name = "collide.watch",
    .size = sizeof(Watch),
    .commands = commands,
    .init = init,
    .on_arguments = on_arguments,
    .destroy = destroy,
};
