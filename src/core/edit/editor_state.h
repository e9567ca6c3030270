// The state of an editor, and the steps that its pointer and its commands share.
#pragma once

#include "core/edit/body_records.h"
#include "core/edit/layout.h"

// With no radius given, a handle's is this share of the diagonal of all the edited bodies.
#define SCENE_FRACTION 0.02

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
    Edit change; // An undo has its two sides swapped. The history retains the geometries.
} EditNews;

typedef struct {
    EditSettings settings;
    EditNews news;
    Selection selection;
    Gesture gesture;
    History history;
    BodyRecords records; // The owner notes each change here.
    Layout layout;
    double scene_radius; // It stands in for a radius of 0.
    BodyStates bodies;   // These two arrays are scratch memory.
    Hits hits;
} Editor;

double editor_radius(const Editor *editor);

// Lists the edited bodies in `bodies`, and measures the scene for editor_radius.
bool editor_survey(Editor *editor, Problem *problem);

// Tells whether a shape object owns the geometry of this body, which may not exist yet.
bool editor_is_rigid(const Editor *editor, BodyKey key);

bool editor_find_selected(const Editor *editor, BodyState *body);
void editor_select(Editor *editor, BodyKey key);

// Lays out the handles of a body in `layout`.
bool editor_lay_out(Editor *editor, Shape shape, Problem *problem);

// These move a body, with speed, or add, replace or remove one, with none.
bool editor_move_body(const Editor *editor, BodyKey key, Pose pose, Problem *problem);
bool editor_put_body(const Editor *editor, Shape shape, Problem *problem);

// Puts a change in the news.
void editor_announce(Editor *editor, Edit change);

// Adds a finished edit to the history and to the news.
void editor_record(Editor *editor, Edit edit);

// The pointer, in gesture.c. A drag must have been ended before the next press or command.

bool editor_press(Editor *editor, Vector point, Problem *problem);
bool editor_drag(Editor *editor, Vector point, Problem *problem);
void editor_release(Editor *editor);

// Ends a drag without recording it. This works without a world.
void editor_end_gesture(Editor *editor);
