// Adds and removes dynamic bodies. Removal moves the last entry into the gap.
#include "core/dynamics/dynamic_body.h"

DynamicBody *dynamic_bodies_add(DynamicBodies *list, Bodies *bodies, uint32_t slot, double now) {
    Body *body = &bodies->records.items[slot];
    if (body->dynamic_index == NO_INDEX) {
        body->dynamic_index = (uint32_t)list->count;
        ARRAY_APPEND(list, (DynamicBody){.slot = slot, .since = now, .last_hit.partner = NO_INDEX});
    }
    if (body->grab_count == 0) {
        bodies->flags.items[slot] |= BODY_DYNAMIC;
    }
    bodies_mark_dirty(bodies, slot);
    return dynamic_bodies_at(list, bodies, slot);
}

void dynamic_bodies_remove(DynamicBodies *list, Bodies *bodies, uint32_t slot) {
    Body *records = bodies->records.items;
    if (records[slot].dynamic_index == NO_INDEX) {
        return;
    }
    coarse_shape_free(&dynamic_bodies_at(list, bodies, slot)->coarse);
    DynamicBody last = list->items[list->count - 1];
    *dynamic_bodies_at(list, bodies, slot) = last;
    list->count--;
    records[last.slot].dynamic_index = records[slot].dynamic_index;
    records[slot].dynamic_index = NO_INDEX;
    bodies->flags.items[slot] &= (uint8_t)~BODY_DYNAMIC;
    bodies_mark_dirty(bodies, slot);
}

void dynamic_bodies_free(DynamicBodies *list) {
    for (size_t index = 0; index < list->count; index++) {
        coarse_shape_free(&list->items[index].coarse);
    }
    ARRAY_FREE(list);
}
