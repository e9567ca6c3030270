// [shape.outline] turns a shape into lists of points, for drawing by other means.
#include "pd/draw/tessellation_cache.h"
#include "pd/runtime/atom_writer.h"
#include "pd/runtime/object.h"
#include "pd/runtime/shape_reader.h"

enum { DEFAULT_SEGMENTS = 64, WEIGHED_SAMPLES = 4 };

// The cache is kept to this weight, which is counted in points of 16 bytes. Shapes come with no
// frames between them, so nothing tells which ones are out of use.
enum { MOST_CACHED_WEIGHT = 1 << 20, WEIGHT_OF_AN_ENTRY = 24, WEIGHT_OF_AN_EDGE = 4 };

typedef struct {
    Object object;
    t_outlet *lists;
    t_outlet *placement;
    TessellationCache cache;
    Tessellation uncached;
    size_t cached_weight;
    uint64_t random; // the state of a linear congruential generator
    int segments;
} OutlineObject;

static void empty_cache(OutlineObject *outline) {
    tessellation_cache_free(&outline->cache);
    outline->cached_weight = 0;
}

// A geometry counts once nothing but the cache keeps it in memory, as after a change of size.
static void weigh(OutlineObject *outline, CachedTessellation *cached) {
    const Geometry *geometry = cached->geometry;
    size_t weight =
        WEIGHT_OF_AN_ENTRY + cached->drawing.points.count + cached->drawing.triangles.count;
    if (geometry->references == 1) {
        size_t edges = geometry_edge_count(geometry);
        weight += geometry->token_count + geometry->point_count + WEIGHT_OF_AN_EDGE * edges;
    }
    outline->cached_weight += weight - cached->weight;
    cached->weight = weight;
}

static size_t random_entry(OutlineObject *outline) {
    outline->random = outline->random * UINT64_C(6364136223846793005) + 1;
    return (size_t)((outline->random >> 32) % outline->cache.live_count);
}

// Each new entry has a few others weighed again, which keeps the total close to the truth.
static void weigh_new_entry(OutlineObject *outline) {
    CachedTessellation *entries = outline->cache.entries.items;
    CachedTessellation *newest = &entries[outline->cache.live_count - 1];
    newest->weight = 0;
    weigh(outline, newest);
    for (int sample = 0; sample < WEIGHED_SAMPLES; sample++) {
        weigh(outline, &entries[random_entry(outline)]);
    }
}

// Random replacement. Shapes come round in the same order at every frame, so evicting the oldest
// would lose each one just before it is needed.
static void trim_cache(OutlineObject *outline) {
    while (outline->cached_weight > MOST_CACHED_WEIGHT) {
        size_t index = random_entry(outline);
        outline->cached_weight -= outline->cache.entries.items[index].weight;
        tessellation_cache_discard(&outline->cache, index);
    }
}

// Returns NULL on a problem.
static const Tessellation *tessellate(OutlineObject *outline, Geometry *geometry,
                                      Problem *problem) {
    // Such an ellipse is built and tessellated faster than the system can supply the memory that
    // keeping it would take.
    if (geometry->awaits_flattening) {
        bool built = tessellation_build(&outline->uncached, geometry, outline->segments,
                                        outline->cache.with_triangles, problem);
        return built ? &outline->uncached : NULL;
    }
    trim_cache(outline);
    size_t count_before = outline->cache.live_count;
    const CachedTessellation *cached =
        tessellation_cache_get(&outline->cache, geometry, outline->segments, problem);
    if (!cached) {
        empty_cache(outline); // The failed entry holds memory that the weight does not count.
        return NULL;
    }
    if (outline->cache.live_count > count_before) {
        weigh_new_entry(outline);
    }
    return &cached->drawing;
}

static void queue_placement(OutlineObject *outline, Shape shape) {
    const double numbers[] = {shape.pose.position.x, shape.pose.position.y, shape.pose.angle};
    write_keyed(&outline->object.outbox, outline->placement, "list", shape.key, numbers,
                COUNT_OF(numbers));
}

// An open polyline is traced there and back, which makes it a loop with no area.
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
    if (outline->cache.with_triangles) {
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
    const Tessellation *drawing = tessellate(outline, shape.geometry, reader->problem);
    if (drawing) {
        queue_placement(outline, shape);
        queue_drawing(outline, drawing, transform_from_pose(shape.pose));
    }
    geometry_release(shape.geometry);
    return drawing != NULL;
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
    if (!read_switch(reader, &outline->cache.with_triangles)) {
        return false;
    }
    empty_cache(outline);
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
    empty_cache(outline);
    return true;
}

static void outline_init(void *self) {
    OutlineObject *outline = self;
    outline->segments = DEFAULT_SEGMENTS;
    outline->lists = object_add_outlet(&outline->object);
    outline->placement = object_add_outlet(&outline->object);
}

static void outline_destroy(void *self) {
    OutlineObject *outline = self;
    empty_cache(outline);
    tessellation_free(&outline->uncached);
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
