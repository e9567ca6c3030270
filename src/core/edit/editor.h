// Edits the bodies of a world as a drawing program does: it has a selection, one drag at a time,
// commands and undo. A function that fails has changed no body. A zeroed Editor is ready for use.
#pragma once

#include "core/edit/history.h"
#include "core/edit/layout.h"

// The owner keeps these up to date. Only editor_forget and editor_free work without a world.
typedef struct {
    World *world;
    double now;
    Names groups;
    double radius; // A pointer this near picks a handle. With 0, it follows the size of the scene.
    Bounds view_area;
    // Tells whether something else owns the geometry of this body, which may not exist yet.
    bool (*is_rigid)(void *context, BodyKey key);
    void *context;
} EditSettings;

typedef struct {
    bool has_body;
    bool has_point;
    BodyKey key;
    Vector point; // It is in the body's frame.
} Selection;

// Each move of the pointer starts again from `base`, so that errors never add up.
typedef struct {
    bool is_active;
    bool has_moved; // The pointer has left the dead zone, so this is no click.
    bool has_grip;  // Without one, the whole body moves.
    Grip grip;
    Shape before;    // Its geometry is retained.
    Geometry *base;  // It is retained, and differs from that of `before` once a point is added.
    uint64_t serial; // This tells the body from a later one of the same key.
    Vector start;
    Vector last;
    double radius;
} Gesture;

// The owner reads and clears this after each call.
typedef struct {
    bool has_selected;
    bool has_changed;
    BodyKey changed;
} EditNews;

typedef struct {
    EditSettings settings;
    EditNews news;
    Selection selection;
    Gesture gesture;
    History history;
    Layout layout;
    double scene_radius; // It stands in for a radius of 0.
    BodyStates bodies;   // These two arrays are scratch memory.
    Hits hits;
} Editor;

// No groups at all, or ANY_NAME among them, stand for every group.
bool is_edited_group(Names groups, const char *name);

// The pointer. A drag must have been ended by editor_release before the next press or command.

bool editor_press(Editor *editor, Vector point, Problem *problem);
bool editor_drag(Editor *editor, Vector point, Problem *problem);
void editor_release(Editor *editor);

// Commands. Those that need a selection or an edit to undo do nothing without one.

// Adds and selects a body, with the lowest free id of its group. It retains the geometry.
bool editor_add(Editor *editor, const char *name, Vector position, Geometry *geometry,
                Problem *problem);
bool editor_duplicate(Editor *editor, Problem *problem);
bool editor_delete(Editor *editor, Problem *problem);
bool editor_nudge(Editor *editor, Vector shift, Problem *problem);
bool editor_undo(Editor *editor, Problem *problem);
bool editor_redo(Editor *editor, Problem *problem);

// Appends the handles of the selected body as it stands. Returns false when memory runs out.
bool editor_list_handles(Editor *editor, Handles *handles);

// Drops the selection, the drag and the history, when the bodies have been replaced.
void editor_forget(Editor *editor);

void editor_free(Editor *editor);
