// [collide.watch] reports the contacts of selected pairs in a named world. It keeps its own set of
// open pairs, so begins and ends alternate even if it is created late or the world is deleted. This
// file has its creation, its messages and what it hears from the world.
#include "pd/world/watch_outlets.h"

static bool selects_pair(const Watch *self, KeyPair keys) {
    return watch_selects(self, keys.a, keys.b) || watch_selects(self, keys.b, keys.a);
}

// Waiting begins and ends

static void set_timer(Watch *self) {
    double due = watched_pairs_next_due(&self->watched);
    if (isfinite(due)) {
        clock_delay(self->timer, greater(due - logical_now(), 0));
    } else {
        clock_unset(self->timer);
    }
}

// Each call sends one report, so that the outbox space reserved for one begin is enough.
static void on_timer(Watch *self) {
    PairReport report;
    if (watched_pairs_take_due(&self->watched, named_world_now(self->named), &report)) {
        watch_queue_report(self, &report, false);
    }
    set_timer(self);
    dispatcher_flush_listener(&self->named->dispatcher, &self->object);
}

static bool end_one_held_pair(void *object) {
    Watch *self = object;
    PairReport report;
    if (!watched_pairs_take_held(&self->watched, &report)) {
        return false;
    }
    watch_queue_report(self, &report, false);
    return true;
}

static bool on_world_closed(void *object) {
    Watch *self = object;
    if (end_one_held_pair(self)) {
        return true;
    }
    watched_pairs_end_all(&self->watched, named_world_now(self->named));
    self->has_sent_gap = false;
    return end_one_held_pair(self) || watch_queue_far(self);
}

// The world's events

static void begin_pair(Watch *self, const Event *event, bool is_from_step) {
    if (!watch_make_room(self)) {
        console_error(&self->object.console, "begin", "out of memory");
        return;
    }
    Event begin = dispatcher_complete(&self->named->dispatcher, event, watch_begin_fields(self));
    PairReport report;
    if (watched_pairs_begin(&self->watched, &begin, named_world_now(self->named), &report)) {
        watch_queue_report(self, &report, is_from_step);
    }
    set_timer(self);
}

static void end_pair(Watch *self, const Event *end) {
    PairReport report;
    if (watched_pairs_end(&self->watched, end, named_world_now(self->named), &report)) {
        watch_queue_report(self, &report, false);
    } else if (self->named->dispatcher.is_ending_all) {
        end_one_held_pair(self);
    }
    set_timer(self);
}

// Reports the contacts that were open before the object existed. It runs from a clock, because a
// box has no wires yet when it is created.
static void report_open_contacts(Watch *self) {
    draft_queue_run(&self->object.instance->drafts);
    World *world = named_world_world(self->named);
    Events begins = {0};
    Problem problem;
    if (world && !world_list_contacts(world, self->a, self->b, watch_begin_fields(self),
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

// A watch measures its own stays, so it needs only the numbers of a begin.
static EventFields wanted_fields(void *object, EventKind kind, KeyPair keys) {
    return kind == EVENT_BEGIN && selects_pair(object, keys) ? watch_begin_fields(object)
                                                             : FIELDS_KEYS;
}

static bool on_event(void *object, const Event *event) {
    Watch *self = object;
    KeyPair keys = {event->a, event->b};
    if (event->kind == EVENT_STEP) {
        watch_queue_step(self);
    } else if (event->kind == EVENT_BEGIN && selects_pair(self, keys)) {
        begin_pair(self, event, true);
    } else if (event->kind == EVENT_END && selects_pair(self, keys)) {
        end_pair(self, event);
    } else {
        return false;
    }
    return true;
}

// Messages

static bool on_stay(void *object, Reader *reader) {
    return read_switch(reader, &((Watch *)object)->sends_stay);
}

static bool on_far(void *object, Reader *reader) {
    return read_switch(reader, &((Watch *)object)->sends_far);
}

static bool on_detail(void *object, Reader *reader) {
    return read_switch(reader, &((Watch *)object)->outlets.sends_detail);
}

// A pair that is waiting follows the new setting.
static bool change_setting(Watch *self, Reader *reader, const char *what, double *setting) {
    if (!read_nonnegative_setting(reader, what, setting)) {
        return false;
    }
    set_timer(self);
    return true;
}

static bool on_near(void *object, Reader *reader) {
    Watch *self = object;
    return change_setting(self, reader, "D", &self->near);
}

static bool on_min(void *object, Reader *reader) {
    Watch *self = object;
    return change_setting(self, reader, "SPEED", &self->watched.rules.least_speed);
}

static bool on_holdoff(void *object, Reader *reader) {
    Watch *self = object;
    return change_setting(self, reader, "MS", &self->watched.rules.holdoff);
}

static bool on_dwell(void *object, Reader *reader) {
    Watch *self = object;
    return change_setting(self, reader, "MS", &self->watched.rules.dwell);
}

static bool on_hold(void *object, Reader *reader) {
    Watch *self = object;
    return change_setting(self, reader, "MS", &self->watched.rules.hold);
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
                                .on_end_all = end_one_held_pair,
                                .on_world_closed = on_world_closed};
    dispatcher_add_listener(&self->named->dispatcher, &self->listener, false);
    world_hint_start_with_groups(&self->hint, &self->object, self->named, self->a.name,
                                 self->b.name);
    return true;
}

static void init(void *object) {
    Watch *self = object;
    contact_outlets_init(&self->outlets, &self->object);
    self->sends_far = true;
    self->voices.outbox = &self->object.outbox;
    self->start_clock = clock_new(self, (t_method)report_open_contacts);
    self->timer = clock_new(self, (t_method)on_timer);
    clock_delay(self->start_clock, 0);
}

static void destroy(void *object) {
    Watch *self = object;
    world_hint_free(&self->hint);
    if (self->named) {
        dispatcher_remove_listener(&self->named->dispatcher, &self->listener);
        named_world_release(self->named);
    }
    clock_free(self->start_clock);
    clock_free(self->timer);
    contact_outlets_free(&self->outlets);
    voices_free(&self->voices);
    watched_pairs_free(&self->watched);
}

static const Command commands[] = {
    {"stay", on_stay, SWITCH},
    {"near", on_near, FLAG(1)},
    {"far", on_far, SWITCH},
    {"detail", on_detail, SWITCH},
    {"min", on_min, FLAG(1)},
    {"holdoff", on_holdoff, FLAG(1)},
    {"dwell", on_dwell, FLAG(1)},
    {"hold", on_hold, FLAG(1)},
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
