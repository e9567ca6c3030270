// [shape.poly]: any closed outline.
#include "pd/library/classes.h"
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

static const ClassSpec spec = {
    .name = "shape.poly",
    .size = sizeof(PolyLine),
    .commands = commands,
    .init = init,
    .on_arguments = poly_line_on_points,
    .destroy = poly_line_destroy,
    SHAPE_SPEC_FIELDS,
};

static t_class *poly_class;

static void *poly_new(t_symbol *name, int count, t_atom *atoms) {
    (void)name;
    return object_create(poly_class, &spec, count, atoms);
}

void poly_setup(void) {
    poly_class = shape_register(&spec, poly_new, shape_on_loadbang);
}
