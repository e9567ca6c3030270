// [shape.outline]: a shape as lists of points, for drawing by other means.
#include "core/shape/tessellate.h"
#include "pd/runtime/atom_writer.h"
#include "pd/runtime/object.h"
#include "pd/runtime/shape_reader.h"

enum { USUAL_SEGMENTS = 64, MEMORY_SLOTS = 64 };

// What was last drawn for some body, so that bodies which only move are not drawn anew.
typedef struct {
    Geometry *geometry;
    Tessellation drawing;
} Memory;

typedef struct {
    Object object;
    t_outlet *lists;
    t_outlet *placement;
    Memory memories[MEMORY_SLOTS];
    int segments;
    bool gives_triangles;
} OutlineObject;

static Memory *memory_for(OutlineObject *outline, BodyKey key) {
    uint32_t place = 0;
    for (const char *letter = key.name; *letter; letter++) {
        place = (place + (unsigned char)*letter) * 31;
    }
    return &outline->memories[(place + (uint32_t)key.id) % MEMORY_SLOTS];
}

static void forget(Memory *memory) {
    geometry_release(memory->geometry);
    memory->geometry = NULL;
}

static void forget_all(OutlineObject *outline) {
    for (size_t slot = 0; slot < MEMORY_SLOTS; slot++) {
        forget(&outline->memories[slot]);
        tessellation_free(&outline->memories[slot].drawing);
    }
}

static bool recall(const OutlineObject *outline, Memory *memory, Geometry *geometry,
                   Problem *problem) {
    if (geometry == memory->geometry) {
        return true;
    }
    forget(memory);
    if (!tessellation_build(&memory->drawing, geometry, outline->segments, outline->gives_triangles,
                            problem)) {
        return false;
    }
    memory->geometry = geometry_retain(geometry);
    return true;
}

static void queue_placement(OutlineObject *outline, Shape shape) {
    const double numbers[] = {shape.pose.position.x, shape.pose.position.y, shape.pose.angle};
    write_keyed(&outline->object.outbox, outline->placement, "list", shape.key, numbers,
                COUNT_OF(numbers));
}

// A string goes there and back, so that it is a loop like the others, of no area.
static void queue_points(OutlineObject *outline, Transform frame, const Vector *points,
                         size_t count, bool is_loop) {
    size_t total = is_loop || count == 1 ? count : 2 * count - 2;
    t_atom *atoms = outbox_add(&outline->object.outbox, outline->lists, gensym("list"), 2 * total);
    for (size_t i = 0; atoms && i < total; i++) {
        Vector point = transform_apply(frame, points[i < count ? i : total - i]);
        outbox_set_number(&atoms[2 * i], point.x);
        outbox_set_number(&atoms[2 * i + 1], point.y);
    }
}

static void queue_drawing(OutlineObject *outline, const Tessellation *drawing, Transform frame) {
    if (outline->gives_triangles) {
        for (size_t i = 0; i < drawing->triangles.count; i += 3) {
            queue_points(outline, frame, drawing->triangles.items + i, 3, true);
        }
        return;
    }
    for (size_t i = 0; i < drawing->contours.count; i++) {
        Contour stroke = drawing->contours.items[i];
        queue_points(outline, frame, drawing->points.items + stroke.first, stroke.count,
                     stroke.is_loop);
    }
}

static bool on_shape(void *self, Reader *reader) {
    OutlineObject *outline = self;
    Shape shape;
    if (!read_shape(reader, &shape)) {
        return false;
    }
    Memory *memory = memory_for(outline, shape.key);
    bool is_drawn = recall(outline, memory, shape.geometry, reader->problem);
    if (is_drawn) {
        queue_placement(outline, shape);
        queue_drawing(outline, &memory->drawing, transform_from_pose(shape.pose));
    }
    geometry_release(shape.geometry);
    return is_drawn;
}

// These three come down the same wires as shapes, and leave nothing to draw.

static bool on_remove(void *self, Reader *reader) {
    (void)self;
    BodyKey selector;
    return read_removal(reader, &selector);
}

static bool on_clear(void *self, Reader *reader) {
    (void)self;
    return read_end(reader);
}

static bool on_jump(void *self, Reader *reader) {
    (void)self;
    Jump jump;
    return read_jump(reader, &jump);
}

static bool on_triangles(void *self, Reader *reader) {
    OutlineObject *outline = self;
    if (!read_switch(reader, &outline->gives_triangles)) {
        return false;
    }
    forget_all(outline);
    return true;
}

static bool on_segments(void *self, Reader *reader) {
    OutlineObject *outline = self;
    int segments = 0;
    if (!read_whole(reader, "N", FEWEST_DRAWN_SEGMENTS, MOST_DRAWN_SEGMENTS, &segments) ||
        !read_end(reader)) {
        return false;
    }
    outline->segments = segments;
    forget_all(outline);
    return true;
}

static void outline_init(void *self) {
    OutlineObject *outline = self;
    outline->segments = USUAL_SEGMENTS;
    outline->lists = object_add_outlet(&outline->object);
    outline->placement = object_add_outlet(&outline->object);
}

static void outline_destroy(void *self) {
    forget_all(self);
}

// clang-format off
static const Command commands[] = {
    {"shape", on_shape, MESSAGE},
    {"ghost", on_shape, MESSAGE},
    {"remove", on_remove, MESSAGE},
    {"clear", on_clear, MESSAGE},
    {"jump", on_jump, MESSAGE},
    {"triangles", on_triangles, SWITCH},
    {"segments", on_segments, FLAG(1)},
    {0},
};
// clang-format on

const ClassSpec shape_outline_spec = {
    .name = "shape.outline",
    .size = sizeof(OutlineObject),
    .commands = commands,
    .init = outline_init,
    .destroy = outline_destroy,
};
