// Turns a window's mouse reports into positions and `down`, `drag` and `up` messages.
#include "pd/draw/mouse.h"

#include "pd/runtime/atom_writer.h"

void mouse_init(Mouse *mouse, Object *object) {
    mouse->outbox = &object->outbox;
    mouse->events = object_add_outlet(object);
    mouse->position = object_add_outlet(object);
}

static void queue_event(const Mouse *mouse, PointerAction action) {
    pointer_write(mouse->outbox, mouse->events, action, (Pointer){0, mouse->point});
}

void mouse_move(Mouse *mouse, Vector point) {
    const double numbers[] = {point.x, point.y};
    mouse->point = point;
    outbox_numbers(mouse->outbox, mouse->position, "list", numbers, COUNT_OF(numbers));
    if (mouse->is_down) {
        queue_event(mouse, POINTER_DRAG);
    }
}

void mouse_press(Mouse *mouse, Vector point) {
    mouse_release(mouse);
    // A finger on a touch screen arrives without having moved there.
    if (!vector_equal(point, mouse->point)) {
        mouse_move(mouse, point);
    }
    mouse->is_down = true;
    queue_event(mouse, POINTER_DOWN);
}

void mouse_release(Mouse *mouse) {
    if (mouse->is_down) {
        mouse->is_down = false;
        queue_event(mouse, POINTER_UP);
    }
}
