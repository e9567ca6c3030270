// [shape.ellipse]: an ellipse, by its full sizes.
#include "pd/library/classes.h"
#include "pd/shapes/geometry_builder.h"

static void init(void *self) {
    shape_init(self, "ellipse");
}

static bool on_size(void *self, Reader *reader) {
    return builder_read_sizes(self, reader, "ellipse");
}

static const Command commands[] = {
    {"size", on_size, MESSAGE},
    {0},
};

static const ClassSpec spec = {
    .name = "shape.ellipse",
    .size = sizeof(ShapeObject),
    .commands = commands,
    .init = init,
    .on_arguments = on_size,
    .destroy = shape_destroy,
    SHAPE_SPEC_FIELDS,
};

static t_class *ellipse_class;

static void *ellipse_new(t_symbol *name, int count, t_atom *atoms) {
    (void)name;
    return object_create(ellipse_class, &spec, count, atoms);
}

void ellipse_setup(void) {
    ellipse_class = shape_register(&spec, ellipse_new, shape_on_loadbang);
}
