// [shape.line]: a path with a thickness and round ends.
#include "pd/objects/classes.h"
#include "pd/objects/point_shape.h"

static void init(void *self) {
    shape_init(self, "line");
    ((PointShape *)self)->stroking.is_line = true;
}

static bool on_arguments(void *self, Reader *reader) {
    PointShape *line = self;
    return (!reader_has_more(reader) || read_number(reader, "R", &line->stroking.radius)) &&
           point_shape_on_points(line, reader);
}

static bool on_radius(void *self, Reader *reader) {
    PointShape *line = self;
    Stroking stroking = line->stroking;
    return read_number(reader, "R", &stroking.radius) && read_end(reader) &&
           point_shape_restroke(line, reader, stroking);
}

static bool on_closed(void *self, Reader *reader) {
    PointShape *line = self;
    Stroking stroking = line->stroking;
    stroking.is_figure = false;
    return read_switch(reader, &stroking.is_closed) && point_shape_restroke(line, reader, stroking);
}

static const Command commands[] = {
    {"points", point_shape_on_points, MESSAGE},
    {"array", point_shape_on_array, MESSAGE},
    {"regular", point_shape_on_regular, FLAG(2)},
    {"star", point_shape_on_star, FLAG(3)},
    {"radius", on_radius, MESSAGE},
    {"closed", on_closed, SWITCH},
    {0},
};

static const ClassSpec spec = {
    .name = "shape.line",
    .size = sizeof(PointShape),
    .commands = commands,
    .init = init,
    .on_arguments = on_arguments,
    .destroy = point_shape_destroy,
    SHAPE_SPEC_FIELDS,
};

static t_class *line_class;

static void *line_new(t_symbol *name, int count, t_atom *atoms) {
    (void)name;
    return object_create(line_class, &spec, count, atoms);
}

void line_setup(void) {
    line_class = shape_register(&spec, line_new, shape_on_loadbang);
}
