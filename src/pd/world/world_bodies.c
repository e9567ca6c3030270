// [collide.world]: the messages that add, move and remove bodies.
#include "pd/runtime/shape_reader.h"
#include "pd/world/collide_world.h"

bool world_on_shape(void *object, Reader *reader) {
    WorldObject *self = object;
    Shape shape;
    if (!read_shape(reader, &shape)) {
        return false;
    }
    bool succeeded = world_set_shape(self->world, shape, now_in(self), reader->problem);
    geometry_release(shape.geometry);
    return succeeded;
}

bool world_on_ghost(void *object, Reader *reader) {
    (void)reader;
    WorldObject *self = object;
    if (!torus_wraps(&self->settings.torus)) {
        console_warn_once(&self->object.console, &self->said_ghost,
                          "ghosts are ignored: use -wrap to collide across the edges");
    }
    return true;
}

bool world_on_pos(void *object, Reader *reader) {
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

bool world_on_jump(void *object, Reader *reader) {
    WorldObject *self = object;
    Jump jump;
    if (!read_jump(reader, &jump)) {
        return false;
    }
    world_jump(self->world, jump.selector);
    const double *angle = jump.has_angle ? &jump.pose.angle : NULL;
    return !jump.has_position || world_move(self->world, jump.selector, jump.pose.position, angle,
                                            now_in(self), reader->problem);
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

bool world_on_poses(void *object, Reader *reader) {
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

bool world_on_velocity(void *object, Reader *reader) {
    WorldObject *self = object;
    BodyKey selector;
    Velocity velocity;
    return read_selector(reader, &selector) && read_velocity(reader, &velocity) &&
           read_end(reader) &&
           world_set_velocity(self->world, selector, &velocity, now_in(self), reader->problem);
}

bool world_on_fix(void *object, Reader *reader) {
    WorldObject *self = object;
    BodyKey selector;
    return read_selector(reader, &selector) && read_end(reader) &&
           world_set_velocity(self->world, selector, NULL, now_in(self), reader->problem);
}

bool world_on_alive(void *object, Reader *reader) {
    WorldObject *self = object;
    const char *name = NULL;
    if (!read_name_selector(reader, &name)) {
        return false;
    }
    size_t count = (size_t)reader->count;
    if (!ARRAY_RESERVE(&self->alive_ids, count)) {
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

bool world_on_remove(void *object, Reader *reader) {
    WorldObject *self = object;
    BodyKey selector;
    if (!read_removal(reader, &selector)) {
        return false;
    }
    world_remove(self->world, selector, now_in(self));
    return true;
}

bool world_on_clear(void *object, Reader *reader) {
    WorldObject *self = object;
    if (!read_end(reader)) {
        return false;
    }
    world_remove(self->world, ANY_BODY, now_in(self));
    return true;
}
