// What the two halves of [shape.view] share: the picture, and the box that Pd's editor sees.
#pragma once

#include "pd/draw/mouse.h"
#include "pd/tk/stream.h"

#include <g_canvas.h>

typedef struct {
    Viewer viewer;
    Mouse mouse;
    TkStream stream;
    t_glist *glist;
    t_clock *clock;    // runs while the view is shown
    Vector size;       // zero unless it was given
    Vector grab_pixel; // where the mouse is, from the corner, while it is grabbed
    bool is_grabbing;
    bool is_shown;
    bool is_retyping; // its text is on show, for editing
} View;

// Both in the window's pixels, so with its zoom.
Viewport view_viewport(const View *view);
Vector view_origin(View *view);

// Whether its items are in a window that is open now.
bool view_is_in_sight(const View *view);

// These send nothing to the patch, so Pd's editor and the free method may call them. The clock's
// next tick sends any `up` that is owed.
void view_show(View *view);
void view_hide(View *view);
void view_end_grab(View *view);

void view_box_setup(t_class *view_class);
