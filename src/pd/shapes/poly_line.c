// [shape.poly], a closed outline, and [shape.line], a path with a radius and round ends. Both take
// their points from atoms, from arrays or from a formula.
#include "pd/shapes/geometry_builder.h"

typedef ARRAY(Vector) PointList;

typedef struct {
    bool is_line;
    double radius;
    bool is_closed;
    bool is_generated; // a regular polygon or a star, which is always closed
} Stroke;

typedef struct {
    ShapeObject shape;
    PointList points;
    PointList incoming; // swapped with `points` once its geometry has been built
    Stroke stroke;
} PolyLine;

static bool commit_points(ShapeObject *shape, const Reader *reader, const PointList *points,
                          Stroke stroke) {
    bool repeats_first =
        stroke.is_line && (stroke.is_closed || stroke.is_generated) && points->count > 2;
    size_t count = points->count + repeats_first;
    if (!builder_begin(shape, 3 + 2 * count, reader->problem)) {
        return false;
    }
    if (count > 0) {
        builder_add_word(shape, stroke.is_line ? "line" : "poly");
        builder_add_number(shape, (double)count);
        if (stroke.is_line) {
            builder_add_number(shape, stroke.radius);
        }
    }
    for (size_t index = 0; index < count; index++) {
        Vector point = points->items[index < points->count ? index : 0];
        builder_add_number(shape, point.x);
        builder_add_number(shape, point.y);
    }
    return builder_commit(shape, reader);
}

static bool set_stroke(PolyLine *path, const Reader *reader, Stroke stroke) {
    if (!commit_points(&path->shape, reader, &path->points, stroke)) {
        return false;
    }
    path->stroke = stroke;
    return true;
}

static bool reserve_incoming(PolyLine *path, size_t count, Problem *problem) {
    if (count > LIMIT_POINTS) {
        return FAIL(problem, "%lu points are more than the limit of %d", (unsigned long)count,
                    LIMIT_POINTS);
    }
    path->incoming.count = 0;
    return ARRAY_RESERVE(&path->incoming, count) || FAIL_MEMORY(problem);
}

static bool commit_incoming(PolyLine *path, const Reader *reader, bool is_generated) {
    Stroke stroke = path->stroke;
    stroke.is_generated = is_generated;
    if (!commit_points(&path->shape, reader, &path->incoming, stroke)) {
        return false;
    }
    PointList former = path->points;
    path->points = path->incoming;
    path->incoming = former;
    path->stroke = stroke;
    return true;
}

static bool on_points(void *self, Reader *reader) {
    PolyLine *path = self;
    if (!reader_has_more(reader)) {
        return reader->is_creating || FAIL(reader->problem, "the points are missing");
    }
    if (!reserve_incoming(path, ((size_t)reader->count + 1) / 2, reader->problem)) {
        return false;
    }
    while (reader_has_more(reader)) {
        Vector point;
        if (!read_vector(reader, "a point's X", "a point's Y", &point)) {
            return false;
        }
        ARRAY_APPEND(&path->incoming, point);
    }
    return commit_incoming(path, reader, false);
}

static bool read_point_count(Reader *reader, PdArray xs, PdArray ys, size_t *count) {
    *count = xs.count < ys.count ? xs.count : ys.count;
    if (!reader_has_more(reader)) {
        return xs.count == ys.count ||
               FAIL(reader->problem, "the arrays differ in size (%lu and %lu): give a COUNT",
                    (unsigned long)xs.count, (unsigned long)ys.count);
    }
    int wanted = 0;
    if (!read_whole(reader, "COUNT", 0, LIMIT_POINTS, &wanted) || !read_end(reader)) {
        return false;
    }
    if ((size_t)wanted > *count) {
        return FAIL(reader->problem, "COUNT is %d, but the arrays hold only %lu points", wanted,
                    (unsigned long)*count);
    }
    *count = (size_t)wanted;
    return true;
}

static bool on_array(void *self, Reader *reader) {
    PolyLine *path = self;
    PdArray xs;
    PdArray ys;
    size_t count = 0;
    if (!read_array(reader, "XS", &xs) || !read_array(reader, "YS", &ys) ||
        !read_point_count(reader, xs, ys, &count) ||
        !reserve_incoming(path, count, reader->problem)) {
        return false;
    }
    for (size_t index = 0; index < count; index++) {
        ARRAY_APPEND(&path->incoming, (Vector){xs.words[index].w_float, ys.words[index].w_float});
    }
    return commit_incoming(path, reader, false);
}

// Spaces points evenly around the origin, starting on the +x axis and alternating two radii.
static bool generate_points(PolyLine *path, Reader *reader, int count, double even, double odd) {
    if (!read_end(reader) || !reserve_incoming(path, (size_t)count, reader->problem)) {
        return false;
    }
    for (int index = 0; index < count; index++) {
        Rotation rotation = rotation_from_degrees(360.0 * index / count);
        Vector on_x_axis = {fabs(index % 2 == 0 ? even : odd), 0};
        ARRAY_APPEND(&path->incoming, rotation_apply(rotation, on_x_axis));
    }
    return commit_incoming(path, reader, true);
}

static bool on_regular(void *self, Reader *reader) {
    int corners = 0;
    double radius = 0;
    return read_whole(reader, "N", 3, LIMIT_POINTS, &corners) &&
           read_number(reader, "R", &radius) &&
           generate_points(self, reader, corners, radius, radius);
}

static bool on_star(void *self, Reader *reader) {
    int tips = 0;
    double outer = 0;
    double inner = 0;
    return read_whole(reader, "N", 2, LIMIT_POINTS / 2, &tips) &&
           read_number(reader, "OUTER", &outer) && read_number(reader, "INNER", &inner) &&
           generate_points(self, reader, 2 * tips, outer, inner);
}

static void destroy(void *self) {
    PolyLine *path = self;
    ARRAY_FREE(&path->points);
    ARRAY_FREE(&path->incoming);
    shape_destroy(&path->shape);
}

static void line_init(void *self) {
    shape_init(self);
    ((PolyLine *)self)->stroke.is_line = true;
}

static bool line_on_arguments(void *self, Reader *reader) {
    PolyLine *line = self;
    return (!reader_has_more(reader) || read_number(reader, "R", &line->stroke.radius)) &&
           on_points(line, reader);
}

static bool on_radius(void *self, Reader *reader) {
    PolyLine *line = self;
    Stroke stroke = line->stroke;
    return read_number(reader, "R", &stroke.radius) && read_end(reader) &&
           set_stroke(line, reader, stroke);
}

static bool on_closed(void *self, Reader *reader) {
    PolyLine *line = self;
    Stroke stroke = line->stroke;
    stroke.is_generated = false;
    return read_switch(reader, &stroke.is_closed) && set_stroke(line, reader, stroke);
}

static const Command line_commands[] = {
    {"points", on_points, MESSAGE},
    {"array", on_array, MESSAGE},
    {"regular", on_regular, FLAG(2)},
    {"star", on_star, FLAG(3)},
    {"radius", on_radius, MESSAGE},
    {"closed", on_closed, SWITCH},
    {0},
};

const ClassSpec shape_line_spec = {
    .name = "shape.line",
    .size = sizeof(PolyLine),
    .commands = line_commands,
    .init = line_init,
    .on_arguments = line_on_arguments,
    .destroy = destroy,
    SHAPE_SPEC_FIELDS,
    .add_methods = shape_add_methods,
};

static const Command poly_commands[] = {
    {"points", on_points, MESSAGE},
    {"array", on_array, MESSAGE},
    {"regular", on_regular, FLAG(2)},
    {"star", on_star, FLAG(3)},
    {0},
};

const ClassSpec shape_poly_spec = {
    .name = "shape.poly",
    .size = sizeof(PolyLine),
    .commands = poly_commands,
    .init = shape_init,
    .on_arguments = on_points,
    .destroy = destroy,
    SHAPE_SPEC_FIELDS,
    .add_methods = shape_add_methods,
};
