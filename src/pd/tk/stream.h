// Carries a gallery's pictures to Pd's GUI. A frame is painted in slices of bounded time and sent
// in pieces of bounded size, and the next is not begun until it has gone. Pd runs its GUI queue
// only when the GUI has caught up, so a large picture costs frames and never audio.
#pragma once

#include "pd/tk/canvas.h"

// A zeroed one is idle.
typedef struct {
    TkCanvas canvas;
    FrameSnapshot picture;
    TkMarks marks;     // painted and not yet sent
    bool is_under_way; // a frame has been taken and is not yet shown
    bool has_begun;    // some of that frame has been sent
} TkStream;

// Paints one slice: of the frame under way or, if anything has changed, of a new one.
void tk_stream_paint(TkStream *stream, const Viewer *viewer, Viewport viewport);

// Whether a full piece is waiting, or the end of the frame.
bool tk_stream_has_piece(const TkStream *stream);

// Sends that piece, if there is one. Only for Pd's GUI queue.
void tk_stream_send(TkStream *stream, Viewer *viewer);

// Gives up the frame under way, so that the next is laid out afresh.
void tk_stream_restart(TkStream *stream, TkLayout layout);

// Leaves it idle, and ready for a restart.
void tk_stream_free(TkStream *stream);
