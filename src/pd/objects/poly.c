// [shape.poly]: any closed outline.
#include "pd/objects/classes.h"
#include "pd/objects/point_shape.h"

static void init(void *self) {
    shape_init(self, "poly");
}

static const Command commands[] = {
    {"points", point_shape_on_points, MESSAGE},
    {"array", point_shape_on_array, MESSAGE},
    {"regular", point_shape_on_regular, FLAG(2)},
    {"star", point_shape_on_star, FLAG(3)},
    {0},
};

static const ClassSpec spec = {
    .name = "shape.poly",
    .size = sizeof(PointShape),
    .commands = commands,
    .init = init,
    .on_arguments = point_shape_on_points,
    .destroy = point_shape_destroy,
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
