// Paints a frame in time slices, and sends its text to Pd's GUI in pieces.
#include "pd/tk/stream.h"

#include <assert.h>
#include <string.h>

// A slice lasts a fifth of an audio block.
#define SLICE_SECONDS 250e-6

// A piece is smaller than a socket's buffer, since a full buffer blocks Pd.
enum { PIECE_BYTES = 48 * 1024 };

bool tk_stream_has_piece(const TkStream *stream) {
    return stream->is_under_way &&
           (stream->marks.text.count >= PIECE_BYTES || snapshot_is_painted(&stream->snapshot));
}

void tk_stream_paint(TkStream *stream, const Viewer *viewer, Viewport viewport) {
    if (!stream->is_under_way && snapshot_is_current(&stream->snapshot, viewer, viewport)) {
        return;
    }
    double deadline = sys_getrealtime() + SLICE_SECONDS;
    if (!stream->is_under_way) {
        snapshot_take(&stream->snapshot, viewer, viewport);
        stream->is_under_way = true;
        stream->has_begun = false;
    }
    bool has_time = true;
    while (has_time && !tk_stream_has_piece(stream)) {
        snapshot_paint_next(&stream->snapshot, &viewer->palette, &TK_PAINTER, &stream->marks);
        has_time = sys_getrealtime() < deadline;
    }
}

// Sends one piece. Pieces are cut at a space, which is overwritten to end the string.
static void send_text(TkStream *stream) {
    char *text = stream->marks.text.items;
    size_t count = stream->marks.text.count;
    assert(count > 0 && text[count - 1] == ' ');
    size_t end = count < PIECE_BYTES ? count : PIECE_BYTES;
    while (text[end - 1] != ' ') {
        end++;
    }
    text[end - 1] = '\0';
    tk_canvas_send(stream->canvas, text);
    memmove(text, text + end, count - end);
    stream->marks.text.count = count - end;
}

void tk_stream_send(TkStream *stream, Viewer *viewer) {
    if (!tk_stream_has_piece(stream)) {
        return;
    }
    if (!stream->has_begun) {
        stream->has_begun = true;
        tk_canvas_begin(stream->canvas);
    }
    if (stream->marks.text.count > 0) {
        send_text(stream);
    }
    if (stream->marks.text.count == 0 && snapshot_is_painted(&stream->snapshot)) {
        stream->is_under_way = false;
        tk_canvas_show(stream->canvas, stream->snapshot.background);
        viewer_report(viewer, snapshot_problem(&stream->snapshot));
    }
}

void tk_stream_restart(TkStream *stream, TkLayout layout) {
    stream->marks.layout = layout;
    stream->marks.text.count = 0;
    stream->is_under_way = false;
    snapshot_outdate(&stream->snapshot);
}

void tk_stream_free(TkStream *stream) {
    stream->is_under_way = false;
    snapshot_free(&stream->snapshot);
    tk_marks_free(&stream->marks);
}
