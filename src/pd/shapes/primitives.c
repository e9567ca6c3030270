// [obb], [shape.ellipse] and [shape.circle]: the shapes that are given by one or two sizes.
#include "pd/shapes/geometry_builder.h"

// Without creation arguments, every size is 1.
static bool takes_defaults(const Reader *reader) {
    return reader->is_creating && !reader_has_more(reader);
}

static bool read_sizes(ShapeObject *shape, Reader *reader, const char *word) {
    Vector size = {1, 1};
    if ((!takes_defaults(reader) && !read_vector(reader, "W", "H", &size)) || !read_end(reader) ||
        !builder_begin(shape, 3, reader->problem)) {
        return false;
    }
    builder_add_word(shape, word);
    builder_add_number(shape, size.x);
    builder_add_number(shape, size.y);
    return builder_commit(shape, reader);
}

static bool on_radius(void *self, Reader *reader) {
    ShapeObject *shape = self;
    double radius = 1;
    if ((!takes_defaults(reader) && !read_number(reader, "R", &radius)) || !read_end(reader) ||
        !builder_begin(shape, 2, reader->problem)) {
        return false;
    }
    builder_add_word(shape, "circle");
    builder_add_number(shape, radius);
    return builder_commit(shape, reader);
}

static bool on_box_size(void *self, Reader *reader) {
    return read_sizes(self, reader, "box");
}

static bool on_ellipse_size(void *self, Reader *reader) {
    return read_sizes(self, reader, "ellipse");
}

static const Command box_commands[] = {{"size", on_box_size, MESSAGE}, {0}};
static const Command ellipse_commands[] = {{"size", on_ellipse_size, MESSAGE}, {0}};
static const Command circle_commands[] = {{"radius", on_radius, MESSAGE}, {0}};

#define PRIMITIVE_SPEC_FIELDS                                                                      \
    .size = sizeof(ShapeObject), .init = shape_init, .destroy = shape_destroy,                     \
    .add_methods = shape_add_methods, SHAPE_SPEC_FIELDS

const ClassSpec obb_spec = {
    .name = "obb",
    .commands = box_commands,
    .on_arguments = on_box_size,
    PRIMITIVE_SPEC_FIELDS,
};

const ClassSpec shape_ellipse_spec = {
    .name = "shape.ellipse",
    .commands = ellipse_commands,
    .on_arguments = on_ellipse_size,
    PRIMITIVE_SPEC_FIELDS,
};

const ClassSpec shape_circle_spec = {
    .name = "shape.circle",
    .commands = circle_commands,
    .on_arguments = on_radius,
    PRIMITIVE_SPEC_FIELDS,
};
