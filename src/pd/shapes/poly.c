// [shape.poly]: any closed outline.
#include "pd/shapes/poly_line.h"

static void init(void *self) {
    shape_init(self, "poly");
}

static const Command commands[] = {
    {"points", poly_line_on_points, MESSAGE},
    {"array", poly_line_on_array, MESSAGE},
    {"regular", poly_line_on_regular, FLAG(2)},
    {"star", poly_line_on_star, FLAG(3)},
    {0},
};

const ClassSpec shape_poly_spec = {
    .name = "shape.poly",
    .size = sizeof(PolyLine),
    .commands = commands,
    .init = init,
    .on_arguments = poly_line_on_points,
    .destroy = poly_line_destroy,
    SHAPE_SPEC_FIELDS,
    .add_methods = shape_add_methods,
};
