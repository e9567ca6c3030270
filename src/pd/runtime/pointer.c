// Reads and queues the messages of a pointer.
#include "pd/runtime/pointer.h"

bool pointer_read(Reader *reader, Pointer *pointer) {
    return read_number(reader, "P", &pointer->number) &&
           read_vector(reader, "X", "Y", &pointer->position) && read_end(reader);
}

void pointer_write(Outbox *outbox, t_outlet *outlet, PointerAction action, Pointer pointer) {
    static const char *const selectors[] = {
        [POINTER_DOWN] = "down", [POINTER_DRAG] = "drag", [POINTER_UP] = "up"};
    const double numbers[] = {pointer.number, pointer.position.x, pointer.position.y};
    outbox_numbers(outbox, outlet, selectors[action], numbers, COUNT_OF(numbers));
}
