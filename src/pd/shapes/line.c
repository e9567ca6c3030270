// [shape.line]: a path with a thickness and round ends.
#include "pd/shapes/poly_line.h"

static void init(void *self) {
    shape_init(self, "line");
    ((PolyLine *)self)->stroking.is_line = true;
}

static bool on_arguments(void *self, Reader *reader) {
    PolyLine *line = self;
    return (!reader_has_more(reader) || read_number(reader, "R", &line->stroking.radius)) &&
           poly_line_on_points(line, reader);
}

static bool on_radius(void *self, Reader *reader) {
    PolyLine *line = self;
    Stroking stroking = line->stroking;
    return read_number(reader, "R", &stroking.radius) && read_end(reader) &&
           poly_line_restroke(line, reader, stroking);
}

static bool on_closed(void *self, Reader *reader) {
    PolyLine *line = self;
    Stroking stroking = line->stroking;
    stroking.is_figure = false;
    return read_switch(reader, &stroking.is_closed) && poly_line_restroke(line, reader, stroking);
}

static const Command commands[] = {
    {"points", poly_line_on_points, MESSAGE},
    {"array", poly_line_on_array, MESSAGE},
    {"regular", poly_line_on_regular, FLAG(2)},
    {"star", poly_line_on_star, FLAG(3)},
    {"radius", on_radius, MESSAGE},
    {"closed", on_closed, SWITCH},
    {0},
};

const ClassSpec shape_line_spec = {
    .name = "shape.line",
    .size = sizeof(PolyLine),
    .commands = commands,
    .init = init,
    .on_arguments = on_arguments,
    .destroy = poly_line_destroy,
    SHAPE_SPEC_FIELDS,
    .add_methods = shape_add_methods,
};
