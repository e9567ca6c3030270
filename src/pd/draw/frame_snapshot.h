// Holds a viewer's bodies as they stood at one moment. They are painted one sprite at a time, so
// that the work can be spread out while the bodies move on. A zeroed FrameSnapshot is empty.
#pragma once

#include "pd/draw/handle_icons.h"
#include "pd/draw/joint_figure.h"
#include "pd/draw/sprite.h"
#include "pd/draw/tessellation_cache.h"
#include "pd/draw/viewer.h"

typedef enum { PAINT_DONE, PAINT_FAILED, PAINT_NEEDS_DRAWING } PaintResult;

// A painter draws in the frame's pixels. Its functions fail only when memory runs out.
typedef struct {
    // Paints a sprite without a tessellation, if it can. It may be NULL.
    PaintResult (*primitive)(void *context, const Sprite *sprite);
    bool (*sprite)(void *context, const Sprite *sprite);
    bool (*joint)(void *context, const JointFigure *figure);
    bool (*label)(void *context, const Sprite *sprite);
    bool (*guide)(void *context, Edge edge, Color color, int width);
    bool (*icon_part)(void *context, Vector place, const IconPart *part);
} Painter;

typedef enum { TASK_BODY, TASK_JOINT, TASK_LABEL, TASK_GUIDE_SHADOW, TASK_HANDLE } TaskKind;

typedef struct {
    GroupStyle style;
    TaskKind kind;
    uint32_t index; // This is an index into the snapshot's bodies, joints or handles.
} PaintTask;

typedef struct {
    BodyStates bodies;      // Their geometries are retained.
    ARRAY(PaintTask) tasks; // They run back to front.
    JointStates joints;
    Handles handles;
    TessellationCache tessellations;
    Viewport viewport;
    Affine to_pixels;
    Color background;
    double time;
    bool is_flashing; // A flash has been painted, so a later frame will differ.
    Revision revision;
    Torus torus;
    Copies copies; // These belong to the body that is being painted.
    int copies_done;
    size_t tasks_done;
    Problem problem;
    bool has_problem;
} FrameSnapshot;

void snapshot_take(FrameSnapshot *snapshot, const Viewer *viewer, Viewport viewport);

// Tells whether a new snapshot would be the same as this one.
bool snapshot_is_current(const FrameSnapshot *snapshot, const Viewer *viewer, Viewport viewport);
void snapshot_outdate(FrameSnapshot *snapshot);

bool snapshot_is_painted(const FrameSnapshot *snapshot);

// Paints the next sprite, joint, label or handle, back to front, or passes over one that is out of
// sight.
void snapshot_paint_next(FrameSnapshot *snapshot, const Palette *palette, const Painter *painter,
                         void *context);

// Returns the reason why something was left out of this frame, or NULL.
const Problem *snapshot_problem(const FrameSnapshot *snapshot);

// Leaves it empty, and ready for use.
void snapshot_free(FrameSnapshot *snapshot);
