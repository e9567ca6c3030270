// [shape.tuio] turns the bytes of TUIO packets into shapes and pointer messages.
#include "core/body/pose_history.h"
#include "core/tuio/tuio_client.h"
#include "pd/runtime/atom_writer.h"
#include "pd/runtime/object.h"

#include <string.h>

// Without -radius, a cursor's radius is this share of the area's width.
#define DEFAULT_RADIUS_SHARE 0.02

typedef struct {
    Object object;
    t_outlet *shapes;
    t_outlet *pointers;
    t_outlet *presence;
    TuioClient client;
    ARRAY(uint8_t) bytes;
    const char **names; // one for each profile, kept in the object's source
    Bounds area;        // its corners as given, so either axis may be mirrored
    double radius;
    bool has_radius;
    bool is_quiet;
    t_clock *clock;
} ShapeTuio;

static Pose pose_in_area(const ShapeTuio *self, TuioProfile profile, const TuioSet *state) {
    Vector span = bounds_extent(self->area);
    Vector offset = {state->position.x * span.x, state->position.y * span.y};
    double degrees = state->radians / RADIANS_PER_DEGREE;
    degrees = span.x < 0 ? 180 - degrees : degrees;
    degrees = span.y < 0 ? -degrees : degrees;
    return (Pose){vector_add(self->area.low, offset), profile == TUIO_CURSOR ? 0 : degrees};
}

// Writes the three tokens or fewer of a body's geometry, and returns their number.
static size_t geometry_tokens(const ShapeTuio *self, TuioProfile profile, const TuioSet *state,
                              Token *tokens) {
    static const char *const words[TUIO_PROFILES] = {"circle", "box", "ellipse"};
    Vector span = vector_absolute(bounds_extent(self->area));
    double radius = self->has_radius ? self->radius : DEFAULT_RADIUS_SHARE * span.x;
    const Vector sizes[TUIO_PROFILES] = {
        {radius, 0}, {2 * radius, 2 * radius}, {state->size.x * span.x, state->size.y * span.y}};
    tokens[0] = (Token){words[profile], 0};
    // Rounded as the outlet rounds them, the numbers find this geometry in the cache downstream.
    tokens[1] = (Token){NULL, (t_float)sizes[profile].x};
    tokens[2] = (Token){NULL, (t_float)sizes[profile].y};
    return profile == TUIO_CURSOR ? 2 : 3;
}

static void queue_change(void *object, TuioChange change, TuioProfile profile,
                         const TuioSession *session) {
    static const PointerAction actions[] = {
        [TUIO_ADDED] = POINTER_DOWN, [TUIO_MOVED] = POINTER_DRAG, [TUIO_REMOVED] = POINTER_UP};
    ShapeTuio *self = object;
    Outbox *outbox = &self->object.outbox;
    BodyKey key = {self->names[profile], session->id};
    Pose pose = pose_in_area(self, profile, &session->state);
    if (profile == TUIO_CURSOR) {
        pointer_write(outbox, self->pointers, actions[change], (Pointer){key.id, pose.position});
    }
    if (change == TUIO_REMOVED) {
        write_keyed(outbox, self->shapes, "remove", key, NULL, 0);
        return;
    }
    Token tokens[3];
    size_t count = geometry_tokens(self, profile, &session->state, tokens);
    Problem problem;
    Geometry *geometry =
        geometry_cache_get(&self->object.instance->geometries, tokens, count, &problem);
    if (!geometry) {
        console_error(&self->object.console, self->names[profile], problem.text);
        return;
    }
    write_shape(outbox, self->shapes, "shape", (Shape){key, geometry, pose});
    geometry_release(geometry);
}

static void queue_presence(void *object, bool any_is_present) {
    ShapeTuio *self = object;
    outbox_float(&self->object.outbox, self->presence, any_is_present);
}

static void set_clock(ShapeTuio *self) {
    double due = tuio_client_next_due(&self->client);
    if (due < INFINITY) {
        clock_delay(self->clock, greater(due - logical_now(), 0));
    } else {
        clock_unset(self->clock);
    }
}

static void on_clock(ShapeTuio *self) {
    tuio_client_expire(&self->client, logical_now() + TIME_SLACK);
    set_clock(self);
    object_flush(&self->object);
}

static bool on_packet(void *object, Reader *reader) {
    ShapeTuio *self = object;
    self->bytes.count = 0;
    if (!ARRAY_RESERVE(&self->bytes, reader->count)) {
        return FAIL_MEMORY(reader->problem);
    }
    while (reader_has_more(reader)) {
        int byte = 0;
        if (!read_whole(reader, "each byte from [netreceive -u -b]", 0, UINT8_MAX, &byte)) {
            return false;
        }
        ARRAY_APPEND(&self->bytes, (uint8_t)byte);
    }
    OscBytes packet = {self->bytes.items, self->bytes.count};
    if (!tuio_client_receive(&self->client, packet, logical_now(), reader->problem)) {
        return self->is_quiet;
    }
    set_clock(self);
    return true;
}

static bool on_clear(void *object, Reader *reader) {
    if (!read_end(reader)) {
        return false;
    }
    tuio_client_clear(&((ShapeTuio *)object)->client);
    return true;
}

static bool on_names(void *object, Reader *reader) {
    ShapeTuio *self = object;
    const char *names[TUIO_PROFILES];
    if (!read_name(reader, &names[TUIO_CURSOR]) || !read_name(reader, &names[TUIO_MARKER]) ||
        !read_name(reader, &names[TUIO_BLOB]) || !read_end(reader)) {
        return false;
    }
    if (names[0] == names[1] || names[1] == names[2] || names[0] == names[2]) {
        return FAIL(reader->problem, "the three names must differ, since their ids may not");
    }
    tuio_client_repeat(&self->client, TUIO_REMOVED);
    memcpy(self->names, names, sizeof names);
    tuio_client_repeat(&self->client, TUIO_ADDED);
    return true;
}

static bool on_radius(void *object, Reader *reader) {
    ShapeTuio *self = object;
    if (!read_nonnegative_setting(reader, "R", &self->radius)) {
        return false;
    }
    self->has_radius = true;
    tuio_client_repeat(&self->client, TUIO_MOVED);
    return true;
}

static bool on_area(void *object, Reader *reader) {
    ShapeTuio *self = object;
    if (!read_area_setting(reader, &self->area)) {
        return false;
    }
    tuio_client_repeat(&self->client, TUIO_MOVED);
    return true;
}

static bool on_timeout(void *object, Reader *reader) {
    ShapeTuio *self = object;
    if (!read_nonnegative_setting(reader, "MS", &self->client.timeout)) {
        return false;
    }
    set_clock(self);
    return true;
}

static bool on_quiet(void *object, Reader *reader) {
    return read_switch(reader, &((ShapeTuio *)object)->is_quiet);
}

static bool on_arguments(void *object, Reader *reader) {
    return !reader_has_more(reader) || on_area(object, reader);
}

static void init(void *object) {
    static const char *const names[TUIO_PROFILES] = {"cursor", "marker", "blob"};
    ShapeTuio *self = object;
    self->shapes = object_add_outlet(&self->object);
    self->pointers = object_add_outlet(&self->object);
    self->presence = object_add_outlet(&self->object);
    self->object.outbox.keeps_order = true;
    self->client.listener = (TuioListener){queue_presence, queue_change, self};
    self->client.timeout = TIMEOUT_AUTOMATIC;
    static_assert(COUNT_OF(self->object.source.transient_names) == TUIO_PROFILES, "one name each");
    self->names = self->object.source.transient_names;
    self->area = (Bounds){{0, 0}, {1, 1}};
    self->clock = clock_new(self, (t_method)on_clock);
    for (int profile = 0; profile < TUIO_PROFILES; profile++) {
        self->names[profile] = gensym(names[profile])->s_name;
    }
}

static void destroy(void *object) {
    ShapeTuio *self = object;
    clock_free(self->clock);
    tuio_client_free(&self->client);
    ARRAY_FREE(&self->bytes);
}

static const Command commands[] = {
    {"list", on_packet, MESSAGE},
    {"float", on_packet, MESSAGE},
    {"clear", on_clear, MESSAGE},
    {"area", on_area, FLAG_EITHER(2, 4)},
    {"radius", on_radius, FLAG(1)},
    {"names", on_names, FLAG(3)},
    {"timeout", on_timeout, FLAG(1)},
    {"quiet", on_quiet, SWITCH},
    {0},
};

const ClassSpec shape_tuio_spec = {
    .name = "shape.tuio",
    .size = sizeof(ShapeTuio),
    .commands = commands,
    .sends_shapes = true,
    .init = init,
    .on_arguments = on_arguments,
    .destroy = destroy,
};
