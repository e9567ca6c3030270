// Copies a viewer's bodies, culls those outside the frame, and passes the others to a painter.
#include "pd/draw/frame_snapshot.h"

#include <assert.h>

// Lines and points are drawn wider than they are, so they show from a little outside the frame.
#define OVERHANG_PIXELS 1.0

static void release_bodies(FrameSnapshot *snapshot) {
    for (size_t i = 0; i < snapshot->bodies.count; i++) {
        geometry_release(snapshot->bodies.items[i].shape.geometry);
    }
    snapshot->bodies.count = 0;
}

void snapshot_take(FrameSnapshot *snapshot, const Viewer *viewer, Viewport viewport) {
    release_bodies(snapshot);
    tessellation_cache_evict(&snapshot->tessellations);
    snapshot->has_problem =
        !viewer_list(viewer, &snapshot->bodies, &snapshot->torus, &snapshot->problem);
    if (snapshot->has_problem) {
        snapshot->bodies.count = 0;
    }
    for (size_t i = 0; i < snapshot->bodies.count; i++) {
        geometry_retain(snapshot->bodies.items[i].shape.geometry);
    }
    snapshot->viewport = viewport;
    snapshot->revision = viewer_revision(viewer);
    snapshot->copies_done = 0;
    snapshot->task = 0;
    snapshot->task_count = snapshot->bodies.count * (viewer->has_labels ? 2 : 1);
}

bool snapshot_is_current(const FrameSnapshot *snapshot, const Viewer *viewer, Viewport viewport) {
    Revision revision = viewer_revision(viewer);
    return revision.viewer == snapshot->revision.viewer &&
           revision.world == snapshot->revision.world &&
           viewport_equal(viewport, snapshot->viewport);
}

void snapshot_outdate(FrameSnapshot *snapshot) {
    snapshot->viewport = (Viewport){0};
}

bool snapshot_is_painted(const FrameSnapshot *snapshot) {
    return snapshot->task >= snapshot->task_count;
}

static Bounds pixel_bounds(const Geometry *geometry, Affine map, double greatest_scale) {
    Vector center = affine_apply(map, bounds_center(geometry->bounds));
    Vector half = vector_scale(bounds_extent(geometry->bounds), 0.5);
    double radius = geometry->bounding_radius * greatest_scale;
    Vector corner = {lesser(fabs(map.a) * half.x + fabs(map.c) * half.y, radius),
                     lesser(fabs(map.b) * half.x + fabs(map.d) * half.y, radius)};
    return (Bounds){vector_subtract(center, corner), vector_add(center, corner)};
}

static bool overlaps_frame(Bounds bounds, Vector frame_size) {
    Bounds grown = bounds_grow(bounds, OVERHANG_PIXELS);
    return grown.high.x >= 0 && grown.high.y >= 0 && grown.low.x <= frame_size.x &&
           grown.low.y <= frame_size.y;
}

// Returns enough segments to keep a circle of this radius accurate to a quarter of a pixel.
static int segments_for(double radius_in_pixels) {
    return 4 * (int)clamp(1.2 * sqrt(radius_in_pixels) + 1, 2, 64);
}

// When a body crosses a wrapped edge, only the copy whose centre is in the frame gets a label.
static bool call_painter(const FrameSnapshot *snapshot, const Sprite *sprite,
                         const Painter *painter, void *context) {
    if (snapshot->task < snapshot->bodies.count) {
        return painter->sprite(context, sprite);
    }
    Vector middle = bounds_center(sprite->bounds);
    return !overlaps_frame((Bounds){middle, middle}, snapshot->viewport.size) ||
           painter->label(context, sprite);
}

static bool paint_copy(FrameSnapshot *snapshot, const BodyState *body, Transform frame,
                       const Palette *palette, const Painter *painter, void *context) {
    Problem *problem = &snapshot->problem;
    Geometry *geometry = body->shape.geometry;
    Affine view = viewport_to_pixels(snapshot->viewport);
    Rotation turn = frame.rotation;
    Affine pose = {turn.cosine, turn.sine, -turn.sine, turn.cosine, frame.position};
    double greatest_scale = greater(fabs(view.a), fabs(view.d));
    Sprite sprite = {.key = body->shape.key,
                     .to_pixels = affine_compose(view, pose),
                     .scale = lesser(fabs(view.a), fabs(view.d)),
                     .in_contact = body->in_contact};
    sprite.bounds = pixel_bounds(geometry, sprite.to_pixels, greatest_scale);
    if (geometry->form == FORM_EMPTY || !overlaps_frame(sprite.bounds, snapshot->viewport.size)) {
        tessellation_cache_keep(&snapshot->tessellations, geometry);
        return true;
    }
    sprite.color = palette_color(palette, sprite.key);
    sprite.cached =
        tessellation_cache_get(&snapshot->tessellations, geometry,
                               segments_for(geometry->bounding_radius * greatest_scale), problem);
    return sprite.cached &&
           (call_painter(snapshot, &sprite, painter, context) || FAIL_MEMORY(problem));
}

void snapshot_paint_next(FrameSnapshot *snapshot, const Palette *palette, const Painter *painter,
                         void *context) {
    assert(!snapshot_is_painted(snapshot));
    const BodyState *body = &snapshot->bodies.items[snapshot->task % snapshot->bodies.count];
    Placed placed = placed_at(body->shape.geometry, body->shape.pose);
    if (snapshot->copies_done == 0 &&
        !torus_copies(&snapshot->torus, placed, false, &snapshot->copies, &snapshot->problem)) {
        snapshot->has_problem = true;
        snapshot->task++;
        return;
    }
    Transform frame = placed.transform;
    frame.position = vector_add(frame.position, snapshot->copies.shifts[snapshot->copies_done++]);
    snapshot->has_problem |= !paint_copy(snapshot, body, frame, palette, painter, context);
    if (snapshot->copies_done >= snapshot->copies.count) {
        snapshot->copies_done = 0;
        snapshot->task++;
    }
}

const Problem *snapshot_problem(const FrameSnapshot *snapshot) {
    return snapshot->has_problem ? &snapshot->problem : NULL;
}

void snapshot_free(FrameSnapshot *snapshot) {
    release_bodies(snapshot);
    ARRAY_FREE(&snapshot->bodies);
    tessellation_cache_free(&snapshot->tessellations);
    snapshot->task_count = 0;
}
