// Manages a view's items on the Tk canvas of a patch: the background, the inlet and outlets, and
// the marks, which are its polygons and texts.
//
// A frame's marks gather in the GUI and are shown all at once. They reuse the items of the frame
// before, which is quicker than making new ones and never runs out of Tk's item numbers.
#pragma once

#include "pd/tk/painter.h"

#include <m_pd.h>

// Names the items. Whether the window still exists is checked in the GUI.
typedef struct {
    t_glist *window;
    const void *owner;
} TkCanvas;

// Draws the empty frame, with one inlet and two outlets unless it shows on a parent.
void tk_canvas_open(TkCanvas canvas, TkLayout layout, bool has_ports);
void tk_canvas_close(TkCanvas canvas);

void tk_canvas_move(TkCanvas canvas, int right, int down);

// A selected view's border takes the colour of the box text that was drawn last.
void tk_canvas_select(TkCanvas canvas, bool is_selected, int zoom);

// Covers the top of the picture with the patch's background, for text. A height of 0 uncovers it.
void tk_canvas_cover_top(TkCanvas canvas, int height);

// Forgets the marks sent since the last frame was shown.
void tk_canvas_begin(TkCanvas canvas);

// Sends a piece of TkMarks' text.
void tk_canvas_send(TkCanvas canvas, const char *text);
void tk_canvas_show(TkCanvas canvas, Color background);
