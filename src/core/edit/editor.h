// Edits the bodies of a world as a drawing program does: it has a selection, one drag at a time,
// commands and undo. A function that fails has changed no body. A zeroed Editor is ready for use.
#pragma once

#include "core/edit/editor_state.h"

// Commands. Those that need a selection or an edit to undo do nothing without one.

// Adds and selects a body, with the lowest free id of its group. It retains the geometry.
bool editor_add(Editor *editor, const char *name, Vector position, Geometry *geometry,
                Problem *problem);
bool editor_duplicate(Editor *editor, Problem *problem);
bool editor_delete(Editor *editor, Problem *problem);
bool editor_nudge(Editor *editor, Vector shift, Problem *problem);
bool editor_undo(Editor *editor, Problem *problem);
bool editor_redo(Editor *editor, Problem *problem);

// Gives a changed or deleted body back to the patch, or removes an added one.
bool editor_revert(Editor *editor, BodyKey key, Problem *problem);

// Appends the handles of the selected body as it stands. Returns false when memory runs out.
bool editor_list_handles(Editor *editor, Handles *handles);

// Drops the selection, the drag and the history, when the bodies have been replaced. This and
// editor_free work without a world.
void editor_forget(Editor *editor);

void editor_free(Editor *editor);
