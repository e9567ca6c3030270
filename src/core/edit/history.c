// Stores a linear undo history, and estimates the memory that its geometries hold.
#include "core/edit/history.h"

#include <string.h>

static size_t geometry_bytes(const Geometry *geometry) {
    if (!geometry) {
        return 0;
    }
    size_t edges = geometry_edge_count(geometry);
    return sizeof *geometry + geometry->token_count * sizeof(Token) +
           geometry->point_count * sizeof(Vector) + edges * (sizeof(Edge) + sizeof(EdgeNode));
}

// A geometry that several edits share is counted for each, which errs on the safe side.
static size_t edit_bytes(const Edit *edit) {
    bool is_move = edit->before.geometry == edit->after.geometry;
    return geometry_bytes(edit->before.geometry) +
           (is_move ? 0 : geometry_bytes(edit->after.geometry));
}

static void forget(History *history, size_t index) {
    Edit *edit = &history->edits[index];
    history->bytes -= edit_bytes(edit);
    geometry_release(edit->before.geometry);
    geometry_release(edit->after.geometry);
    history->count--;
    memmove(edit, edit + 1, (history->count - index) * sizeof *edit);
}

static void forget_undone(History *history) {
    while (history->count > history->done) {
        forget(history, history->count - 1);
    }
}

void history_add(History *history, Edit edit) {
    geometry_retain(edit.before.geometry);
    geometry_retain(edit.after.geometry);
    forget_undone(history);
    history->bytes += edit_bytes(&edit);
    while (history->count == HISTORY_EDITS ||
           (history->count > 0 && history->bytes > HISTORY_BYTES)) {
        forget(history, 0);
    }
    history->edits[history->count++] = edit;
    history->done = history->count;
}

void history_clear(History *history) {
    history->done = 0;
    forget_undone(history);
}
