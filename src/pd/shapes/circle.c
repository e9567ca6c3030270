// [shape.circle]: a disc.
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

const ClassSpec shape_circle_spec = {
    .name = "shape.circle",
    .size = sizeof(ShapeObject),
    .commands = commands,
    .init = init,
    .on_arguments = on_radius,
    .destroy = shape_destroy,
    SHAPE_SPEC_FIELDS,
    .add_methods = shape_add_methods,
};
