// [torus.wrap]: puts a shape inside an area whose sides are joined, and adds its other copies.
#include "pd/runtime/atom_writer.h"
#include "pd/runtime/object.h"
#include "pd/runtime/shape_reader.h"

typedef struct {
    Object object;
    t_outlet *shapes;
    t_outlet *position;
    Torus torus;
    bool loose;
} TorusWrap;

static void queue_position(TorusWrap *wrap, Vector position) {
    double numbers[] = {position.x, position.y};
    outbox_numbers(&wrap->object.outbox, wrap->position, "list", numbers, COUNT_OF(numbers));
}

static bool on_shape(void *self, Reader *reader) {
    TorusWrap *wrap = self;
    Shape shape;
    Copies copies;
    if (!read_shape(reader, &shape)) {
        return false;
    }
    bool is_wrapped = wrap_shape(&shape, &wrap->torus, wrap->loose, &copies, reader->problem);
    if (is_wrapped) {
        queue_position(wrap, shape.pose.position);
        write_copies(&wrap->object.outbox, wrap->shapes, shape, &copies);
    }
    geometry_release(shape.geometry);
    return is_wrapped;
}

// This object makes the ghosts of each shape, so incoming ghosts would be duplicates.
static bool on_ghost(void *self, Reader *reader) {
    (void)self;
    return read_ignored_shape(reader);
}

static bool on_list(void *self, Reader *reader) {
    TorusWrap *wrap = self;
    Vector position;
    if (!read_vector(reader, "X", "Y", &position) || !read_end(reader)) {
        return false;
    }
    queue_position(wrap, wrap_for_output(&wrap->torus, position));
    return true;
}

static bool on_jump(void *self, Reader *reader) {
    Reader message = *reader;
    Jump jump;
    return read_jump(reader, &jump) && object_pass_on(self, "jump", message);
}

static bool on_area(void *self, Reader *reader) {
    TorusWrap *wrap = self;
    return read_torus(reader, &wrap->torus);
}

static bool on_loose(void *self, Reader *reader) {
    TorusWrap *wrap = self;
    return read_switch(reader, &wrap->loose);
}

static bool on_arguments(void *self, Reader *reader) {
    return !reader_has_more(reader) || on_area(self, reader);
}

static void init(void *self) {
    TorusWrap *wrap = self;
    wrap->shapes = object_add_outlet(&wrap->object);
    wrap->position = object_add_outlet(&wrap->object);
}

static const Command commands[] = {
    {"shape", on_shape, MESSAGE},
    {"ghost", on_ghost, MESSAGE},
    {"list", on_list, MESSAGE},
    {"remove", object_pass_on_remove, MESSAGE},
    {"clear", object_pass_on_clear, MESSAGE},
    {"jump", on_jump, MESSAGE},
    {"area", on_area, MESSAGE},
    {"loose", on_loose, SWITCH},
    {0},
};

const ClassSpec torus_wrap_spec = {
    .name = "torus.wrap",
    .size = sizeof(TorusWrap),
    .commands = commands,
    .init = init,
    .on_arguments = on_arguments,
};
