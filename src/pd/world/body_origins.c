// Stores the origins that are not the default in a map of body keys.
#include "pd/world/body_origins.h"

static uint32_t find_slot(const BodyOrigins *origins, BodyKey key) {
    return origins->keys.count > 0 ? key_map_find(&origins->keys, key_alone(key)) : NO_INDEX;
}

BodyOrigin body_origins_find(const BodyOrigins *origins, BodyKey key) {
    uint32_t slot = find_slot(origins, key);
    return slot == NO_INDEX ? ORIGIN_MESSAGE : origins->list.items[slot];
}

bool body_origins_reserve(BodyOrigins *origins) {
    size_t total = origins->keys.count + 1;
    return ARRAY_RESERVE(&origins->list, total) && key_map_reserve(&origins->keys, total);
}

bool body_origins_set(BodyOrigins *origins, BodyKey key, BodyOrigin origin) {
    uint32_t slot = find_slot(origins, key);
    if (origin != ORIGIN_DRAWING && origin != ORIGIN_TRANSIENT) {
        if (slot != NO_INDEX && origins->list.items[slot] == ORIGIN_DRAWING) {
            key_map_remove(&origins->keys, slot);
        }
        return true;
    }
    if (slot == NO_INDEX) {
        if (!body_origins_reserve(origins)) {
            return false;
        }
        slot = key_map_add(&origins->keys, key_alone(key));
    }
    origins->list.items[slot] = origin;
    return true;
}

// A drawing's body is still the drawing's while it is deleted on site, or after a `clear`.
void body_origins_on_removed(BodyOrigins *origins, BodyKey key) {
    uint32_t slot = find_slot(origins, key);
    if (slot != NO_INDEX && origins->list.items[slot] == ORIGIN_TRANSIENT) {
        key_map_remove(&origins->keys, slot);
    }
    BodyRecord *unclaimed = record_table_find(&origins->unclaimed, key);
    if (unclaimed) {
        record_forget(unclaimed);
    }
}

void body_origins_add_keeper(BodyOrigins *origins, BodyKeeper *keeper) {
    keeper->next = origins->keepers;
    origins->keepers = keeper;
}

void body_origins_remove_keeper(BodyOrigins *origins, const BodyKeeper *keeper) {
    BodyKeeper **link = &origins->keepers;
    while (*link != keeper) {
        link = &(*link)->next;
    }
    *link = keeper->next;
}

void body_origins_clear(BodyOrigins *origins) {
    key_map_free(&origins->keys);
    ARRAY_FREE(&origins->list);
    record_table_free(&origins->unclaimed);
}
