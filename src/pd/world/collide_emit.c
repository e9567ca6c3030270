// [collide.emit] makes free bodies in a world: one at a time, as a stream, to fill a space, or as a
// chain. One clock gives each body of a stream, and each end of a life, its exact moment.
#include "core/base/text.h"
#include "core/emit/emitter.h"
#include "pd/runtime/shape_reader.h"
#include "pd/world/world_hint.h"

enum { DEFAULT_MOST = 1000, DEFAULT_RADIUS = 10 };

// The clock sleeps for at least this long, so a very fast stream comes several bodies at a time.
#define SHORTEST_SLEEP_MILLISECONDS 0.25
#define QUIET_MILLISECONDS 5000.0

typedef struct {
    Object object;
    t_outlet *outlet;
    NamedWorld *named;
    uint64_t generation; // of the world that has the emitter's bodies
    Listener listener;
    RemovalListener removal;
    WorldHint hint;
    t_clock *clock;
    double due;      // The clock is set for this time, or it is INFINITY.
    int unmet_count; // the N of the latest `fill` that fell short
    double quiet_until;
    Emitter emitter;
} EmitObject;

static double now_in(const EmitObject *self) {
    return named_world_now(self->named);
}

// Returns NULL while there is no world. A new world has none of the emitter's bodies.
static World *current_world(EmitObject *self) {
    if (self->generation != named_world_generation(self->named)) {
        self->generation = named_world_generation(self->named);
        emitter_restart(&self->emitter, now_in(self));
    }
    return named_world_world(self->named);
}

static World *required_world(EmitObject *self) {
    World *world = current_world(self);
    if (!world) {
        world_hint_say_missing(&self->hint);
    }
    return world;
}

// An early wake-up does no harm, so the clock is never moved to a later time.
static void schedule(EmitObject *self, const World *world) {
    double earliest = now_in(self) + SHORTEST_SLEEP_MILLISECONDS;
    double due = greater(emitter_next_due(&self->emitter, world), earliest);
    if (due < self->due) {
        self->due = due;
        clock_delay(self->clock, due - logical_now());
    }
}

// Keeps the bodies that the emitter has just made out of saved files, and queues their ids.
static bool announce(EmitObject *self, World *world, Problem *problem) {
    const Shapes *made = &self->emitter.made;
    for (size_t index = 0; index < made->count; index++) {
        if (!body_origins_set(&self->named->origins, made->items[index].key, ORIGIN_TRANSIENT)) {
            emitter_take_back(&self->emitter, world, now_in(self));
            return FAIL_MEMORY(problem);
        }
    }
    for (size_t index = 0; index < made->count; index++) {
        outbox_float(&self->object.outbox, self->outlet, made->items[index].key.id);
    }
    schedule(self, world);
    return true;
}

// Time

static void advance(EmitObject *self) {
    World *world = current_world(self);
    Problem problem;
    if (world && !(emitter_advance(&self->emitter, world, now_in(self), &problem) &&
                   announce(self, world, &problem))) {
        console_error(&self->object.console, "rate", problem.text);
        schedule(self, world);
    }
}

static void on_clock(EmitObject *self) {
    self->due = INFINITY;
    advance(self);
    dispatcher_flush_listener(&self->named->dispatcher, &self->object);
}

// Each step is a chance to notice a new world or a new timescale.
static bool on_event(void *object, const Event *event) {
    if (event->kind == EVENT_STEP) {
        advance(object);
    }
    return event->kind == EVENT_STEP;
}

static void on_removed(void *object, BodyKey key, Pose pose) {
    (void)pose;
    EmitObject *self = object;
    current_world(self);
    emitter_note_removal(&self->emitter, key);
}

// Making bodies

static bool emit_one(EmitObject *self, const Vector *position, Problem *problem) {
    World *world = required_world(self);
    return !world || (emitter_emit(&self->emitter, world, position, now_in(self), problem) &&
                      announce(self, world, problem));
}

static bool on_bang(void *object, Reader *reader) {
    return read_end(reader) && emit_one(object, NULL, reader->problem);
}

static bool on_list(void *object, Reader *reader) {
    Vector position;
    return read_vector(reader, "X", "Y", &position) && read_end(reader) &&
           emit_one(object, &position, reader->problem);
}

// A [metro] that tops up a full jar must not bury the console.
static void warn_of_shortfall(EmitObject *self, int wanted) {
    int made = (int)self->emitter.made.count;
    if (made == wanted) {
        return;
    }
    bool said = wanted == self->unmet_count && logical_now() < self->quiet_until;
    self->unmet_count = wanted;
    self->quiet_until = logical_now() + QUIET_MILLISECONDS;
    bool is_at_most = (size_t)made == self->emitter.most;
    console_warn_once(&self->object.console, &said, "fill: only %d of %d bodies %s", made, wanted,
                      is_at_most ? "were made, which is all that max allows" : "fit");
}

static bool on_fill(void *object, Reader *reader) {
    EmitObject *self = object;
    int count = 0;
    const char *container = NULL;
    if (!read_whole(reader, "N", 0, LIMIT_BODIES, &count)) {
        return false;
    }
    bool has_container = reader_has_more(reader);
    if ((has_container && !read_name_selector(reader, &container)) || !read_end(reader)) {
        return false;
    }
    World *world = required_world(self);
    if (!world) {
        return true;
    }
    if (!emitter_fill(&self->emitter, world, count, (Names){&container, has_container},
                      now_in(self), reader->problem) ||
        !announce(self, world, reader->problem)) {
        return false;
    }
    warn_of_shortfall(self, count);
    return true;
}

static bool on_chain(void *object, Reader *reader) {
    EmitObject *self = object;
    int count = 0;
    Edge line;
    if (!read_whole(reader, "N", 0, LIMIT_BODIES, &count) ||
        !read_vector(reader, "X0", "Y0", &line.from) ||
        !read_vector(reader, "X1", "Y1", &line.to) || !read_end(reader)) {
        return false;
    }
    World *world = required_world(self);
    return !world ||
           (emitter_chain(&self->emitter, world, count, line, now_in(self), reader->problem) &&
            announce(self, world, reader->problem));
}

static void remove_bodies(EmitObject *self) {
    World *world = current_world(self);
    if (world) {
        emitter_clear(&self->emitter, world, now_in(self));
    }
}

static bool on_clear(void *object, Reader *reader) {
    if (!read_end(reader)) {
        return false;
    }
    remove_bodies(object);
    return true;
}

// Settings

static bool on_from(void *object, Reader *reader) {
    Edge corners;
    if (reader->count == 2) {
        if (!read_vector(reader, "X", "Y", &corners.from)) {
            return false;
        }
        corners.to = corners.from;
    } else if (reader->count != 4) {
        return FAIL(reader->problem, "it takes X Y or X0 Y0 X1 Y1, so 2 or 4 numbers, not %d",
                    reader->count);
    } else if (!read_vector(reader, "X0", "Y0", &corners.from) ||
               !read_vector(reader, "X1", "Y1", &corners.to)) {
        return false;
    }
    ((EmitObject *)object)->emitter.from = edge_bounds(corners);
    return true;
}

// The time so far counts at the old rate.
static bool on_rate(void *object, Reader *reader) {
    EmitObject *self = object;
    double rate = 0;
    if (!read_bounded_setting(reader, "N", HIGHEST_EMISSION_RATE, &rate)) {
        return false;
    }
    advance(self);
    self->emitter.rate = rate;
    advance(self);
    return true;
}

static bool on_velocity(void *object, Reader *reader) {
    Vector velocity;
    if (!read_vector(reader, "VX", "VY", &velocity) || !read_end(reader)) {
        return false;
    }
    ((EmitObject *)object)->emitter.velocity = velocity;
    return true;
}

static bool on_spread(void *object, Reader *reader) {
    return read_nonnegative_setting(reader, "S", &((EmitObject *)object)->emitter.spread);
}

static bool on_vary(void *object, Reader *reader) {
    EmitObject *self = object;
    double variation = 0;
    return read_bounded_setting(reader, "F", 1, &variation) &&
           size_range_set_variation(&self->emitter.sizes, variation, reader->problem);
}

static bool on_life(void *object, Reader *reader) {
    EmitObject *self = object;
    if (!read_nonnegative_setting(reader, "MS", &self->emitter.life)) {
        return false;
    }
    advance(self);
    return true;
}

static bool on_max(void *object, Reader *reader) {
    EmitObject *self = object;
    int most = 0;
    if (!read_whole_setting(reader, "N", 1, LIMIT_BODIES, &most)) {
        return false;
    }
    self->emitter.most = (size_t)most;
    advance(self);
    return true;
}

static bool on_seed(void *object, Reader *reader) {
    int seed = 0;
    if (!read_whole_setting(reader, "N", -(int)LIMIT_NUMBER, (int)LIMIT_NUMBER, &seed)) {
        return false;
    }
    ((EmitObject *)object)->emitter.random = (Random){(uint64_t)seed};
    return true;
}

// The object

static void send_events(void *object) {
    dispatcher_flush(&((EmitObject *)object)->named->dispatcher);
}

static void init(void *object) {
    EmitObject *self = object;
    self->outlet = object_add_outlet(&self->object);
    self->object.outbox.keeps_order = true;
    self->clock = clock_new(self, (t_method)on_clock);
    self->due = INFINITY;
    self->listener = (Listener){.object = &self->object, .on_event = on_event};
    self->removal = (RemovalListener){.on_removed = on_removed, .context = self};
    self->emitter.name = gensym("ball")->s_name;
    self->emitter.most = DEFAULT_MOST;
}

// Two emitters with no `seed` must not put their bodies in the same places. Those that load
// together differ in how many came before them, and one that is typed later differs in the time.
static Random default_seed(const EmitObject *self) {
    uint64_t seed = hash_text(self->emitter.name) + ((uint64_t)logical_now() << 20);
    for (const RemovalListener *each = self->named->removal_listeners; each; each = each->next) {
        seed++;
    }
    return (Random){seed};
}

static bool read_geometry_or_default(Reader *reader, Geometry **geometry) {
    if (reader_has_more(reader)) {
        return read_built_geometry(reader, geometry);
    }
    const Token tokens[] = {{"circle", 0}, {NULL, DEFAULT_RADIUS}};
    *geometry = geometry_build(tokens, COUNT_OF(tokens), reader->problem);
    return *geometry != NULL;
}

static bool on_arguments(void *object, Reader *reader) {
    EmitObject *self = object;
    t_symbol *world = gensym("");
    if ((reader_has_more(reader) && !read_world_name(reader, &world)) ||
        (reader_has_more(reader) && !read_name(reader, &self->emitter.name)) ||
        !read_geometry_or_default(reader, &self->emitter.sizes.original)) {
        return false;
    }
    self->named = named_world_acquire(world);
    if (!self->named) {
        geometry_release(self->emitter.sizes.original);
        self->emitter.sizes.original = NULL;
        return FAIL_MEMORY(reader->problem);
    }
    self->emitter.random = default_seed(self);
    dispatcher_add_listener(&self->named->dispatcher, &self->listener, false);
    named_world_add_removal_listener(self->named, &self->removal);
    world_hint_start(&self->hint, &self->object, self->named);
    return true;
}

// In a patch that is loading, the world may come after the emitter.
static bool start(void *object, Problem *problem) {
    (void)problem;
    EmitObject *self = object;
    self->due = logical_now();
    clock_delay(self->clock, 0);
    return true;
}

static void destroy(void *object) {
    EmitObject *self = object;
    if (self->named) {
        remove_bodies(self);
        dispatcher_flush_soon(&self->named->dispatcher);
        dispatcher_remove_listener(&self->named->dispatcher, &self->listener);
        named_world_remove_removal_listener(self->named, &self->removal);
    }
    world_hint_free(&self->hint);
    named_world_release(self->named);
    clock_free(self->clock);
    emitter_free(&self->emitter);
}

// clang-format off
static const Command commands[] = {
    {"bang", on_bang, MESSAGE},
    {"list", on_list, MESSAGE},
    {"fill", on_fill, MESSAGE},
    {"chain", on_chain, MESSAGE},
    {"clear", on_clear, MESSAGE},
    {"from", on_from, FLAG_EITHER(2, 4)},
    {"rate", on_rate, FLAG(1)},
    {"velocity", on_velocity, FLAG(2)},
    {"spread", on_spread, FLAG(1)},
    {"vary", on_vary, FLAG(1)},
    {"life", on_life, FLAG(1)},
    {"max", on_max, FLAG(1)},
    {"seed", on_seed, FLAG(1)},
    {0},
};
// clang-format on

const ClassSpec collide_emit_spec = {
    .name = "collide.emit",
    .size = sizeof(EmitObject),
    .commands = commands,
    .init = init,
    .on_arguments = on_arguments,
    .start = start,
    .after_message = send_events,
    .destroy = destroy,
};
