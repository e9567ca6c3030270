#include "pd/support/picture.h"

// Strings and points are drawn wider than they are, so they show from a little outside the frame.
#define OVERHANG_PIXELS 1.0

static void release_bodies(Picture *picture) {
    for (size_t i = 0; i < picture->bodies.count; i++) {
        geometry_release(picture->bodies.items[i].shape.geometry);
    }
    picture->bodies.count = 0;
}

void picture_take(Picture *picture, const Gallery *gallery, Viewport viewport) {
    release_bodies(picture);
    sketchbook_weed(&picture->sketchbook);
    picture->has_problem =
        !gallery_list(gallery, &picture->bodies, &picture->torus, &picture->problem);
    if (picture->has_problem) {
        picture->bodies.count = 0;
    }
    for (size_t i = 0; i < picture->bodies.count; i++) {
        geometry_retain(picture->bodies.items[i].shape.geometry);
    }
    picture->viewport = viewport;
    picture->edition = gallery_edition(gallery);
    picture->copies_done = 0;
    picture->turn = 0;
    picture->turn_count = picture->bodies.count * (gallery->has_labels ? 2 : 1);
}

bool picture_is_current(const Picture *picture, const Gallery *gallery, Viewport viewport) {
    Edition edition = gallery_edition(gallery);
    return edition.gallery == picture->edition.gallery && edition.world == picture->edition.world &&
           viewport_equal(viewport, picture->viewport);
}

void picture_outdate(Picture *picture) {
    picture->viewport = (Viewport){0};
}

bool picture_is_painted(const Picture *picture) {
    return picture->turn >= picture->turn_count;
}

static Bounds pixel_bounds(const Geometry *geometry, Affine map, double greatest_scale) {
    Vector center = affine_apply(map, bounds_center(geometry->bounds));
    Vector half = vector_scale(bounds_extent(geometry->bounds), 0.5);
    double reach = geometry->reach * greatest_scale;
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
static bool hand_over(const Picture *picture, const Sprite *sprite, const Painter *painter,
                      void *context) {
    if (picture->turn < picture->bodies.count) {
        return painter->sprite(context, sprite);
    }
    Vector middle = bounds_center(sprite->bounds);
    return !reaches_into((Bounds){middle, middle}, picture->viewport.size) ||
           painter->label(context, sprite);
}

static bool paint_copy(Picture *picture, const BodyState *body, Transform frame,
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
        sketchbook_keep(&picture->sketchbook, geometry);
        return true;
    }
    sprite.color = palette_color(palette, sprite.key);
    sprite.sketch = sketchbook_get(&picture->sketchbook, geometry,
                                   segments_for(geometry->reach * greatest_scale), problem);
    return sprite.sketch && (hand_over(picture, &sprite, painter, context) || FAIL_MEMORY(problem));
}

void picture_paint_next(Picture *picture, const Palette *palette, const Painter *painter,
                        void *context) {
    const BodyState *body = &picture->bodies.items[picture->turn % picture->bodies.count];
    Placed placed = placed_at(body->shape.geometry, body->shape.pose);
    if (picture->copies_done == 0 &&
        !torus_copies(&picture->torus, placed, false, &picture->copies, &picture->problem)) {
        picture->has_problem = true;
        picture->turn++;
        return;
    }
    Transform frame = placed.frame;
    frame.position = vector_add(frame.position, picture->copies.shifts[picture->copies_done++]);
    picture->has_problem |= !paint_copy(picture, body, frame, palette, painter, context);
    if (picture->copies_done >= picture->copies.count) {
        picture->copies_done = 0;
        picture->turn++;
    }
}

const Problem *picture_problem(const Picture *picture) {
    return picture->has_problem ? &picture->problem : NULL;
}

void picture_free(Picture *picture) {
    release_bodies(picture);
    ARRAY_FREE(&picture->bodies);
    sketchbook_free(&picture->sketchbook);
    picture->turn_count = 0;
}
