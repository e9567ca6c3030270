// Serializes contours into the atoms of a geometry. It runs twice: to count, and then to write.
#include "pd/input/outline_writer.h"

typedef struct {
    t_atom *atoms; // NULL while counting
    size_t count;
} AtomCursor;

static void put_word(AtomCursor *cursor, const char *word) {
    if (cursor->atoms) {
        SETSYMBOL(&cursor->atoms[cursor->count], gensym(word));
    }
    cursor->count++;
}

static void put_number(AtomCursor *cursor, double number) {
    if (cursor->atoms) {
        outbox_set_number(&cursor->atoms[cursor->count], number);
    }
    cursor->count++;
}

static void put_points(AtomCursor *cursor, const OutlineShape *shape, Contour contour) {
    for (size_t index = 0; index < contour.count; index++) {
        Vector point = affine_apply(shape->to_local, shape->points[contour.first + index]);
        put_number(cursor, point.x);
        put_number(cursor, point.y);
    }
}

static bool is_of_kind(Contour contour, bool is_loop) {
    return contour.count > 0 && contour.is_loop == is_loop;
}

static size_t count_of_kind(const OutlineShape *shape, bool is_loop) {
    size_t count = 0;
    for (size_t index = 0; index < shape->contour_count; index++) {
        count += is_of_kind(shape->contours[index], is_loop);
    }
    return count;
}

static void put_loops(AtomCursor *cursor, const OutlineShape *shape, size_t loop_count) {
    put_word(cursor, loop_count == 1 ? "poly" : "loops");
    if (loop_count > 1) {
        put_number(cursor, 0); // the non-zero rule
        put_number(cursor, (double)loop_count);
    }
    for (size_t index = 0; index < shape->contour_count; index++) {
        if (is_of_kind(shape->contours[index], true)) {
            put_number(cursor, shape->contours[index].count);
            put_points(cursor, shape, shape->contours[index]);
        }
    }
}

static void put_polyline(AtomCursor *cursor, const OutlineShape *shape, Contour contour) {
    Vector start = affine_apply(shape->to_local, shape->points[contour.first]);
    if (contour.count == 1 && vector_is_zero(start)) {
        put_word(cursor, "circle");
        put_number(cursor, 0);
        return;
    }
    put_word(cursor, "line");
    put_number(cursor, contour.count);
    put_number(cursor, 0);
    put_points(cursor, shape, contour);
}

static void put_shape(AtomCursor *cursor, const OutlineShape *shape) {
    put_word(cursor, shape->key.name);
    put_number(cursor, shape->key.id);
    put_number(cursor, shape->position.x);
    put_number(cursor, shape->position.y);
    put_number(cursor, 0);
    size_t loop_count = count_of_kind(shape, true);
    size_t part_count = (loop_count > 0) + count_of_kind(shape, false);
    assert(part_count > 0);
    if (part_count > 1) {
        put_word(cursor, "or");
        put_number(cursor, (double)part_count);
    }
    if (loop_count > 0) {
        put_loops(cursor, shape, loop_count);
    }
    for (size_t index = 0; index < shape->contour_count; index++) {
        if (is_of_kind(shape->contours[index], false)) {
            put_polyline(cursor, shape, shape->contours[index]);
        }
    }
}

void write_outline_shape(Outbox *outbox, t_outlet *outlet, const char *selector,
                         const OutlineShape *shape) {
    AtomCursor counter = {0};
    put_shape(&counter, shape);
    AtomCursor writer = {outbox_add(outbox, outlet, gensym(selector), counter.count), 0};
    put_shape(&writer, shape);
}
