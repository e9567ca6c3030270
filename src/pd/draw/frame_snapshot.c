#include "pd/draw/frame_snapshot.h"

// Strings and points are drawn wider than they are, so they show from a little outside the frame.
#define OVERHANG_PIXELS 1.0

static void release_bodies(FrameSnapshot *picture) {
    for (size_t i = 0; i < picture->bodies.count; i++) {
        geometry_release(picture->bodies.items[i].shape.geometry);
    }
    picture->bodies.count = 0;
}

void snapshot_take(FrameSnapshot *picture, const Viewer *viewer, Viewport viewport) {
    release_bodies(picture);
    tessellation_cache_evict(&picture->tessellations);
    picture->has_problem =
        !viewer_list(viewer, &picture->bodies, &picture->torus, &picture->problem);
    if (picture->has_problem) {
        picture->bodies.count = 0;
    }
    for (size_t i = 0; i < picture->bodies.count; i++) {
        geometry_retain(picture->bodies.items[i].shape.geometry);
    }
    picture->viewport = viewport;
    picture->revision = viewer_revision(viewer);
    picture->copies_done = 0;
    picture->turn = 0;
    picture->turn_count = picture->bodies.count * (viewer->has_labels ? 2 : 1);
}

bool snapshot_is_current(const FrameSnapshot *picture, const Viewer *viewer, Viewport viewport) {
    Revision revision = viewer_revision(viewer);
    return revision.viewer == picture->revision.viewer &&
           revision.world == picture->revision.world && viewport_equal(viewport, picture->viewport);
}

void snapshot_outdate(FrameSnapshot *picture) {
    picture->viewport = (Viewport){0};
}

bool snapshot_is_painted(const FrameSnapshot *picture) {
    return picture->turn >= picture->turn_count;
}

static Bounds pixel_bounds(const Geometry *geometry, Affine map, double greatest_scale) {
    Vector center = affine_apply(map, bounds_center(geometry->bounds));
    Vector half = vector_scale(bounds_extent(geometry->bounds), 0.5);
    double reach = geometry->bounding_radius * greatest_scale;
    Vector corner = {lesser(fabs(map.a) * half.x + fabs(map.c) * half.y, reach),
                     lesser(fabs(map.b) * half.x + fabs(map.d) * half.y, reach)};
    return (Bounds){vector_subtract(center, corner), vector_add(center, corner)};
}

static bool reaches_into(Bounds bounds, Vector frame_size) {
    Bounds grown = bounds_grow(bounds, OVERHANG_PIXELS);
    return grown.high.x >= 0 && grown.high.y >= 0 && grown.low.x <= frame_size.x &&
           grown.low.y <= frame_size.y;
}

// Enough to keep a circle of this radius within a quarter of a pixel.
static int segments_for(double radius_in_pixels) {
    return 4 * (int)clamp(1.2 * sqrt(radius_in_pixels) + 1, 2, 64);
}

// Of a body that lies across a seam, only the copy with its middle in sight is labelled.
static bool hand_over(const FrameSnapshot *picture, const Sprite *sprite, const Painter *painter,
                      void *context) {
    if (picture->turn < picture->bodies.count) {
        return painter->sprite(context, sprite);
    }
    Vector middle = bounds_center(sprite->bounds);
    return !reaches_into((Bounds){middle, middle}, picture->viewport.size) ||
           painter->label(context, sprite);
}

static bool paint_copy(FrameSnapshot *picture, const BodyState *body, Transform frame,
                       const Palette *palette, const Painter *painter, void *context) {
    Problem *problem = &picture->problem;
    Geometry *geometry = body->shape.geometry;
    Affine view = viewport_to_pixels(picture->viewport);
    Rotation turn = frame.rotation;
    Affine pose = {turn.cosine, turn.sine, -turn.sine, turn.cosine, frame.position};
    double greatest_scale = greater(fabs(view.a), fabs(view.d));
    Sprite sprite = {.key = body->shape.key,
                     .to_pixels = affine_compose(view, pose),
                     .scale = lesser(fabs(view.a), fabs(view.d)),
                     .in_contact = body->in_contact};
    sprite.bounds = pixel_bounds(geometry, sprite.to_pixels, greatest_scale);
    if (geometry->form == FORM_EMPTY || !reaches_into(sprite.bounds, picture->viewport.size)) {
        tessellation_cache_keep(&picture->tessellations, geometry);
        return true;
    }
    sprite.color = palette_color(palette, sprite.key);
    sprite.sketch =
        tessellation_cache_get(&picture->tessellations, geometry,
                               segments_for(geometry->bounding_radius * greatest_scale), problem);
    return sprite.sketch && (hand_over(picture, &sprite, painter, context) || FAIL_MEMORY(problem));
}

void snapshot_paint_next(FrameSnapshot *picture, const Palette *palette, const Painter *painter,
                         void *context) {
    const BodyState *body = &picture->bodies.items[picture->turn % picture->bodies.count];
    Placed placed = placed_at(body->shape.geometry, body->shape.pose);
    if (picture->copies_done == 0 &&
        !torus_copies(&picture->torus, placed, false, &picture->copies, &picture->problem)) {
        picture->has_problem = true;
        picture->turn++;
        return;
    }
    Transform frame = placed.transform;
    frame.position = vector_add(frame.position, picture->copies.shifts[picture->copies_done++]);
    picture->has_problem |= !paint_copy(picture, body, frame, palette, painter, context);
    if (picture->copies_done >= picture->copies.count) {
        picture->copies_done = 0;
        picture->turn++;
    }
}

const Problem *snapshot_problem(const FrameSnapshot *picture) {
    return picture->has_problem ? &picture->problem : NULL;
}

void snapshot_free(FrameSnapshot *picture) {
    release_bodies(picture);
    ARRAY_FREE(&picture->bodies);
    tessellation_cache_free(&picture->tessellations);
    picture->turn_count = 0;
}
