#include "pd/support/tk_stream.h"

// A fifth of an audio block, and well under any socket's buffer, since a full one blocks Pd.
#define SLICE_SECONDS 250e-6
enum { SLICE_BYTES = 16384 };

bool tk_stream_is_behind(const TkStream *stream, const Gallery *gallery, Viewport viewport) {
    return stream->is_under_way || !picture_is_current(&stream->picture, gallery, viewport);
}

static void paint_until(TkStream *stream, const Gallery *gallery, double deadline) {
    do {
        picture_paint_next(&stream->picture, &gallery->palette, &TK_PAINTER, &stream->marks);
    } while (!picture_is_painted(&stream->picture) && stream->marks.text.count < SLICE_BYTES &&
             sys_getrealtime() < deadline);
}

// The text ends with a space, and each piece gives up its last one to end the string.
static void send_piece(TkStream *stream) {
    char *text = stream->marks.text.items;
    size_t count = stream->marks.text.count;
    size_t end =
        stream->bytes_sent + SLICE_BYTES < count ? stream->bytes_sent + SLICE_BYTES : count;
    while (text[end - 1] != ' ') {
        end++;
    }
    text[end - 1] = '\0';
    tk_canvas_send(stream->canvas, text + stream->bytes_sent);
    stream->bytes_sent = end < count ? end : 0;
    stream->marks.text.count = end < count ? count : 0;
}

void tk_stream_advance(TkStream *stream, Gallery *gallery, Viewport viewport) {
    double deadline = sys_getrealtime() + SLICE_SECONDS;
    if (!stream->is_under_way) {
        picture_take(&stream->picture, gallery, viewport);
        tk_canvas_begin(stream->canvas);
    }
    if (stream->marks.text.count == 0 && !picture_is_painted(&stream->picture)) {
        paint_until(stream, gallery, deadline);
    }
    if (stream->marks.text.count > 0) {
        send_piece(stream);
    }
    stream->is_under_way = stream->marks.text.count > 0 || !picture_is_painted(&stream->picture);
    if (!stream->is_under_way) {
        tk_canvas_show(stream->canvas);
        gallery_report(gallery, picture_problem(&stream->picture));
    }
}

void tk_stream_restart(TkStream *stream, TkLayout layout) {
    stream->marks.layout = layout;
    stream->marks.text.count = 0;
    stream->bytes_sent = 0;
    stream->is_under_way = false;
    picture_outdate(&stream->picture);
}

void tk_stream_free(TkStream *stream) {
    picture_free(&stream->picture);
    tk_marks_free(&stream->marks);
}
