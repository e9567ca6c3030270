// [collide.world] holds bodies and reports their contacts. This file has its creation, its steps,
// and the messages about bodies and settings.
#include "pd/world/collide_world.h"

#include "core/world/world_dynamics.h"
#include "pd/runtime/atom_writer.h"
#include "pd/runtime/shape_reader.h"
#include "pd/world/body_intake.h"

enum { DEFAULT_RATE = 60, HIGHEST_RATE = 10000, RETRY_MILLISECONDS = 500 };

// Bodies

static bool on_shape(void *object, Reader *reader) {
    WorldObject *self = object;
    Shape shape;
    if (!read_shape(reader, &shape)) {
        return false;
    }
    bool succeeded = named_world_take_shape(self->named, shape, reader->problem);
    geometry_release(shape.geometry);
    return succeeded;
}

static bool on_ghost(void *object, Reader *reader) {
    (void)reader;
    WorldObject *self = object;
    if (!torus_wraps(&self->settings.torus)) {
        console_warn_once(&self->object.console, &self->warned_ghost,
                          "ghosts are ignored: use -wrap to collide across the edges");
    }
    return true;
}

static bool on_pos(void *object, Reader *reader) {
    WorldObject *self = object;
    BodyKey selector;
    Pose pose = {0};
    if (!read_selector(reader, &selector)) {
        return false;
    }
    const double *angle = reader->count > 2 ? &pose.angle : NULL;
    return read_pose(reader, &pose) && read_end(reader) &&
           world_move(self->world, selector, pose.position, angle, now_in(self), reader->problem);
}

static bool on_jump(void *object, Reader *reader) {
    WorldObject *self = object;
    Jump jump;
    if (!read_jump(reader, &jump)) {
        return false;
    }
    if (!jump.has_position) {
        world_jump(self->world, jump.selector);
        return true;
    }
    const double *angle = jump.has_angle ? &jump.pose.angle : NULL;
    return world_jump_to(self->world, jump.selector, jump.pose.position, angle, now_in(self),
                         reader->problem);
}

static bool read_column(Reader *reader, const char *what, size_t count, Column *column) {
    PdArray array;
    if (!read_array(reader, what, &array)) {
        return false;
    }
    *column = pd_array_column(array);
    return array.count == count ||
           FAIL(reader->problem, "the arrays differ in size: XS has %d elements and %s has %d",
                (int)count, what, (int)array.count);
}

static bool on_poses(void *object, Reader *reader) {
    WorldObject *self = object;
    const char *name = NULL;
    PdArray xs;
    Column ys;
    Column angles;
    if (!read_name_selector(reader, &name) || !read_array(reader, "XS", &xs) ||
        !read_column(reader, "YS", xs.count, &ys)) {
        return false;
    }
    bool has_angles = reader_has_more(reader);
    return (!has_angles || read_column(reader, "ANGLES", xs.count, &angles)) && read_end(reader) &&
           world_move_all(self->world, name, pd_array_column(xs), ys, has_angles ? &angles : NULL,
                          xs.count, now_in(self), reader->problem);
}

static bool on_alive(void *object, Reader *reader) {
    WorldObject *self = object;
    const char *name = NULL;
    if (!read_name_selector(reader, &name)) {
        return false;
    }
    size_t count = (size_t)reader->count;
    if (!ARRAY_RESERVE(&self->alive_ids, count) ||
        !body_origins_set(&self->named->origins, (BodyKey){name, ANY_ID}, ORIGIN_TRANSIENT)) {
        return FAIL_MEMORY(reader->problem);
    }
    for (size_t index = 0; index < count; index++) {
        if (!read_id_selector(reader, &self->alive_ids.items[index])) {
            return false;
        }
    }
    world_keep_alive(self->world, name, self->alive_ids.items, count, now_in(self));
    return true;
}

static bool on_remove(void *object, Reader *reader) {
    WorldObject *self = object;
    BodyKey selector;
    if (!read_removal(reader, &selector)) {
        return false;
    }
    named_world_take_removal(self->named, selector);
    return true;
}

static bool on_clear(void *object, Reader *reader) {
    WorldObject *self = object;
    if (!read_end(reader)) {
        return false;
    }
    named_world_take_removal(self->named, ANY_BODY);
    dispatcher_end_all(&self->named->dispatcher);
    return true;
}

// Settings

static bool on_wrap(void *object, Reader *reader) {
    WorldSettings settings = ((WorldObject *)object)->settings;
    return read_torus(reader, &settings.torus) && apply_settings(object, settings, reader);
}

static bool on_release(void *object, Reader *reader) {
    WorldSettings settings = ((WorldObject *)object)->settings;
    return read_nonnegative(reader, "D", &settings.release) &&
           apply_settings(object, settings, reader);
}

static bool on_sweep(void *object, Reader *reader) {
    WorldSettings settings = ((WorldObject *)object)->settings;
    return read_switch(reader, &settings.sweep) && apply_settings(object, settings, reader);
}

static bool on_exact(void *object, Reader *reader) {
    WorldSettings settings = ((WorldObject *)object)->settings;
    return read_switch(reader, &settings.exact) && apply_settings(object, settings, reader);
}

static bool on_stay(void *object, Reader *reader) {
    WorldSettings settings = ((WorldObject *)object)->settings;
    return read_switch(reader, &settings.stay) && apply_settings(object, settings, reader);
}

static bool on_detail(void *object, Reader *reader) {
    return read_switch(reader, &((WorldObject *)object)->sends_detail);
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

static bool on_report(void *object, Reader *reader) {
    return apply_rule(object, RESPONSE_REPORT, reader);
}

static bool on_ignore(void *object, Reader *reader) {
    return apply_rule(object, RESPONSE_IGNORE, reader);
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

static void warn_of_notices(WorldObject *self) {
    unsigned notices = world_take_notices(self->world);
    if (notices & NOTICE_CRUSHED) {
        console_warn_once(&self->object.console, &self->warned_crushed,
                          "a body is crushed between walls, and may pass through one");
    }
    if (notices & NOTICE_DROPPED_TIME) {
        console_warn_once(&self->object.console, &self->warned_dropped_time,
                          "a long step was too much work, so the bodies skipped the rest of it");
    }
    if (notices & NOTICE_APPROXIMATE) {
        console_warn_once(
            &self->object.console, &self->warned_approximate,
            "two shapes were too intricate to test in full: the result is approximate");
    }
}

static bool on_bang(void *object, Reader *reader) {
    WorldObject *self = object;
    if (!read_end(reader) || !dispatcher_begin_step(&self->named->dispatcher, reader->problem)) {
        return false;
    }
    if (!world_step(self->world, now_in(self), reader->problem)) {
        self->retry_time = now_in(self) + RETRY_MILLISECONDS;
        self->refused_body_count = world_body_count(self->world);
        return false;
    }
    self->retry_time = 0;
    warn_of_notices(self);
    return true;
}

// Refusing an overcrowded step takes longer than a tick, so retrying at every tick would freeze Pd.
static void on_tick(void *object) {
    const WorldObject *self = object;
    if (now_in(self) >= self->retry_time ||
        world_body_count(self->world) < self->refused_body_count) {
        object_receive(object, false, gensym("bang"), 0, NULL);
    }
}

static bool on_flush(void *object, Reader *reader) {
    WorldObject *self = object;
    if (!read_end(reader)) {
        return false;
    }
    world_flush(self->world, now_in(self));
    dispatcher_end_all(&self->named->dispatcher);
    return true;
}

static EventFields wanted_fields(void *object, EventKind kind, KeyPair keys) {
    (void)kind;
    (void)keys;
    WorldObject *self = object;
    if (!outlet_is_wired(&self->object.pd, 0)) {
        return FIELDS_KEYS;
    }
    return self->sends_detail ? FIELDS_DETAIL : FIELDS_CONTACT;
}

// Returns whether there were any.
static bool write_departures(WorldObject *self) {
    bool has_written = false;
    BodyKey key;
    while (world_take_departure(self->world, &key)) {
        write_keyed(&self->object.outbox, self->events, "left", key, NULL, 0);
        has_written = true;
    }
    return has_written;
}

static bool on_event(void *object, const Event *event) {
    WorldObject *self = object;
    if (event->kind == EVENT_STEP) {
        return write_departures(self);
    }
    EventFields fields = wanted_fields(self, event->kind, (KeyPair){event->a, event->b});
    if (fields == FIELDS_KEYS) {
        return false;
    }
    Event complete = dispatcher_complete(&self->named->dispatcher, event, fields);
    write_event(&self->object.outbox, self->events, &complete, &self->settings.torus, fields);
    return true;
}

static void send_events(void *object) {
    dispatcher_flush(&((WorldObject *)object)->named->dispatcher);
}

// The object

static void init(void *object) {
    WorldObject *self = object;
    self->events = object_add_outlet(&self->object);
    self->shapes = object_add_outlet(&self->object);
    self->patch = canvas_getcurrent();
    self->timescale = 1;
    step_clock_init(&self->step_clock, on_tick, self);
    step_clock_set_rate(&self->step_clock, DEFAULT_RATE);
}

// Objects that name no world use the first unnamed one. A further unnamed world is private.
static bool on_arguments(void *object, Reader *reader) {
    WorldObject *self = object;
    t_symbol *name = gensym("");
    if (reader_has_more(reader) && !read_world_name(reader, &name)) {
        return false;
    }
    self->named = named_world_acquire(name);
    if (self->named && named_world_world(self->named) && name->s_name[0] == '\0') {
        named_world_release(self->named);
        self->named = named_world_acquire_private();
    }
    return self->named || FAIL_MEMORY(reader->problem);
}

static bool start(void *object, Problem *problem) {
    WorldObject *self = object;
    if (!named_world_open(self->named, self->settings, problem)) {
        return false;
    }
    self->world = named_world_world(self->named);
    world_set_timescale(self->world, self->timescale);
    world_set_bounds(self->world, self->has_bounds ? &self->bounds : NULL);
    self->listener =
        (Listener){.object = &self->object, .on_event = on_event, .wanted_fields = wanted_fields};
    dispatcher_add_listener(&self->named->dispatcher, &self->listener, true);
    return true;
}

static void destroy(void *object) {
    WorldObject *self = object;
    if (self->world) {
        dispatcher_remove_listener(&self->named->dispatcher, &self->listener);
        named_world_close(self->named);
    }
    named_world_release(self->named);
    step_clock_free(&self->step_clock);
    ARRAY_FREE(&self->alive_ids);
}

// The table is searched in order, so the most frequent messages come first.
static const Command commands[] = {
    {"pos", on_pos, MESSAGE},
    {"shape", on_shape, MESSAGE},
    {"ghost", on_ghost, MESSAGE},
    {"jump", on_jump, MESSAGE},
    {"poses", on_poses, MESSAGE},
    {"bang", on_bang, MESSAGE},
    {"remove", on_remove, MESSAGE},
    {"clear", on_clear, MESSAGE},
    {"alive", on_alive, MESSAGE},
    {"report", on_report, MESSAGE},
    {"ignore", on_ignore, MESSAGE},
    {"timeout", on_timeout, MESSAGE},
    {"flush", on_flush, MESSAGE},
    {"get", world_on_get, MESSAGE},
    {"status", world_on_status, MESSAGE},
    {"dump", world_on_dump, MESSAGE},
    {"write", world_on_write, MESSAGE},
    {"read", world_on_read, MESSAGE},
    {"rate", on_rate, FLAG(1)},
    {"wrap", on_wrap, FLAG_EITHER(2, 4)},
    {"release", on_release, FLAG(1)},
    {"sweep", on_sweep, SWITCH},
    {"exact", on_exact, SWITCH},
    {"stay", on_stay, SWITCH},
    {"detail", on_detail, SWITCH},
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
    .shared_commands = world_dynamics_commands,
    .keeps_shapes = true,
    .only_stores_shapes = true,
    .init = init,
    .on_arguments = on_arguments,
    .start = start,
    .after_message = send_events,
    .destroy = destroy,
    .add_methods = add_methods,
};
