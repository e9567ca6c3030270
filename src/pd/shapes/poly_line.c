#include "pd/shapes/poly_line.h"

#include "pd/shapes/geometry_builder.h"

static bool spell_points(ShapeObject *shape, const Reader *reader, const PointList *points,
                         Stroking stroking) {
    bool repeats_first =
        stroking.is_line && (stroking.is_closed || stroking.is_figure) && points->count > 2;
    size_t count = points->count + repeats_first;
    if (!builder_begin(shape, 3 + 2 * count, reader->problem)) {
        return false;
    }
    if (count > 0) {
        builder_add_word(shape, stroking.is_line ? "line" : "poly");
        builder_add_number(shape, (double)count);
        if (stroking.is_line) {
            builder_add_number(shape, stroking.radius);
        }
    }
    for (size_t index = 0; index < count; index++) {
        Vector point = points->items[index < points->count ? index : 0];
        builder_add_number(shape, point.x);
        builder_add_number(shape, point.y);
    }
    return builder_commit(shape, reader);
}

bool poly_line_restroke(PolyLine *owner, const Reader *reader, Stroking stroking) {
    if (!spell_points(&owner->shape, reader, &owner->points, stroking)) {
        return false;
    }
    owner->stroking = stroking;
    return true;
}

static bool expect_points(PolyLine *owner, size_t count, Problem *problem) {
    if (count > LIMIT_POINTS) {
        return FAIL(problem, "%lu points are more than the limit of %d", (unsigned long)count,
                    LIMIT_POINTS);
    }
    owner->incoming.count = 0;
    return ARRAY_RESERVE(&owner->incoming, count) || FAIL_MEMORY(problem);
}

static bool take_incoming(PolyLine *owner, const Reader *reader, bool is_figure) {
    Stroking stroking = owner->stroking;
    stroking.is_figure = is_figure;
    if (!spell_points(&owner->shape, reader, &owner->incoming, stroking)) {
        return false;
    }
    PointList former = owner->points;
    owner->points = owner->incoming;
    owner->incoming = former;
    owner->stroking = stroking;
    return true;
}

bool poly_line_on_points(void *self, Reader *reader) {
    PolyLine *owner = self;
    if (!reader_has_more(reader)) {
        return reader->is_creating || FAIL(reader->problem, "the points are missing");
    }
    if (!expect_points(owner, ((size_t)reader->count + 1) / 2, reader->problem)) {
        return false;
    }
    while (reader_has_more(reader)) {
        Vector point;
        if (!read_vector(reader, "a point's X", "a point's Y", &point)) {
            return false;
        }
        ARRAY_APPEND(&owner->incoming, point);
    }
    return take_incoming(owner, reader, false);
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

bool poly_line_on_array(void *self, Reader *reader) {
    PolyLine *owner = self;
    PdArray xs;
    PdArray ys;
    size_t count = 0;
    if (!read_array(reader, "XS", &xs) || !read_array(reader, "YS", &ys) ||
        !read_point_count(reader, xs, ys, &count) ||
        !expect_points(owner, count, reader->problem)) {
        return false;
    }
    for (size_t index = 0; index < count; index++) {
        ARRAY_APPEND(&owner->incoming, (Vector){xs.words[index].w_float, ys.words[index].w_float});
    }
    return take_incoming(owner, reader, false);
}

// Evenly spaced round the origin from +x, at the two radii in turn.
static bool take_figure(PolyLine *owner, Reader *reader, int count, double even, double odd) {
    if (!read_end(reader) || !expect_points(owner, (size_t)count, reader->problem)) {
        return false;
    }
    for (int index = 0; index < count; index++) {
        Rotation rotation = rotation_from_degrees(360.0 * index / count);
        Vector spoke = {fabs(index % 2 == 0 ? even : odd), 0};
        ARRAY_APPEND(&owner->incoming, rotation_apply(rotation, spoke));
    }
    return take_incoming(owner, reader, true);
}

bool poly_line_on_regular(void *self, Reader *reader) {
    int corners = 0;
    double radius = 0;
    return read_whole(reader, "N", 3, LIMIT_POINTS, &corners) &&
           read_number(reader, "R", &radius) && take_figure(self, reader, corners, radius, radius);
}

bool poly_line_on_star(void *self, Reader *reader) {
    int tips = 0;
    double outer = 0;
    double inner = 0;
    return read_whole(reader, "N", 2, LIMIT_POINTS / 2, &tips) &&
           read_number(reader, "OUTER", &outer) && read_number(reader, "INNER", &inner) &&
           take_figure(self, reader, 2 * tips, outer, inner);
}

void poly_line_destroy(void *self) {
    PolyLine *owner = self;
    ARRAY_FREE(&owner->points);
    ARRAY_FREE(&owner->incoming);
    shape_destroy(&owner->shape);
}
