// Handles the messages of [collide.world] that make bodies solid and let the world move them.
#include "pd/world/collide_world_dynamics.h"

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

// clang-format off
const Command world_dynamics_commands[] = {
    {"velocity", on_velocity, MESSAGE},
    {"fix", on_fix, MESSAGE},
    {"bounce", on_bounce, MESSAGE},
    {"gravity", on_gravity, MESSAGE},
    {0},
};
// clang-format on
