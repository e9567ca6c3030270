// [torus.wrap]: puts a shape inside an area whose sides are joined, and adds its other copies.
#include "pd/library/classes.h"
#include "pd/runtime/atom_writer.h"
#include "pd/runtime/object.h"
#include "pd/runtime/shape_reader.h"

#include <string.h>

// Many bodies may share one object. Remembering their geometries saves rebuilding at each move.
enum { REMEMBERED = 64 };

typedef struct {
    Object object;
    t_outlet *shapes;
    t_outlet *position;
    Torus torus;
    bool loose;
    Geometry *geometries[REMEMBERED];
} TorusWrap;

static Geometry **memory_of(TorusWrap *wrap, BodyKey key) {
    uint32_t hash = 0;
    for (const char *letter = key.name; *letter; letter++) {
        hash = hash * 31 + (unsigned char)*letter;
    }
    return &wrap->geometries[(hash + (uint32_t)key.id) % REMEMBERED];
}

// The geometry is borrowed from the object's memory.
static bool read_remembered(TorusWrap *wrap, Reader *reader, Shape *shape) {
    if (!read_placement(reader, shape)) {
        return false;
    }
    Geometry **memory = memory_of(wrap, shape->key);
    if (!read_geometry(reader, *memory, &shape->geometry)) {
        return false;
    }
    geometry_release(*memory);
    *memory = shape->geometry;
    return true;
}

static void queue_position(TorusWrap *wrap, Vector position) {
    double numbers[] = {position.x, position.y};
    outbox_numbers(&wrap->object.outbox, wrap->position, "list", numbers, COUNT_OF(numbers));
}

static bool on_shape(void *self, Reader *reader) {
    TorusWrap *wrap = self;
    Shape shape;
    Copies copies;
    if (!read_remembered(wrap, reader, &shape) ||
        !wrap_shape(&shape, &wrap->torus, wrap->loose, &copies, reader->problem)) {
        return false;
    }
    queue_position(wrap, shape.pose.position);
    write_copies(&wrap->object.outbox, wrap->shapes, shape, &copies);
    return true;
}

// Each shape gets its ghosts here, so those that come with it would only be doubles.
static bool on_ghost(void *self, Reader *reader) {
    Shape ghost;
    return read_remembered(self, reader, &ghost);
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

static bool pass_on(TorusWrap *wrap, const char *selector, Reader message) {
    size_t count = (size_t)message.count;
    t_atom *atoms = outbox_add(&wrap->object.outbox, wrap->shapes, gensym(selector), count);
    if (atoms && count > 0) {
        memcpy(atoms, message.atoms, count * sizeof *atoms);
    }
    return true;
}

static bool on_remove(void *self, Reader *reader) {
    Reader message = *reader;
    BodyKey selector;
    return read_removal(reader, &selector) && pass_on(self, "remove", message);
}

static bool on_clear(void *self, Reader *reader) {
    return read_end(reader) && pass_on(self, "clear", *reader);
}

static bool on_jump(void *self, Reader *reader) {
    Reader message = *reader;
    Jump jump;
    return read_jump(reader, &jump) && pass_on(self, "jump", message);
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

static void destroy(void *self) {
    TorusWrap *wrap = self;
    for (size_t index = 0; index < REMEMBERED; index++) {
        geometry_release(wrap->geometries[index]);
    }
}

static const Command commands[] = {
    {"shape", on_shape, MESSAGE},   {"ghost", on_ghost, MESSAGE}, {"list", on_list, MESSAGE},
    {"remove", on_remove, MESSAGE}, {"clear", on_clear, MESSAGE}, {"jump", on_jump, MESSAGE},
    {"area", on_area, MESSAGE},     {"loose", on_loose, SWITCH},  {0},
};

static const ClassSpec spec = {
    .name = "torus.wrap",
    .size = sizeof(TorusWrap),
    .commands = commands,
    .init = init,
    .on_arguments = on_arguments,
    .destroy = destroy,
};

static t_class *torus_wrap_class;

static void *torus_wrap_new(t_symbol *name, int count, t_atom *atoms) {
    (void)name;
    return object_create(torus_wrap_class, &spec, count, atoms);
}

void torus_wrap_setup(void) {
    torus_wrap_class = object_register(&spec, torus_wrap_new);
}
