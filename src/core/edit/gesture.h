// The editor's pointer. A drag must have been ended before the next press or command.
#pragma once

#include "core/edit/editor_state.h"

bool editor_press(Editor *editor, Vector point, Problem *problem);
bool editor_drag(Editor *editor, Vector point, Problem *problem);
void editor_release(Editor *editor);

// Ends a drag without recording it. This works without a world.
void editor_end_gesture(Editor *editor);
