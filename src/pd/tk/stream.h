// Sends a viewer's frames to Pd's GUI. A frame is painted in slices of bounded time and sent in
// pieces of bounded size, and the next one waits until it has gone. Pd runs its GUI queue only when
// the GUI has caught up, so a large scene lowers the frame rate and never interrupts the audio.
#pragma once

#include "pd/tk/canvas.h"

// A zeroed one is idle.
typedef struct {
    TkCanvas canvas;
    FrameSnapshot snapshot;
    TkMarks marks;     // These are painted and not yet sent.
    bool is_under_way; // A frame has been taken and is not yet shown.
    bool has_begun;    // Some of that frame has been sent.
} TkStream;

// Paints one slice: of the frame under way or, if anything has changed, of a new one.
void tk_stream_paint(TkStream *stream, const Viewer *viewer, Viewport viewport);

// Tells whether a full piece, or the end of the frame, is waiting to be sent.
bool tk_stream_has_piece(const TkStream *stream);

// Sends that piece, if there is one. Only Pd's GUI queue may call this.
void tk_stream_send(TkStream *stream, Viewer *viewer);

// Gives up the frame under way, so that the next is laid out afresh.
void tk_stream_restart(TkStream *stream, TkLayout layout);

// Leaves it idle, and ready for a restart.
void tk_stream_free(TkStream *stream);
