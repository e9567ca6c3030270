// [obb]: a rectangle that can turn.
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

const ClassSpec obb_spec = {
    .name = "obb",
    .size = sizeof(ShapeObject),
    .commands = commands,
    .init = init,
    .on_arguments = on_size,
    .destroy = shape_destroy,
    SHAPE_SPEC_FIELDS,
    .add_methods = shape_add_methods,
};
