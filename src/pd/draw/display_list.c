// Stores the display list as a map by body key, with a circular linked list for the drawing order.
#include "pd/draw/display_list.h"

#include <assert.h>

bool display_list_holds_only(const DisplayList *display_list, Shape shape) {
    uint32_t slot = key_map_find(&display_list->keys, key_alone(shape.key));
    if (slot == NO_INDEX || display_list->bodies.items[slot].copies.count != 1) {
        return false;
    }
    Shape held = display_list->bodies.items[slot].copies.items[0];
    return held.geometry == shape.geometry && pose_equal(held.pose, shape.pose);
}

static void link_last(DisplayList *display_list, uint32_t slot) {
    DisplayBody *bodies = display_list->bodies.items;
    if (display_list->keys.count == 1) {
        display_list->first = slot;
        bodies[slot].previous = slot;
    }
    uint32_t last = bodies[display_list->first].previous;
    bodies[slot].previous = last;
    bodies[slot].next = display_list->first;
    bodies[last].next = slot;
    bodies[display_list->first].previous = slot;
}

static void drop_copies(DisplayList *display_list, DisplayBody *body) {
    for (size_t i = 0; i < body->copies.count; i++) {
        geometry_release(body->copies.items[i].geometry);
    }
    assert(display_list->copy_count >= body->copies.count);
    display_list->copy_count -= body->copies.count;
    body->copies.count = 0;
}

static void remove_slot(DisplayList *display_list, uint32_t slot) {
    DisplayBody *body = &display_list->bodies.items[slot];
    drop_copies(display_list, body);
    display_list->bodies.items[body->previous].next = body->next;
    display_list->bodies.items[body->next].previous = body->previous;
    if (display_list->first == slot) {
        display_list->first = body->next;
    }
    key_map_remove(&display_list->keys, slot);
}

// Adds a body with room for one copy. Returns NO_INDEX when memory runs out.
static uint32_t add_body(DisplayList *display_list, BodyKey key) {
    bool has_spare = display_list->bodies.count > display_list->keys.slots.count;
    if (!has_spare && !ARRAY_PUSH(&display_list->bodies, (DisplayBody){0})) {
        return NO_INDEX;
    }
    uint32_t slot = key_map_add(&display_list->keys, key_alone(key));
    if (slot == NO_INDEX) {
        return NO_INDEX;
    }
    link_last(display_list, slot);
    if (!ARRAY_RESERVE(&display_list->bodies.items[slot].copies, 1)) {
        remove_slot(display_list, slot);
        return NO_INDEX;
    }
    return slot;
}

bool display_list_put(DisplayList *display_list, Shape shape, bool is_ghost, Problem *problem) {
    uint32_t slot = key_map_find(&display_list->keys, key_alone(shape.key));
    if ((slot == NO_INDEX || is_ghost) && display_list->copy_count >= LIMIT_SHOWN) {
        return FAIL(problem, "more than %d shapes and ghosts would be on show", LIMIT_SHOWN);
    }
    slot = slot != NO_INDEX ? slot : add_body(display_list, shape.key);
    if (slot == NO_INDEX) {
        return FAIL_MEMORY(problem);
    }
    DisplayBody *body = &display_list->bodies.items[slot];
    if (is_ghost && body->copies.count >= LIMIT_COPIES) {
        return FAIL(problem, "more than %d copies of one shape", LIMIT_COPIES);
    }
    if (is_ghost && !ARRAY_RESERVE(&body->copies, body->copies.count + 1)) {
        return FAIL_MEMORY(problem);
    }
    geometry_retain(shape.geometry);
    if (!is_ghost) {
        drop_copies(display_list, body);
    }
    ARRAY_APPEND(&body->copies, shape);
    display_list->copy_count++;
    return true;
}

void display_list_remove(DisplayList *display_list, BodyKey selector) {
    if (selector.name != ANY_NAME && selector.id != ANY_ID) {
        uint32_t slot = key_map_find(&display_list->keys, key_alone(selector));
        if (slot != NO_INDEX) {
            remove_slot(display_list, slot);
        }
        return;
    }
    // The loop runs backward, so that the slots are reused in their former order.
    for (uint32_t slot = (uint32_t)display_list->keys.slots.count; slot-- > 0;) {
        const KeySlot *kept = &display_list->keys.slots.items[slot];
        if (kept->is_used && key_selects(selector, kept->keys.a)) {
            remove_slot(display_list, slot);
        }
    }
}

bool display_list_list(const DisplayList *display_list, BodyStates *states, Problem *problem) {
    states->count = 0;
    if (!ARRAY_RESERVE(states, display_list->copy_count)) {
        return FAIL_MEMORY(problem);
    }
    for (uint32_t slot = display_list->first; states->count < display_list->copy_count;) {
        const DisplayBody *body = &display_list->bodies.items[slot];
        for (size_t i = 0; i < body->copies.count; i++) {
            ARRAY_APPEND(states, (BodyState){.shape = body->copies.items[i]});
        }
        slot = body->next;
    }
    return true;
}

void display_list_free(DisplayList *display_list) {
    for (size_t slot = 0; slot < display_list->bodies.count; slot++) {
        drop_copies(display_list, &display_list->bodies.items[slot]);
        ARRAY_FREE(&display_list->bodies.items[slot].copies);
    }
    ARRAY_FREE(&display_list->bodies);
    key_map_free(&display_list->keys);
}
