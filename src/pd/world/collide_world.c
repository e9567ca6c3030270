// [collide.world]: its life, settings, steps and replies.
#include "pd/world/collide_world.h"

#include "pd/runtime/atom_writer.h"
#include "pd/world/collide_world_io.h"
#include "pd/world/world_entry.h"
#include "pd/world/world_replies.h"

enum { DEFAULT_RATE = 60, HIGHEST_RATE = 10000, REST_MILLISECONDS = 500 };

// Settings

static bool configure(WorldObject *self, WorldSettings settings, Reader *reader) {
    if (!read_end(reader) ||
        (self->world && !world_configure(self->world, settings, reader->problem))) {
        return false;
    }
    self->settings = settings;
    return true;
}

static bool on_wrap(void *object, Reader *reader) {
    WorldSettings settings = ((WorldObject *)object)->settings;
    return read_torus(reader, &settings.torus) && configure(object, settings, reader);
}

static bool on_release(void *object, Reader *reader) {
    WorldSettings settings = ((WorldObject *)object)->settings;
    return read_nonnegative(reader, "D", &settings.release) && configure(object, settings, reader);
}

static bool on_gravity(void *object, Reader *reader) {
    WorldSettings settings = ((WorldObject *)object)->settings;
    return read_vector(reader, "GX", "GY", &settings.gravity) &&
           configure(object, settings, reader);
}

static bool on_sweep(void *object, Reader *reader) {
    WorldSettings settings = ((WorldObject *)object)->settings;
    return read_switch(reader, &settings.sweep) && configure(object, settings, reader);
}

static bool on_exact(void *object, Reader *reader) {
    WorldSettings settings = ((WorldObject *)object)->settings;
    return read_switch(reader, &settings.exact) && configure(object, settings, reader);
}

static bool on_stay(void *object, Reader *reader) {
    WorldSettings settings = ((WorldObject *)object)->settings;
    return read_switch(reader, &settings.stay) && configure(object, settings, reader);
}

static bool on_rate(void *object, Reader *reader) {
    WorldObject *self = object;
    double rate = 0;
    if (!read_between(reader, "HZ", 0, HIGHEST_RATE, &rate) || !read_end(reader)) {
        return false;
    }
    step_clock_set_rate(&self->step_clock, rate);
    return true;
}

static bool set_rule(WorldObject *self, PairResponse response, Reader *reader) {
    const char *a = NULL;
    const char *b = NULL;
    double restitution = 0;
    return read_name_selector(reader, &a) && read_name_selector(reader, &b) &&
           (response != RESPONSE_BOUNCE || read_between(reader, "E", 0, 1, &restitution)) &&
           read_end(reader) &&
           world_set_rule(self->world, a, b, response, restitution, now_in(self), reader->problem);
}

static bool on_report(void *object, Reader *reader) {
    return set_rule(object, RESPONSE_REPORT, reader);
}

static bool on_ignore(void *object, Reader *reader) {
    return set_rule(object, RESPONSE_IGNORE, reader);
}

static bool on_bounce(void *object, Reader *reader) {
    return set_rule(object, RESPONSE_BOUNCE, reader);
}

static bool on_timeout(void *object, Reader *reader) {
    WorldObject *self = object;
    const char *name = NULL;
    double timeout = 0;
    return read_name_selector(reader, &name) && read_nonnegative(reader, "MS", &timeout) &&
           read_end(reader) &&
           world_set_timeout(self->world, name, timeout, now_in(self), reader->problem);
}

// Steps

static void say_notices(WorldObject *self) {
    unsigned notices = world_take_notices(self->world);
    if (notices & NOTICE_TRAPPED) {
        console_warn_once(&self->object.console, &self->said_trapped,
                          "a trapped body bounced too often in one step, and lost the rest of it");
    }
    if (notices & NOTICE_APPROXIMATE) {
        console_warn_once(
            &self->object.console, &self->said_approximate,
            "two shapes were too intricate to test in full: the result is approximate");
    }
}

static bool on_bang(void *object, Reader *reader) {
    WorldObject *self = object;
    if (!read_end(reader) || !dispatcher_begin_step(self->entry, reader->problem)) {
        return false;
    }
    if (!world_step(self->world, now_in(self), reader->problem)) {
        self->rests_until = now_in(self) + REST_MILLISECONDS;
        self->crowd = world_body_count(self->world);
        return false;
    }
    self->rests_until = 0;
    say_notices(self);
    return true;
}

// Refusing an overcrowded step takes longer than a tick, so trying at every one would freeze Pd.
static void on_tick(void *object) {
    const WorldObject *self = object;
    if (now_in(self) >= self->rests_until || world_body_count(self->world) < self->crowd) {
        object_receive(object, false, gensym("bang"), 0, NULL);
    }
}

static bool on_flush(void *object, Reader *reader) {
    WorldObject *self = object;
    if (!read_end(reader)) {
        return false;
    }
    world_flush(self->world, now_in(self));
    return true;
}

static bool hear(void *object, const Event *event) {
    WorldObject *self = object;
    write_event(&self->object.outbox, self->events, event, &self->settings.torus);
    return true;
}

static void send_events(void *object) {
    dispatcher_flush(((WorldObject *)object)->entry);
}

// Replies and files

static bool on_get(void *object, Reader *reader) {
    WorldObject *self = object;
    BodyKey selector;
    return read_selector(reader, &selector) && read_end(reader) &&
           world_reply_bodies(self->entry, selector, &self->object, self->events, reader->problem);
}

static bool on_status(void *object, Reader *reader) {
    WorldObject *self = object;
    if (!read_end(reader)) {
        return false;
    }
    double counts[] = {(double)world_body_count(self->world),
                       (double)world_contact_count(self->world)};
    outbox_numbers(&self->object.outbox, self->events, "status", counts, COUNT_OF(counts));
    return true;
}

static bool on_dump(void *object, Reader *reader) {
    WorldObject *self = object;
    return read_end(reader) &&
           world_reply_dump(self->entry, &self->object, self->shapes, reader->problem);
}

static bool on_write(void *object, Reader *reader) {
    WorldObject *self = object;
    return world_files_write(self->entry, self->patch, &self->object, reader);
}

static bool on_read(void *object, Reader *reader) {
    WorldObject *self = object;
    return world_files_read(self->entry, self->patch, &self->object, reader);
}

// The object

static void init(void *object) {
    WorldObject *self = object;
    self->events = object_add_outlet(&self->object);
    self->shapes = object_add_outlet(&self->object);
    self->patch = canvas_getcurrent();
    step_clock_init(&self->step_clock, on_tick, self);
    step_clock_set_rate(&self->step_clock, DEFAULT_RATE);
}

// Objects with no name meet the first world with none. Any further one is reached only by wires.
static bool on_arguments(void *object, Reader *reader) {
    WorldObject *self = object;
    t_symbol *name = gensym("");
    if (reader_has_more(reader) && !read_world_name(reader, &name)) {
        return false;
    }
    self->entry = named_world_acquire(name);
    if (self->entry && self->entry->world && name->s_name[0] == '\0') {
        named_world_release(self->entry);
        self->entry = named_world_acquire_private();
    }
    return self->entry || FAIL_MEMORY(reader->problem);
}

static bool start(void *object, Problem *problem) {
    WorldObject *self = object;
    if (!named_world_open_world(self->entry, self->settings, problem)) {
        return false;
    }
    self->world = self->entry->world;
    self->listener = (Listener){.object = &self->object, .hear = hear};
    dispatcher_join(self->entry, &self->listener, true);
    return true;
}

static void destroy(void *object) {
    WorldObject *self = object;
    if (self->world) {
        dispatcher_leave(self->entry, &self->listener);
        named_world_close_world(self->entry);
    }
    named_world_release(self->entry);
    step_clock_free(&self->step_clock);
    ARRAY_FREE(&self->alive_ids);
}

// Searched in order, so what comes thousands of times a step is first.
static const Command commands[] = {
    {"pos", world_on_pos, MESSAGE},
    {"shape", world_on_shape, MESSAGE},
    {"ghost", world_on_ghost, MESSAGE},
    {"jump", world_on_jump, MESSAGE},
    {"poses", world_on_poses, MESSAGE},
    {"bang", on_bang, MESSAGE},
    {"remove", world_on_remove, MESSAGE},
    {"clear", world_on_clear, MESSAGE},
    {"alive", world_on_alive, MESSAGE},
    {"velocity", world_on_velocity, MESSAGE},
    {"fix", world_on_fix, MESSAGE},
    {"report", on_report, MESSAGE},
    {"ignore", on_ignore, MESSAGE},
    {"bounce", on_bounce, MESSAGE},
    {"timeout", on_timeout, MESSAGE},
    {"gravity", on_gravity, MESSAGE},
    {"stay", on_stay, MESSAGE},
    {"flush", on_flush, MESSAGE},
    {"get", on_get, MESSAGE},
    {"status", on_status, MESSAGE},
    {"dump", on_dump, MESSAGE},
    {"write", on_write, MESSAGE},
    {"read", on_read, MESSAGE},
    {"rate", on_rate, FLAG(1)},
    {"wrap", on_wrap, FLAG_EITHER(2, 4)},
    {"release", on_release, FLAG(1)},
    {"sweep", on_sweep, SWITCH},
    {"exact", on_exact, SWITCH},
    {0},
};

static void add_methods(t_class *class) {
    (void)class;
    named_world_setup();
}

const ClassSpec collide_world_spec = {
    .name = "collide.world",
    .size = sizeof(WorldObject),
    .commands = commands,
    .keeps_shapes = true,
    .init = init,
    .on_arguments = on_arguments,
    .start = start,
    .after_message = send_events,
    .destroy = destroy,
    .add_methods = add_methods,
};
