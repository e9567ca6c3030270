#include "pd/support/shelf.h"

Geometry *shelf_geometry(const Shelf *shelf, BodyKey key) {
    uint32_t slot = key_map_find(&shelf->keys, key_alone(key));
    if (slot == NO_INDEX) {
        bool reuses_slot = shelf->keys.count < shelf->keys.slots.count;
        return reuses_slot ? shelf->bodies.items[shelf->keys.first_unused].former : NULL;
    }
    const ShelfBody *body = &shelf->bodies.items[slot];
    return body->copies.items[body->copies.count - 1].geometry;
}

bool shelf_holds_only(const Shelf *shelf, Shape shape) {
    uint32_t slot = key_map_find(&shelf->keys, key_alone(shape.key));
    if (slot == NO_INDEX || shelf->bodies.items[slot].copies.count != 1) {
        return false;
    }
    Shape held = shelf->bodies.items[slot].copies.items[0];
    return held.geometry == shape.geometry && pose_equal(held.pose, shape.pose);
}

static void link_last(Shelf *shelf, uint32_t slot) {
    ShelfBody *bodies = shelf->bodies.items;
    if (shelf->keys.count == 1) {
        shelf->first = slot;
        bodies[slot].earlier = slot;
    }
    uint32_t last = bodies[shelf->first].earlier;
    bodies[slot].earlier = last;
    bodies[slot].later = shelf->first;
    bodies[last].later = slot;
    bodies[shelf->first].earlier = slot;
}

static void drop_copies(Shelf *shelf, ShelfBody *body) {
    for (size_t i = 0; i < body->copies.count; i++) {
        geometry_release(body->copies.items[i].geometry);
    }
    shelf->copy_count -= body->copies.count;
    body->copies.count = 0;
}

static void remove_slot(Shelf *shelf, uint32_t slot) {
    ShelfBody *body = &shelf->bodies.items[slot];
    if (body->copies.count > 0) {
        geometry_release(body->former);
        body->former = geometry_retain(body->copies.items[0].geometry);
    }
    drop_copies(shelf, body);
    shelf->bodies.items[body->earlier].later = body->later;
    shelf->bodies.items[body->later].earlier = body->earlier;
    if (shelf->first == slot) {
        shelf->first = body->later;
    }
    key_map_remove(&shelf->keys, slot);
}

// Adds a body with room for one copy. NO_INDEX when memory runs out.
static uint32_t add_body(Shelf *shelf, BodyKey key) {
    bool has_spare = shelf->bodies.count > shelf->keys.slots.count;
    if (!has_spare && !ARRAY_PUSH(&shelf->bodies, (ShelfBody){0})) {
        return NO_INDEX;
    }
    uint32_t slot = key_map_add(&shelf->keys, key_alone(key));
    if (slot == NO_INDEX) {
        return NO_INDEX;
    }
    link_last(shelf, slot);
    if (!ARRAY_RESERVE(&shelf->bodies.items[slot].copies, 1)) {
        remove_slot(shelf, slot);
        return NO_INDEX;
    }
    return slot;
}

bool shelf_put(Shelf *shelf, Shape shape, bool is_ghost, Problem *problem) {
    uint32_t slot = key_map_find(&shelf->keys, key_alone(shape.key));
    if ((slot == NO_INDEX || is_ghost) && shelf->copy_count >= LIMIT_SHOWN) {
        return FAIL(problem, "more than %d shapes and ghosts would be on show", LIMIT_SHOWN);
    }
    slot = slot != NO_INDEX ? slot : add_body(shelf, shape.key);
    if (slot == NO_INDEX) {
        return FAIL_MEMORY(problem);
    }
    ShelfBody *body = &shelf->bodies.items[slot];
    if (is_ghost && body->copies.count >= LIMIT_COPIES) {
        return FAIL(problem, "more than %d copies of one shape", LIMIT_COPIES);
    }
    if (is_ghost && !ARRAY_RESERVE(&body->copies, body->copies.count + 1)) {
        return FAIL_MEMORY(problem);
    }
    geometry_retain(shape.geometry);
    if (!is_ghost) {
        drop_copies(shelf, body);
    }
    ARRAY_APPEND(&body->copies, shape);
    shelf->copy_count++;
    return true;
}

void shelf_remove(Shelf *shelf, BodyKey selector) {
    if (selector.name != ANY_NAME && selector.id != ANY_ID) {
        uint32_t slot = key_map_find(&shelf->keys, key_alone(selector));
        if (slot != NO_INDEX) {
            remove_slot(shelf, slot);
        }
        return;
    }
    // Backward, so that the slots are given out again in the order they had.
    for (uint32_t slot = (uint32_t)shelf->keys.slots.count; slot-- > 0;) {
        const KeySlot *kept = &shelf->keys.slots.items[slot];
        if (kept->is_used && key_selects(selector, kept->keys.a)) {
            remove_slot(shelf, slot);
        }
    }
}

bool shelf_list(const Shelf *shelf, BodyStates *states, Problem *problem) {
    states->count = 0;
    if (!ARRAY_RESERVE(states, shelf->copy_count)) {
        return FAIL_MEMORY(problem);
    }
    for (uint32_t slot = shelf->first; states->count < shelf->copy_count;) {
        const ShelfBody *body = &shelf->bodies.items[slot];
        for (size_t i = 0; i < body->copies.count; i++) {
            ARRAY_APPEND(states, (BodyState){.shape = body->copies.items[i]});
        }
        slot = body->later;
    }
    return true;
}

void shelf_free(Shelf *shelf) {
    for (size_t slot = 0; slot < shelf->bodies.count; slot++) {
        drop_copies(shelf, &shelf->bodies.items[slot]);
        geometry_release(shelf->bodies.items[slot].former);
        ARRAY_FREE(&shelf->bodies.items[slot].copies);
    }
    ARRAY_FREE(&shelf->bodies);
    key_map_free(&shelf->keys);
}
