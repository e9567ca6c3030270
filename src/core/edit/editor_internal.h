// Declares what the editor's pointer and its commands share.
#pragma once

#include "core/edit/editor.h"

double editor_radius(const Editor *editor);

// Lists the edited bodies in `bodies`, and measures the scene for editor_radius.
bool editor_survey(Editor *editor, Problem *problem);

bool editor_is_rigid(const Editor *editor, BodyKey key);
bool editor_find_selected(const Editor *editor, BodyState *body);
void editor_select(Editor *editor, BodyKey key);

// Lays out the handles of a body in `layout`.
bool editor_lay_out(Editor *editor, Shape shape, Problem *problem);

// These move a body, with speed, or add or replace one, with none.
bool editor_move_body(const Editor *editor, BodyKey key, Pose pose, Problem *problem);
bool editor_put_body(const Editor *editor, Shape shape, Problem *problem);

// Adds a finished edit to the history and to the news.
void editor_record(Editor *editor, Edit edit);

// Ends a drag without recording it.
void editor_end_gesture(Editor *editor);
