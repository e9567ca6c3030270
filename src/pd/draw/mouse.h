// Drives the two mouse outlets of [shape.view] and [shape.gem]. Points are in the units of the
// area. These functions only queue, and they keep `down` and `up` alternating whatever the window
// reports.
#pragma once

#include "pd/runtime/object.h"

typedef struct {
    Outbox *outbox;
    t_outlet *events;
    t_outlet *position;
    Vector point;
    bool is_down;
} Mouse;

// Adds the outlets.
void mouse_init(Mouse *mouse, Object *object);

// Sends the position and, while the button is down, `drag`.
void mouse_move(Mouse *mouse, Vector point);

void mouse_press(Mouse *mouse, Vector point);

// Sends `up` at the last known position, if the button is down.
void mouse_release(Mouse *mouse);
