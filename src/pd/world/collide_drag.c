// [collide.drag] moves the bodies of a world with any number of pointers. Every `grab` gets one
// `drop`, even if the body or the world is removed first.
#include "core/world/world_dynamics.h"
#include "pd/runtime/atom_writer.h"
#include "pd/world/world_query.h"

#include <string.h>

enum { LIMIT_GRABS = 4096 };

typedef struct {
    double pointer;
    BodyKey key;
    // With the serial, this tells the body from a later one of the same key.
    uint64_t generation;
    uint64_t serial;
    Vector offset; // This leads from the pointer to the body's position.
    Vector last;   // The pointer was last here.
    bool throws;   // This is the flag as it was at the grab.
} Grab;

typedef struct {
    Object object;
    t_outlet *outlet;
    WorldQuery query;
    Listener listener;
    ARRAY(Grab) grabs; // The oldest comes first.
    double radius;
    bool throws;
} Drag;

// Returns the world if the grabbed body still exists in it, or NULL.
static World *world_of(const Drag *self, const Grab *grab) {
    World *world = named_world_world(self->query.named);
    BodyState state;
    bool exists = world && named_world_generation(self->query.named) == grab->generation &&
                  world_find(world, grab->key, &state) && state.serial == grab->serial;
    return exists ? world : NULL;
}

static Grab *find_grab(const Drag *self, double pointer) {
    for (size_t index = 0; index < self->grabs.count; index++) {
        if (self->grabs.items[index].pointer == pointer) {
            return &self->grabs.items[index];
        }
    }
    return NULL;
}

static void release_body(const Drag *self, const Grab *grab) {
    World *world = world_of(self, grab);
    double now = named_world_now(self->query.named);
    if (world && grab->throws) {
        world_throw(world, grab->key, now);
    } else if (world) {
        world_hold(world, grab->key, false, now);
    }
}

static void drop(Drag *self, Grab *grab) {
    release_body(self, grab);
    write_keyed(&self->object.outbox, self->outlet, "drop", grab->key, NULL, 0);
    const Grab *end = self->grabs.items + --self->grabs.count;
    memmove(grab, grab + 1, (size_t)(end - grab) * sizeof *grab);
}

// Drops the bodies that no longer exist. Returns false if there were none.
static bool drop_lost_bodies(void *object) {
    Drag *self = object;
    size_t before = self->grabs.count;
    size_t index = 0;
    while (index < self->grabs.count) {
        if (world_of(self, &self->grabs.items[index])) {
            index++;
        } else {
            drop(self, &self->grabs.items[index]);
        }
    }
    return self->grabs.count < before;
}

static bool on_event(void *object, const Event *event) {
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

static bool begin_grab(Drag *self, double pointer, Vector point, BodyKey key, Problem *problem) {
    NamedWorld *named = self->query.named;
    World *world = named_world_world(named);
    BodyState state;
    if (!world_find(world, key, &state)) {
        return true;
    }
    if (!self->throws) {
        world_hold(world, key, true, named_world_now(named));
    } else if (!world_grasp(world, key, point, named_world_now(named), problem)) {
        return false;
    }
    Vector offset = torus_shortest(&world_settings(world)->torus,
                                   vector_subtract(state.shape.pose.position, point));
    ARRAY_APPEND(&self->grabs, (Grab){pointer, key, named_world_generation(named), state.serial,
                                      offset, point, self->throws});
    write_keyed(&self->object.outbox, self->outlet, "grab", key, NULL, 0);
    return true;
}

static bool move_body(const Drag *self, World *world, const Grab *grab, Vector position,
                      Problem *problem) {
    double now = named_world_now(self->query.named);
    if (!number_check(position.x, "the body's X", problem) ||
        !number_check(position.y, "the body's Y", problem)) {
        return false;
    }
    if (grab->throws) {
        world_pull(world, grab->key, position, now);
        return true;
    }
    return world_move(world, grab->key, position, NULL, now, problem);
}

static bool follow(const Drag *self, Grab *grab, Vector point, Problem *problem) {
    World *world = world_of(self, grab);
    if (world && !move_body(self, world, grab, vector_add(point, grab->offset), problem)) {
        return false;
    }
    grab->last = point;
    return true;
}

static bool on_down(void *object, Reader *reader) {
    Drag *self = object;
    Pointer pointer;
    if (!pointer_read(reader, &pointer) ||
        !world_query_run_point(&self->query, pointer.position, self->radius, reader->problem)) {
        return false;
    }
    if (!ARRAY_RESERVE(&self->grabs, self->grabs.count + 1)) {
        return FAIL_MEMORY(reader->problem);
    }
    Grab *stale = find_grab(self, pointer.number); // If there is one, its `up` was lost.
    if (stale) {
        drop(self, stale);
    } else if (self->grabs.count == LIMIT_GRABS) {
        return FAIL(reader->problem, "past the limit of %d pointers down at once", LIMIT_GRABS);
    }
    const Hit *hit = last_added(&self->query.hits);
    return !hit || begin_grab(self, pointer.number, pointer.position, hit->key, reader->problem);
}

static bool on_drag(void *object, Reader *reader) {
    Drag *self = object;
    Pointer pointer;
    if (!pointer_read(reader, &pointer)) {
        return false;
    }
    Grab *grab = find_grab(self, pointer.number);
    if (grab && !world_of(self, grab)) {
        drop(self, grab);
        return true;
    }
    return !grab || follow(self, grab, pointer.position, reader->problem);
}

static bool on_up(void *object, Reader *reader) {
    Drag *self = object;
    Pointer pointer;
    if (!pointer_read(reader, &pointer)) {
        return false;
    }
    Grab *grab = find_grab(self, pointer.number);
    if (!grab) {
        return true;
    }
    // Repeating the last position would read as a stop, and spoil a throw.
    if (!vector_equal(pointer.position, grab->last) &&
        !follow(self, grab, pointer.position, reader->problem)) {
        return false;
    }
    drop(self, grab);
    return true;
}

static bool on_flush(void *object, Reader *reader) {
    Drag *self = object;
    if (!read_end(reader)) {
        return false;
    }
    while (self->grabs.count > 0) {
        drop(self, self->grabs.items);
    }
    return true;
}

static bool on_radius(void *object, Reader *reader) {
    return read_nonnegative_setting(reader, "R", &((Drag *)object)->radius);
}

static bool on_throw(void *object, Reader *reader) {
    return read_switch(reader, &((Drag *)object)->throws);
}

static void send_events(void *object) {
    dispatcher_flush(&((Drag *)object)->query.named->dispatcher);
}

static void init(void *object) {
    Drag *self = object;
    self->outlet = object_add_outlet(&self->object);
    self->object.outbox.keeps_order = true;
}

static bool on_arguments(void *object, Reader *reader) {
    Drag *self = object;
    if (!world_query_read_arguments(&self->query, &self->object, reader)) {
        return false;
    }
    self->listener = (Listener){
        .object = &self->object, .on_event = on_event, .on_world_closed = drop_lost_bodies};
    dispatcher_add_listener(&self->query.named->dispatcher, &self->listener, false);
    return true;
}

static void destroy(void *object) {
    Drag *self = object;
    for (size_t index = 0; index < self->grabs.count; index++) {
        release_body(self, &self->grabs.items[index]);
    }
    if (self->query.named) {
        dispatcher_remove_listener(&self->query.named->dispatcher, &self->listener);
    }
    world_query_free(&self->query);
    ARRAY_FREE(&self->grabs);
}

static const Command commands[] = {
    {"down", on_down, MESSAGE},
    {"drag", on_drag, MESSAGE},
    {"up", on_up, MESSAGE},
    {"flush", on_flush, MESSAGE},
    {"radius", on_radius, FLAG(1)},
    {"throw", on_throw, SWITCH},
    {0},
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
