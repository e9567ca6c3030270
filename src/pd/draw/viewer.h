// Holds what [shape.view] and [shape.gem] have in common: the shapes or world to draw, their
// colours and styles, and the area. The struct of each starts with a Viewer.
#pragma once

#include "core/world/world_dynamics.h"
#include "pd/draw/display_list.h"
#include "pd/draw/group_styles.h"
#include "pd/draw/palette.h"
#include "pd/draw/viewport.h"
#include "pd/runtime/object.h"
#include "pd/world/world_hint.h"

typedef struct {
    Object object;
    DisplayList display_list;
    Palette palette;
    GroupStyles styles;
    Color background;  // It has no opacity until the patch chooses one.
    NamedWorld *world; // Unless it is NULL, it is drawn instead of the display list.
    WorldHint hint;
    ShownArea area;
    bool has_area;
    bool hides_joints;
    bool is_failing; // The last frame had a problem.
    uint64_t revision;
} Viewer;

// Two frames are the same if their revisions and viewports are equal.
typedef struct {
    uint64_t viewer;
    uint64_t world;
} Revision;

extern const Command viewer_commands[];

// Handles the creation arguments, [AREA].
bool viewer_on_arguments(void *self, Reader *reader);

// Handles NAME 0/1. A 1 sets the flag for that group or, if `is_inverted`, clears it.
bool viewer_switch_style(Viewer *viewer, Reader *reader, StyleField flag, bool is_inverted);

// Returns the area that was set, or else the one that the world wraps, or else the fallback.
ShownArea viewer_area(const Viewer *viewer, ShownArea fallback);

Revision viewer_revision(const Viewer *viewer);

// Lists the bodies to draw, back to front, and the torus that repeats them. The geometries are
// borrowed.
bool viewer_list(const Viewer *viewer, BodyStates *bodies, Torus *torus, Problem *problem);

typedef ARRAY(JointState) JointStates;

// Lists the joints of the world that is shown, unless they are switched off.
bool viewer_list_joints(const Viewer *viewer, JointStates *joints, Problem *problem);

// Lists the handles of the editors of the world that is shown.
bool viewer_list_handles(const Viewer *viewer, Handles *handles, Problem *problem);

// Tells the world's editors that the mouse is in this view, so that they fit their handles to it.
void viewer_take_mouse(const Viewer *viewer, Viewport viewport, double zoom);

// Records a frame's problem, or NULL for none. A lasting problem is printed only when it starts.
void viewer_report(Viewer *viewer, const Problem *problem);

void viewer_free(Viewer *viewer);
