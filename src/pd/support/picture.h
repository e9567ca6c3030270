// One frame of a gallery: its bodies as they stood at one moment, handed out one sprite at a time,
// so that the work can be spread while the bodies move on. A zeroed picture is empty.
#pragma once

#include "pd/support/gallery.h"
#include "pd/support/sketchbook.h"

// One copy of a body that reaches into the frame.
typedef struct {
    BodyKey key;
    const Sketch *sketch;
    Affine to_pixels;
    Bounds bounds; // in pixels, and perhaps loose
    double scale;  // the fewest pixels to a unit, in any direction
    Color color;
    bool in_contact;
} Sprite;

static inline bool sprite_is_one_loop(const Sprite *sprite) {
    const ContourList *strokes = &sprite->sketch->drawing.strokes;
    return strokes->count == 1 && strokes->items[0].is_loop;
}

// What draws the sprites. Both return false when memory runs out.
typedef struct {
    bool (*sprite)(void *context, const Sprite *sprite);
    bool (*label)(void *context, const Sprite *sprite);
} Painter;

typedef struct {
    BodyStates bodies; // with their geometries retained
    Sketchbook sketchbook;
    Viewport viewport;
    Edition edition;
    Torus torus;
    Copies copies; // of the body being painted
    int copies_done;
    size_t turn; // each body has one for its sprites and then, with labels, one for those
    size_t turn_count;
    Problem problem;
    bool has_problem;
} Picture;

void picture_take(Picture *picture, const Gallery *gallery, Viewport viewport);

// Whether taking it again would give the same.
bool picture_is_current(const Picture *picture, const Gallery *gallery, Viewport viewport);
void picture_outdate(Picture *picture);

bool picture_is_painted(const Picture *picture);

// Paints the next sprite or label, back to front, or passes over one that is out of sight.
void picture_paint_next(Picture *picture, const Palette *palette, const Painter *painter,
                        void *context);

// Why something has been left out since the picture was taken, or NULL.
const Problem *picture_problem(const Picture *picture);

// Leaves it empty, and ready for use.
void picture_free(Picture *picture);
