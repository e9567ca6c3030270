// [shape.circle]: a disc.
#include "pd/library/classes.h"
#include "pd/shapes/geometry_builder.h"

static void init(void *self) {
    shape_init(self, "circle");
}

static bool on_radius(void *self, Reader *reader) {
    return builder_read_radius(self, reader);
}

static const Command commands[] = {
    {"radius", on_radius, MESSAGE},
    {0},
};

static const ClassSpec spec = {
    .name = "shape.circle",
    .size = sizeof(ShapeObject),
    .commands = commands,
    .init = init,
    .on_arguments = on_radius,
    .destroy = shape_destroy,
    SHAPE_SPEC_FIELDS,
};

static t_class *circle_class;

static void *circle_new(t_symbol *name, int count, t_atom *atoms) {
    (void)name;
    return object_create(circle_class, &spec, count, atoms);
}

void circle_setup(void) {
    circle_class = shape_register(&spec, circle_new, shape_on_loadbang);
}
