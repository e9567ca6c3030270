// One frame of a gallery: its bodies as they stood at one moment, handed out one sprite at a time,
// so that the work can be spread while the bodies move on. A zeroed picture is empty.
#pragma once

#include "pd/draw/tessellation_cache.h"
#include "pd/draw/viewer.h"

// One copy of a body that reaches into the frame.
typedef struct {
    BodyKey key;
    const CachedTessellation *sketch;
    Affine to_pixels;
    Bounds bounds; // in pixels, and perhaps loose
    double scale;  // the fewest pixels to a unit, in any direction
    Color color;
    bool in_contact;
} Sprite;

static inline bool sprite_is_one_loop(const Sprite *sprite) {
    const ContourList *strokes = &sprite->sketch->drawing.contours;
    return strokes->count == 1 && strokes->items[0].is_loop;
}

// What draws the sprites. Both return false when memory runs out.
typedef struct {
    bool (*sprite)(void *context, const Sprite *sprite);
    bool (*label)(void *context, const Sprite *sprite);
} Painter;

typedef struct {
    BodyStates bodies; // with their geometries retained
    TessellationCache tessellations;
    Viewport viewport;
    Revision revision;
    Torus torus;
    Copies copies; // of the body being painted
    int copies_done;
    size_t turn; // each body has one for its sprites and then, with labels, one for those
    size_t turn_count;
    Problem problem;
    bool has_problem;
} FrameSnapshot;

void snapshot_take(FrameSnapshot *picture, const Viewer *viewer, Viewport viewport);

// Whether taking it again would give the same.
bool snapshot_is_current(const FrameSnapshot *picture, const Viewer *viewer, Viewport viewport);
void snapshot_outdate(FrameSnapshot *picture);

bool snapshot_is_painted(const FrameSnapshot *picture);

// Paints the next sprite or label, back to front, or passes over one that is out of sight.
void snapshot_paint_next(FrameSnapshot *picture, const Palette *palette, const Painter *painter,
                         void *context);

// Why something has been left out since the picture was taken, or NULL.
const Problem *snapshot_problem(const FrameSnapshot *picture);

// Leaves it empty, and ready for use.
void snapshot_free(FrameSnapshot *picture);
