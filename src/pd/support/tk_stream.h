// Carries a gallery's pictures to Pd's GUI in slices, each short in both time and bytes. Pd runs
// its GUI queue only when the GUI has caught up, so a large picture costs frames and never audio.
// A zeroed stream is idle.
#pragma once

#include "pd/support/tk_canvas.h"

typedef struct {
    TkCanvas canvas;
    Picture picture;
    TkMarks marks;
    size_t bytes_sent; // of the marks' text
    bool is_under_way;
} TkStream;

// Whether there is anything to send.
bool tk_stream_is_behind(const TkStream *stream, const Gallery *gallery, Viewport viewport);

// Sends one slice, of the frame that is under way or of a new one. Only for Pd's GUI queue.
void tk_stream_advance(TkStream *stream, Gallery *gallery, Viewport viewport);

// Gives up the frame that is under way, so that the next is laid out afresh.
void tk_stream_restart(TkStream *stream, TkLayout layout);

// Leaves it idle, and ready for a restart.
void tk_stream_free(TkStream *stream);
