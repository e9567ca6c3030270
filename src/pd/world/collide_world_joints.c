// Handles the messages of [collide.world] for joints, and for forces between groups.

#include "core/world/world_dynamics.h"
#include "pd/world/collide_world.h"

enum { HIGHEST_HERTZ = 30 };

static bool read_body(Reader *reader, BodyKey *key) {
    return read_selector(reader, key) &&
           ((key->name != ANY_NAME && key->id != ANY_ID) ||
            FAIL(reader->problem, "a joint needs one body at each end, not *"));
}

static bool read_spring(Reader *reader, JointSpec *spec) {
    return read_between(reader, "HZ", 0, HIGHEST_HERTZ, &spec->hertz) &&
           read_nonnegative(reader, "DAMPING", &spec->damping);
}

static bool add_joint(WorldObject *self, JointKind kind, Reader *reader) {
    JointSpec spec = {.kind = kind};
    if (!read_body(reader, &spec.a) || !read_vector(reader, "X", "Y", &spec.anchor_a)) {
        return false;
    }
    spec.anchor_b = spec.anchor_a;
    return (kind == JOINT_PIN || read_vector(reader, "X2", "Y2", &spec.anchor_b)) &&
           (kind != JOINT_SPRING || read_spring(reader, &spec)) &&
           (!reader_has_more(reader) || read_body(reader, &spec.b)) && read_end(reader) &&
           world_add_joint(self->world, &spec, now_in(self), reader->problem);
}

bool world_on_pin(void *object, Reader *reader) {
    return add_joint(object, JOINT_PIN, reader);
}

bool world_on_rod(void *object, Reader *reader) {
    return add_joint(object, JOINT_ROD, reader);
}

bool world_on_rope(void *object, Reader *reader) {
    return add_joint(object, JOINT_ROPE, reader);
}

bool world_on_spring(void *object, Reader *reader) {
    return add_joint(object, JOINT_SPRING, reader);
}

bool world_on_unjoin(void *object, Reader *reader) {
    WorldObject *self = object;
    BodyKey selector;
    BodyKey other;
    if (!read_selector(reader, &selector)) {
        return false;
    }
    bool has_other = reader_has_more(reader);
    return (!has_other || read_selector(reader, &other)) && read_end(reader) &&
           world_unjoin(self->world, selector, has_other ? &other : NULL, reader->problem);
}

static bool read_force(Reader *reader, Force *force) {
    if (force->kind == FORCE_WIND) {
        return read_vector(reader, "VX", "VY", &force->velocity) &&
               read_nonnegative(reader, "D", &force->strength);
    }
    if (force->kind == FORCE_ORBIT) {
        return read_number(reader, "GM", &force->strength);
    }
    return read_number(reader, "G", &force->strength) &&
           read_nonnegative(reader, "RANGE", &force->range);
}

static bool set_force(WorldObject *self, ForceKind kind, Reader *reader) {
    const char *target = NULL;
    const char *source = NULL;
    Force force = {.kind = kind};
    if (!read_name_selector(reader, &target) || !read_name_selector(reader, &source)) {
        return false;
    }
    bool is_on = reader_has_more(reader);
    return (!is_on || read_force(reader, &force)) && read_end(reader) &&
           world_set_force(self->world, target, source, force, is_on, reader->problem);
}

bool world_on_attract(void *object, Reader *reader) {
    return set_force(object, FORCE_ATTRACT, reader);
}

bool world_on_orbit(void *object, Reader *reader) {
    return set_force(object, FORCE_ORBIT, reader);
}

bool world_on_wind(void *object, Reader *reader) {
    return set_force(object, FORCE_WIND, reader);
}
