// [collide.watch]: the contacts of some pairs in a world, with no wire. It keeps the open pairs as
// it heard them, so its begins and ends alternate whenever it came and however the world goes.
#include "core/base/sort.h"
#include "core/contact/body_key_map.h"
#include "pd/runtime/atom_writer.h"
#include "pd/runtime/contact_outlets.h"
#include "pd/world/event_dispatch.h"
#include "pd/world/voices.h"

// At most, on all the outlets together.
enum { LETTERS_OF_A_BEGIN = 8, ATOMS_OF_A_BEGIN = 40 };

typedef struct {
    double began;
    uint32_t voice;
} OpenPair;

typedef struct {
    Object object;
    ContactOutlets outlets;
    Voices voices;
    NamedWorld *entry;
    Listener listener;
    t_clock *arrival_clock;
    BodyKey a;
    BodyKey b;
    BodyKeyMap open;          // the keys are in the world's order
    ARRAY(OpenPair) details;  // by slot of `open`
    ARRAY(uint32_t) in_order; // slots; there is always room for all, so that ending cannot fail
    size_t ended;             // how many of those, while the loss of the world is being told
    double near;
    bool sends_stay;
    bool has_sent_gap; // for the step whose events are being heard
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

// A step has one GAP. It goes with the first begin, to keep right to left, or else comes last.
static void queue_gap(Watch *self) {
    double gap = INFINITY;
    Problem problem;
    if (self->has_sent_gap) {
        return;
    }
    if (!world_least_gap(named_world_world(self->entry), self->a, self->b, self->near, &gap,
                         &problem)) {
        console_error(&self->object.console, "near", problem.text);
    } else if (isfinite(gap)) {
        outbox_float(&self->object.outbox, self->outlets.gap, gap);
        self->has_sent_gap = true;
    }
}

// Begins and ends

static void announce(Watch *self, const Event *event, bool with_gap) {
    Outbox *outbox = &self->object.outbox;
    double count = (double)self->open.count;
    write_event(outbox, self->outlets.events, event, named_world_torus(self->entry));
    outbox_numbers(outbox, self->outlets.events, "count", &count, 1);
    if (with_gap) {
        queue_gap(self);
    }
    contact_outlets_follow(&self->outlets, event, named_world_torus(self->entry), count > 0);
}

// A begin that could be heard only in part, or whose end might not be, would hang a note.
static bool make_room_for_pair(Watch *self) {
    size_t total = self->open.count + 1;
    MessageBatch *mail = &self->object.outbox.waiting;
    return ARRAY_RESERVE(&self->details, total) && ARRAY_RESERVE(&self->in_order, total) &&
           ARRAY_RESERVE(&mail->messages, mail->messages.count + LETTERS_OF_A_BEGIN) &&
           ARRAY_RESERVE(&mail->atoms, mail->atoms.count + ATOMS_OF_A_BEGIN);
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
    begin.point = wrap_for_output(named_world_torus(self->entry), begin.point);
    self->details.items[slot] =
        (OpenPair){named_world_now(self->entry), voices_begin(&self->voices, slot, &begin)};
    announce(self, &begin, is_from_step && named_world_world(self->entry));
}

static void end_pair(Watch *self, const Event *event) {
    uint32_t slot = key_map_find(&self->open, (KeyPair){event->a, event->b});
    if (slot == NO_INDEX) {
        return;
    }
    voices_end(&self->voices, slot, self->details.items[slot].voice);
    key_map_remove(&self->open, slot);
    Event end = in_argument_order(self, *event);
    announce(self, &end, false);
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

// One end at a time, so that the room that its begin found in the outbox is enough.
static bool lose_world(void *object) {
    Watch *self = object;
    if (self->open.count == 0) {
        self->ended = 0;
        self->has_sent_gap = false;
        return false;
    }
    if (self->ended == 0) {
        put_in_order(self);
    }
    uint32_t slot = self->in_order.items[self->ended++];
    KeyPair keys = self->open.slots.items[slot].keys;
    double duration = named_world_now(self->entry) - self->details.items[slot].began;
    end_pair(self, &(Event){.kind = EVENT_END, .a = keys.a, .b = keys.b, .duration = duration});
    return true;
}

// This waits for a clock because a box has no wires yet when it is created.
static void on_arrival(Watch *self) {
    World *world = named_world_world(self->entry);
    Events begins = {0};
    Problem problem;
    if (world && !world_list_contacts(world, self->a, self->b, named_world_now(self->entry),
                                      &begins, &problem)) {
        console_error(&self->object.console, "begin", problem.text);
        begins.count = 0;
    }
    for (size_t index = 0; index < begins.count; index++) {
        begin_pair(self, &begins.items[index], false);
    }
    ARRAY_FREE(&begins);
    dispatcher_speak(self->entry, &self->object);
}

// Steps

static void queue_stays(Watch *self, World *world) {
    put_in_order(self);
    for (size_t index = 0; index < self->in_order.count; index++) {
        KeyPair keys = self->open.slots.items[self->in_order.items[index]].keys;
        Event stay;
        if (world_measure(world, keys.a, keys.b, named_world_now(self->entry), &stay)) {
            stay = in_argument_order(self, stay);
            write_event(&self->object.outbox, self->outlets.events, &stay,
                        named_world_torus(self->entry));
        }
    }
}

static bool hear_step(Watch *self) {
    World *world = named_world_world(self->entry);
    if (!world || (self->open.count == 0 && self->near == 0)) {
        return false;
    }
    if (self->sends_stay) {
        queue_stays(self, world);
    }
    queue_gap(self);
    return true;
}

static bool hear(void *object, const Event *event) {
    Watch *self = object;
    if (event->kind == EVENT_STEP) {
        bool has_mail = hear_step(self);
        self->has_sent_gap = false;
        return has_mail;
    }
    if (!selects(self, event->a, event->b) && !selects(self, event->b, event->a)) {
        return false;
    }
    if (event->kind == EVENT_BEGIN) {
        begin_pair(self, event, true);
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

// NAME [ID]. A `*` after the name is its id, unless a number follows: then it is the next name.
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
    self->entry = named_world_acquire(name);
    if (!self->entry) {
        return FAIL_MEMORY(reader->problem);
    }
    self->listener = (Listener){.object = &self->object, .hear = hear, .lose_world = lose_world};
    dispatcher_join(self->entry, &self->listener, false);
    return true;
}

static void init(void *object) {
    Watch *self = object;
    contact_outlets_init(&self->outlets, &self->object);
    self->voices.outbox = &self->object.outbox;
    self->arrival_clock = clock_new(self, (t_method)on_arrival);
    clock_delay(self->arrival_clock, 0);
}

static void destroy(void *object) {
    Watch *self = object;
    if (self->entry) {
        dispatcher_leave(self->entry, &self->listener);
        named_world_release(self->entry);
    }
    clock_free(self->arrival_clock);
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
