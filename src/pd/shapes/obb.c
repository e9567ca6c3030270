// [obb]: a rectangle that can turn.
#include "pd/library/classes.h"
#include "pd/shapes/geometry_builder.h"

static void init(void *self) {
    shape_init(self, "obb");
}

static bool on_size(void *self, Reader *reader) {
    return builder_read_sizes(self, reader, "box");
}

static const Command commands[] = {
    {"size", on_size, MESSAGE},
    {0},
};

static const ClassSpec spec = {
    .name = "obb",
    .size = sizeof(ShapeObject),
    .commands = commands,
    .init = init,
    .on_arguments = on_size,
    .destroy = shape_destroy,
    SHAPE_SPEC_FIELDS,
};

static t_class *obb_class;

static void *obb_new(t_symbol *name, int count, t_atom *atoms) {
    (void)name;
    return object_create(obb_class, &spec, count, atoms);
}

void obb_setup(void) {
    obb_class = shape_register(&spec, obb_new, shape_on_loadbang);
}
