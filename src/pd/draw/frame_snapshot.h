// Holds a viewer's bodies as they stood at one moment. They are painted one sprite at a time, so
// that the work can be spread out while the bodies move on. A zeroed FrameSnapshot is empty.
#pragma once

#include "pd/draw/handle_icons.h"
#include "pd/draw/tessellation_cache.h"
#include "pd/draw/viewer.h"

// A sprite is one copy of a body that overlaps the frame.
typedef struct {
    BodyKey key;
    const CachedTessellation *cached;
    Affine to_pixels;
    Bounds bounds; // They are in pixels, and may be loose.
    double scale;  // A unit covers at least this many pixels in any direction.
    Color color;
    bool in_contact;
    bool is_hollow; // Only its outline is drawn.
} Sprite;

static inline bool sprite_is_one_loop(const Sprite *sprite) {
    const ContourList *strokes = &sprite->cached->drawing.contours;
    return strokes->count == 1 && strokes->items[0].is_loop;
}

// A painter draws in the frame's pixels. Its functions return false when memory runs out.
typedef struct {
    bool (*sprite)(void *context, const Sprite *sprite);
    bool (*label)(void *context, const Sprite *sprite);
    bool (*line)(void *context, Edge edge, Color color, int width);
    bool (*icon_part)(void *context, Vector place, const IconPart *part);
} Painter;

typedef struct {
    GroupStyle style;
    size_t body; // This is an index into the snapshot's bodies.
} StyledBody;

typedef struct {
    BodyStates bodies;       // Their geometries are retained.
    ARRAY(StyledBody) order; // They run back to front.
    Handles handles;
    TessellationCache tessellations;
    Viewport viewport;
    Revision revision;
    Torus torus;
    Copies copies; // These belong to the body that is being painted.
    int copies_done;
    // There is one task for each body's sprites, then one for each body's labels, and then two for
    // each handle, so that all the guides' shadows lie under all the guides.
    size_t task;
    size_t body_task_count;
    size_t task_count;
    Problem problem;
    bool has_problem;
} FrameSnapshot;

void snapshot_take(FrameSnapshot *snapshot, const Viewer *viewer, Viewport viewport);

// Tells whether a new snapshot would be the same as this one.
bool snapshot_is_current(const FrameSnapshot *snapshot, const Viewer *viewer, Viewport viewport);
void snapshot_outdate(FrameSnapshot *snapshot);

bool snapshot_is_painted(const FrameSnapshot *snapshot);

// Paints the next sprite, label or handle, back to front, or passes over one that is out of sight.
void snapshot_paint_next(FrameSnapshot *snapshot, const Palette *palette, const Painter *painter,
                         void *context);

// Returns the reason why something was left out of this frame, or NULL.
const Problem *snapshot_problem(const FrameSnapshot *snapshot);

// Leaves it empty, and ready for use.
void snapshot_free(FrameSnapshot *snapshot);
