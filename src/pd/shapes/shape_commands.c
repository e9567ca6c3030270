// The messages and flags that every shape object takes.
#include "pd/shapes/geometry_builder.h"

// Checks and commits a new pose. It is the last step of each handler that reads one.
static bool place(ShapeObject *shape, Reader *reader, Pose pose) {
    return read_end(reader) && number_check(pose.position.x, "the new X", reader->problem) &&
           number_check(pose.position.y, "the new Y", reader->problem) &&
           shape_commit_pose(shape, reader, pose);
}

static bool on_bang(void *self, Reader *reader) {
    ShapeObject *shape = self;
    if (!place(shape, reader, shape_pose(shape))) {
        return false;
    }
    if (!shape->geometry && !shape->object.instance->is_loading) {
        console_warn_once(&shape->object.console, &shape->warned_of_empty,
                          "nothing to output until it is given points or parts");
    }
    return true;
}

static bool on_float(void *self, Reader *reader) {
    Pose pose = shape_pose(self);
    return read_number(reader, "X", &pose.position.x) && place(self, reader, pose);
}

static bool on_list(void *self, Reader *reader) {
    Pose pose = shape_pose(self);
    return read_pose(reader, &pose) && place(self, reader, pose);
}

static bool on_pos(void *self, Reader *reader) {
    ShapeObject *shape = self;
    Pose pose = shape_pose(shape);
    shape->outputs_at_load |= reader->is_creating;
    return read_vector(reader, "X", "Y", &pose.position) && place(shape, reader, pose);
}

static bool on_angle(void *self, Reader *reader) {
    Pose pose = shape_pose(self);
    return read_number(reader, "ANGLE", &pose.angle) && place(self, reader, pose);
}

static bool on_move(void *self, Reader *reader) {
    Vector step;
    if (!read_vector(reader, "DX", "DY", &step)) {
        return false;
    }
    Pose pose = shape_pose(self);
    pose.position = vector_add(pose.position, step);
    return place(self, reader, pose);
}

static bool on_turn(void *self, Reader *reader) {
    double turn = 0;
    if (!read_number(reader, "ANGLE", &turn)) {
        return false;
    }
    // Whole turns are dropped, or months of turning would use up the digits of Pd's numbers.
    Pose pose = shape_pose(self);
    pose.angle = fmod(pose.angle + turn, 360);
    return place(self, reader, pose);
}

static bool on_forward(void *self, Reader *reader) {
    double distance = 0;
    if (!read_number(reader, "the distance", &distance)) {
        return false;
    }
    Pose pose = shape_pose(self);
    pose.position = transform_apply(transform_from_pose(pose), (Vector){distance, 0});
    return place(self, reader, pose);
}

bool shape_on_jump(void *self, Reader *reader) {
    ShapeObject *shape = self;
    Pose pose = shape_pose(shape);
    if (!read_pose(reader, &pose) || !read_end(reader)) {
        return false;
    }
    bool was_pending = shape->jump_is_pending;
    shape->jump_is_pending = true;
    body_link_jump(shape->link, pose);
    if (!place(shape, reader, pose)) {
        shape->jump_is_pending = was_pending;
        return false;
    }
    return true;
}

static bool on_pivot(void *self, Reader *reader) {
    LocalTransform local = ((ShapeObject *)self)->local;
    local.pivots_on_center = reader_accept(reader, "center");
    if (!local.pivots_on_center && !reader_at_number(reader)) {
        return FAIL(reader->problem, "a pivot is X Y, or the word 'center'");
    }
    return (local.pivots_on_center || read_vector(reader, "X", "Y", &local.pivot)) &&
           read_end(reader) && builder_set_local_transform(self, reader, local);
}

static bool on_scale(void *self, Reader *reader) {
    LocalTransform local = ((ShapeObject *)self)->local;
    if (!read_number(reader, "SX", &local.scale.x)) {
        return false;
    }
    local.scale.y = local.scale.x;
    return (!reader_has_more(reader) || read_number(reader, "SY", &local.scale.y)) &&
           read_end(reader) && builder_set_local_transform(self, reader, local);
}

static bool on_matrix(void *self, Reader *reader) {
    LocalTransform local = ((ShapeObject *)self)->local;
    Affine *matrix = &local.matrix;
    return read_number(reader, "a", &matrix->a) && read_number(reader, "b", &matrix->b) &&
           read_number(reader, "c", &matrix->c) && read_number(reader, "d", &matrix->d) &&
           read_end(reader) && builder_set_local_transform(self, reader, local);
}

static bool on_name(void *self, Reader *reader) {
    ShapeObject *shape = self;
    BodyKey key = {NULL, shape->has_default_id ? ANY_ID : shape->object.source.key.id};
    return read_name(reader, &key.name) && read_end(reader) && shape_set_key(shape, reader, key);
}

static bool on_id(void *self, Reader *reader) {
    ShapeObject *shape = self;
    BodyKey key = shape->object.source.key;
    return read_id(reader, &key.id) && read_end(reader) && shape_set_key(shape, reader, key);
}

static bool on_to(void *self, Reader *reader) {
    t_symbol *world = NULL;
    return read_world_name(reader, &world) && read_end(reader) &&
           shape_set_world(self, reader, world);
}

static bool check_has_world(const ShapeObject *shape, const Reader *reader) {
    return shape->world ||
           FAIL(reader->problem, "only a world moves a body: give this object -to WORLD");
}

static bool set_drive(ShapeObject *shape, Reader *reader, Drive drive) {
    if (!read_end(reader)) {
        return false;
    }
    return check_has_world(shape, reader) && place(shape, reader, shape_pose(shape)) &&
           body_link_set_drive(shape->link, drive, reader->problem);
}

static bool on_velocity(void *self, Reader *reader) {
    Drive drive = {.kind = DRIVE_VELOCITY};
    return read_velocity(reader, &drive.velocity) && set_drive(self, reader, drive);
}

static bool on_motor(void *self, Reader *reader) {
    Drive drive = {.kind = DRIVE_MOTOR};
    return read_velocity(reader, &drive.velocity) && set_drive(self, reader, drive);
}

static bool on_push(void *self, Reader *reader) {
    const ShapeObject *shape = self;
    Velocity change;
    return read_velocity(reader, &change) && read_end(reader) && check_has_world(shape, reader) &&
           body_link_push(shape->link, change, reader->problem);
}

static bool on_fix(void *self, Reader *reader) {
    return set_drive(self, reader, (Drive){.kind = DRIVE_NONE});
}

const Command shape_commands[] = {
    {"list", on_list, MESSAGE},
    {"bang", on_bang, MESSAGE},
    {"float", on_float, MESSAGE},
    {"pos", on_pos, FLAG(2)},
    {"angle", on_angle, FLAG(1)},
    {"move", on_move, MESSAGE},
    {"turn", on_turn, MESSAGE},
    {"forward", on_forward, MESSAGE},
    {"jump", shape_on_jump, MESSAGE},
    {"pivot", on_pivot, FLAG_EITHER(1, 2)},
    {"scale", on_scale, FLAG_EITHER(1, 2)},
    {"matrix", on_matrix, FLAG(4)},
    {"name", on_name, FLAG(1)},
    {"id", on_id, FLAG(1)},
    {"to", on_to, FLAG(1)},
    {"velocity", on_velocity, MESSAGE},
    {"motor", on_motor, MESSAGE},
    {"push", on_push, MESSAGE},
    {"fix", on_fix, MESSAGE},
    {0},
};
