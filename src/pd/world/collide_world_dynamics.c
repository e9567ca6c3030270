// Handles the messages of [collide.world] that make bodies solid and let the world move them.
#include "pd/world/collide_world_dynamics.h"

#include "core/world/world_dynamics.h"
#include "pd/world/collide_world.h"

static bool on_bounce(void *object, Reader *reader) {
    return apply_rule(object, RESPONSE_BOUNCE, reader);
}

static bool on_gravity(void *object, Reader *reader) {
    WorldSettings settings = ((WorldObject *)object)->settings;
    return read_vector(reader, "GX", "GY", &settings.gravity) &&
           apply_settings(object, settings, reader);
}

static bool on_velocity(void *object, Reader *reader) {
    WorldObject *self = object;
    BodyKey selector;
    Velocity velocity;
    return read_selector(reader, &selector) && read_velocity(reader, &velocity) &&
           read_end(reader) &&
           world_set_velocity(self->world, selector, &velocity, now_in(self), reader->problem);
}

static bool on_fix(void *object, Reader *reader) {
    WorldObject *self = object;
    BodyKey selector;
    return read_selector(reader, &selector) && read_end(reader) &&
           world_set_velocity(self->world, selector, NULL, now_in(self), reader->problem);
}

static bool on_motor(void *object, Reader *reader) {
    WorldObject *self = object;
    BodyKey selector;
    Velocity velocity;
    return read_selector(reader, &selector) && read_velocity(reader, &velocity) &&
           read_end(reader) &&
           world_set_motor(self->world, selector, velocity, now_in(self), reader->problem);
}

static bool on_friction(void *object, Reader *reader) {
    WorldObject *self = object;
    const char *a = NULL;
    const char *b = NULL;
    Friction friction = {0, 0};
    if (!read_name_selector(reader, &a) || !read_name_selector(reader, &b)) {
        return false;
    }
    bool is_on = reader_has_more(reader);
    return (!is_on || read_nonnegative(reader, "F", &friction.sliding)) &&
           (!reader_has_more(reader) || read_nonnegative(reader, "ROLL", &friction.rolling)) &&
           read_end(reader) &&
           world_set_friction(self->world, a, b, is_on ? &friction : NULL, reader->problem);
}

static bool on_damping(void *object, Reader *reader) {
    WorldObject *self = object;
    const char *name = NULL;
    double linear = 0;
    if (!read_name_selector(reader, &name) || !read_nonnegative(reader, "D", &linear)) {
        return false;
    }
    double spin = linear;
    return (!reader_has_more(reader) || read_nonnegative(reader, "SPIN", &spin)) &&
           read_end(reader) && world_set_damping(self->world, name, linear, spin, reader->problem);
}

static bool on_maxspeed(void *object, Reader *reader) {
    WorldObject *self = object;
    const char *name = NULL;
    double limit = 0;
    return read_name_selector(reader, &name) && read_nonnegative(reader, "V", &limit) &&
           read_end(reader) && world_set_speed_limit(self->world, name, limit, reader->problem);
}

static bool on_morph(void *object, Reader *reader) {
    WorldObject *self = object;
    const char *name = NULL;
    bool morphs = false;
    return read_name_selector(reader, &name) && read_switch(reader, &morphs) &&
           world_set_morph(self->world, name, morphs, reader->problem);
}

static bool on_timescale(void *object, Reader *reader) {
    WorldObject *self = object;
    double timescale = 0;
    if (!read_nonnegative(reader, "F", &timescale) || !read_end(reader)) {
        return false;
    }
    self->timescale = timescale;
    if (self->world) {
        world_set_timescale(self->world, timescale);
    }
    return true;
}

static bool on_bounds(void *object, Reader *reader) {
    WorldObject *self = object;
    Bounds corners = bounds_empty();
    bool is_on = reader_has_more(reader);
    if ((is_on && !read_area(reader, &corners)) || !read_end(reader)) {
        return false;
    }
    Bounds bounds = edge_bounds((Edge){corners.low, corners.high});
    world_set_bounds(self->world, is_on ? &bounds : NULL);
    return true;
}

// clang-format off
const Command world_dynamics_commands[] = {
    {"velocity", on_velocity, MESSAGE},
    {"fix", on_fix, MESSAGE},
    {"bounce", on_bounce, MESSAGE},
    {"gravity", on_gravity, MESSAGE},
    {"motor", on_motor, MESSAGE},
    {"friction", on_friction, MESSAGE},
    {"damping", on_damping, MESSAGE},
    {"maxspeed", on_maxspeed, MESSAGE},
    {"morph", on_morph, MESSAGE},
    {"timescale", on_timescale, FLAG(1)},
    {"bounds", on_bounds, MESSAGE},
    {0},
};
// clang-format on
