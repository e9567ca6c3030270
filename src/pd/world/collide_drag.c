// [collide.drag]: moves the bodies of a world with any number of pointers. Every `grab` gets one
// `drop`, also when the body or the world goes first.
#include "pd/runtime/atom_writer.h"
#include "pd/world/event_dispatch.h"
#include "pd/world/world_query.h"

#include <string.h>

enum { LIMIT_GRIPS = 4096 };

typedef struct {
    double pointer;
    BodyKey key;
    uint64_t generation; // with the serial, tells the body from a later one of the same key
    uint64_t serial;
    Vector offset; // from the pointer to the body's position
    Vector last;   // where the pointer was
} Grip;

typedef struct {
    Object object;
    t_outlet *outlet;
    WorldQuery probe;
    Listener listener;
    ARRAY(Grip) grips; // oldest first
    double radius;
} Drag;

// The world in which the gripped body still lives, or NULL.
static World *world_of(const Drag *self, const Grip *grip) {
    World *world = named_world_world(self->probe.entry);
    BodyState state;
    bool lives = world && named_world_generation(self->probe.entry) == grip->generation &&
                 world_find(world, grip->key, &state) && state.serial == grip->serial;
    return lives ? world : NULL;
}

static Grip *find_grip(const Drag *self, double pointer) {
    for (size_t index = 0; index < self->grips.count; index++) {
        if (self->grips.items[index].pointer == pointer) {
            return &self->grips.items[index];
        }
    }
    return NULL;
}

static void let_go(const Drag *self, const Grip *grip) {
    World *world = world_of(self, grip);
    if (world) {
        world_hold(world, grip->key, false, named_world_now(self->probe.entry));
    }
}

static void drop(Drag *self, Grip *grip) {
    let_go(self, grip);
    write_keyed(&self->object.outbox, self->outlet, "drop", grip->key, NULL, 0);
    const Grip *end = self->grips.items + --self->grips.count;
    memmove(grip, grip + 1, (size_t)(end - grip) * sizeof *grip);
}

// False when there were none.
static bool drop_lost_bodies(void *object) {
    Drag *self = object;
    size_t before = self->grips.count;
    size_t index = 0;
    while (index < self->grips.count) {
        if (world_of(self, &self->grips.items[index])) {
            index++;
        } else {
            drop(self, &self->grips.items[index]);
        }
    }
    return self->grips.count < before;
}

static bool hear(void *object, const Event *event) {
    return event->kind == EVENT_STEP && drop_lost_bodies(object);
}

static const Hit *last_added(const Hits *hits) {
    const Hit *last = NULL;
    for (size_t index = 0; index < hits->count; index++) {
        if (!last || hits->items[index].serial > last->serial) {
            last = &hits->items[index];
        }
    }
    return last;
}

static void grab(Drag *self, double pointer, Vector point, BodyKey key) {
    NamedWorld *entry = self->probe.entry;
    World *world = named_world_world(entry);
    BodyState state;
    if (!world_find(world, key, &state)) {
        return;
    }
    Vector offset = torus_shortest(&world_settings(world)->torus,
                                   vector_subtract(state.shape.pose.position, point));
    ARRAY_APPEND(&self->grips,
                 (Grip){pointer, key, named_world_generation(entry), state.serial, offset, point});
    world_hold(world, key, true, named_world_now(entry));
    write_keyed(&self->object.outbox, self->outlet, "grab", key, NULL, 0);
}

static bool follow(const Drag *self, Grip *grip, Vector point, Problem *problem) {
    World *world = world_of(self, grip);
    Vector position = vector_add(point, grip->offset);
    if (world && !(number_check(position.x, "the body's X", problem) &&
                   number_check(position.y, "the body's Y", problem) &&
                   world_move(world, grip->key, position, NULL, named_world_now(self->probe.entry),
                              problem))) {
        return false;
    }
    grip->last = point;
    return true;
}

static bool read_pointer(Reader *reader, double *pointer, Vector *point) {
    return read_number(reader, "P", pointer) && read_vector(reader, "X", "Y", point) &&
           read_end(reader);
}

static bool on_down(void *object, Reader *reader) {
    Drag *self = object;
    double pointer = 0;
    Vector point;
    if (!read_pointer(reader, &pointer, &point) ||
        !world_query_run_point(&self->probe, point, self->radius, reader->problem)) {
        return false;
    }
    if (!ARRAY_RESERVE(&self->grips, self->grips.count + 1)) {
        return FAIL_MEMORY(reader->problem);
    }
    Grip *stale = find_grip(self, pointer); // its `up` was lost
    if (stale) {
        drop(self, stale);
    } else if (self->grips.count == LIMIT_GRIPS) {
        return FAIL(reader->problem, "past the limit of %d pointers down at once", LIMIT_GRIPS);
    }
    const Hit *hit = last_added(&self->probe.hits);
    if (hit) {
        grab(self, pointer, point, hit->key);
    }
    return true;
}

static bool on_drag(void *object, Reader *reader) {
    Drag *self = object;
    double pointer = 0;
    Vector point;
    if (!read_pointer(reader, &pointer, &point)) {
        return false;
    }
    Grip *grip = find_grip(self, pointer);
    if (grip && !world_of(self, grip)) {
        drop(self, grip);
        return true;
    }
    return !grip || follow(self, grip, point, reader->problem);
}

static bool on_up(void *object, Reader *reader) {
    Drag *self = object;
    double pointer = 0;
    Vector point;
    if (!read_pointer(reader, &pointer, &point)) {
        return false;
    }
    Grip *grip = find_grip(self, pointer);
    if (!grip) {
        return true;
    }
    // Repeating the last position would read as a stop, and spoil a throw.
    if (!vector_equal(point, grip->last) && !follow(self, grip, point, reader->problem)) {
        return false;
    }
    drop(self, grip);
    return true;
}

static bool on_flush(void *object, Reader *reader) {
    Drag *self = object;
    if (!read_end(reader)) {
        return false;
    }
    while (self->grips.count > 0) {
        drop(self, self->grips.items);
    }
    return true;
}

static bool on_radius(void *object, Reader *reader) {
    double radius = 0;
    if (!read_nonnegative(reader, "R", &radius) || !read_end(reader)) {
        return false;
    }
    ((Drag *)object)->radius = radius;
    return true;
}

static void send_events(void *object) {
    dispatcher_flush(((Drag *)object)->probe.entry);
}

static void init(void *object) {
    Drag *self = object;
    self->outlet = object_add_outlet(&self->object);
    self->object.outbox.keeps_order = true;
}

static bool on_arguments(void *object, Reader *reader) {
    Drag *self = object;
    if (!world_query_read_arguments(&self->probe, &self->object, reader)) {
        return false;
    }
    self->listener =
        (Listener){.object = &self->object, .hear = hear, .lose_world = drop_lost_bodies};
    dispatcher_join(self->probe.entry, &self->listener, false);
    return true;
}

static void destroy(void *object) {
    Drag *self = object;
    for (size_t index = 0; index < self->grips.count; index++) {
        let_go(self, &self->grips.items[index]);
    }
    if (self->probe.entry) {
        dispatcher_leave(self->probe.entry, &self->listener);
    }
    world_query_free(&self->probe);
    ARRAY_FREE(&self->grips);
}

static const Command commands[] = {
    {"down", on_down, MESSAGE},   {"drag", on_drag, MESSAGE},     {"up", on_up, MESSAGE},
    {"flush", on_flush, MESSAGE}, {"radius", on_radius, FLAG(1)}, {0},
};

const ClassSpec collide_drag_spec = {
    .name = "collide.drag",
    .size = sizeof(Drag),
    .commands = commands,
    .init = init,
    .on_arguments = on_arguments,
    .after_message = send_events,
    .destroy = destroy,
};
