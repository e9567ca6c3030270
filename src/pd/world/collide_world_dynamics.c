// Handles the messages of [collide.world] that make bodies solid and let the world move them.

#include "core/world/world_dynamics.h"
#include "pd/world/collide_world.h"

static bool on_bounce(void *object, Reader *reader) {
    return apply_rule(object, RESPONSE_BOUNCE, reader);
}

static bool on_group_gravity(WorldObject *self, Reader *reader) {
    const char *name = NULL;
    Vector gravity;
    if (!read_name_selector(reader, &name)) {
        return false;
    }
    bool is_own = reader_has_more(reader);
    return (!is_own || read_vector(reader, "GX", "GY", &gravity)) && read_end(reader) &&
           world_set_group_gravity(self->world, name, is_own ? &gravity : NULL, reader->problem);
}

// The world's gravity is two numbers, so with three the first is the name of a group.
static bool on_gravity(void *object, Reader *reader) {
    if (!reader->is_creating && reader_has_more(reader) &&
        (!reader_at_number(reader) || reader->count == 3)) {
        return on_group_gravity(object, reader);
    }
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

static bool on_push(void *object, Reader *reader) {
    WorldObject *self = object;
    BodyKey selector;
    Velocity change;
    return read_selector(reader, &selector) && read_velocity(reader, &change) && read_end(reader) &&
           world_push(self->world, selector, change, now_in(self), reader->problem);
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

static bool on_upright(void *object, Reader *reader) {
    WorldObject *self = object;
    const char *name = NULL;
    bool is_upright = false;
    return read_name_selector(reader, &name) && read_switch(reader, &is_upright) &&
           world_set_upright(self->world, name, is_upright, reader->problem);
}

static bool on_free(void *object, Reader *reader) {
    WorldObject *self = object;
    const char *name = NULL;
    bool is_free = false;
    return read_name_selector(reader, &name) && read_switch(reader, &is_free) &&
           world_set_free(self->world, name, is_free, now_in(self), reader->problem);
}

static bool on_density(void *object, Reader *reader) {
    WorldObject *self = object;
    const char *name = NULL;
    double density = 0;
    return read_name_selector(reader, &name) && read_number(reader, "D", &density) &&
           (density > 0 || FAIL(reader->problem, "D must be more than 0")) && read_end(reader) &&
           world_set_density(self->world, name, density, reader->problem);
}

static bool on_conveyor(void *object, Reader *reader) {
    WorldObject *self = object;
    const char *name = NULL;
    double speed = 0;
    return read_name_selector(reader, &name) && read_number(reader, "V", &speed) &&
           read_end(reader) && world_set_conveyor(self->world, name, speed, reader->problem);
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
    self->has_bounds = is_on;
    self->bounds = edge_bounds((Edge){corners.low, corners.high});
    if (self->world) {
        world_set_bounds(self->world, is_on ? &self->bounds : NULL);
    }
    return true;
}

// clang-format off
const Command world_dynamics_commands[] = {
    {"velocity", on_velocity, MESSAGE},
    {"fix", on_fix, MESSAGE},
    {"bounce", on_bounce, MESSAGE},
    {"gravity", on_gravity, FLAG(2)},
    {"motor", on_motor, MESSAGE},
    {"friction", on_friction, MESSAGE},
    {"damping", on_damping, MESSAGE},
    {"maxspeed", on_maxspeed, MESSAGE},
    {"morph", on_morph, MESSAGE},
    {"timescale", on_timescale, FLAG(1)},
    {"bounds", on_bounds, FLAG_EITHER(2, 4)},
    {"push", on_push, MESSAGE},
    {"free", on_free, MESSAGE},
    {"upright", on_upright, MESSAGE},
    {"density", on_density, MESSAGE},
    {"conveyor", on_conveyor, MESSAGE},
    {"attract", world_on_attract, MESSAGE},
    {"orbit", world_on_orbit, MESSAGE},
    {"wind", world_on_wind, MESSAGE},
    {"pin", world_on_pin, MESSAGE},
    {"rod", world_on_rod, MESSAGE},
    {"rope", world_on_rope, MESSAGE},
    {"spring", world_on_spring, MESSAGE},
    {"unjoin", world_on_unjoin, MESSAGE},
    {0},
};
// clang-format on
