// Default ids for shape objects, from a reference count for each body key.
#include "pd/runtime/shape_ids.h"

#include <assert.h>

static uint32_t find_slot(const ShapeIds *ids, BodyKey key) {
    return key_map_find(&ids->keys, key_alone(key));
}

static IdRecord *name_record(const ShapeIds *ids, const char *name) {
    uint32_t slot = find_slot(ids, (BodyKey){name, ANY_ID});
    assert(slot != NO_INDEX);
    return &ids->records.items[slot];
}

// Returns NULL when memory runs out. The record moves when another is added.
static IdRecord *find_or_add(ShapeIds *ids, BodyKey key) {
    uint32_t slot = find_slot(ids, key);
    if (slot == NO_INDEX && ARRAY_RESERVE(&ids->records, ids->keys.count + 1)) {
        slot = key_map_add(&ids->keys, key_alone(key));
        if (slot != NO_INDEX) {
            ids->records.count += slot == ids->records.count;
            ids->records.items[slot] = (IdRecord){.name_order = ids->name_count};
            ids->name_count += key.id == ANY_ID;
        }
    }
    return slot == NO_INDEX ? NULL : &ids->records.items[slot];
}

bool shape_ids_acquire(ShapeIds *ids, BodyKey *key) {
    IdRecord *name = find_or_add(ids, (BodyKey){key->name, ANY_ID});
    if (!name) {
        return false;
    }
    if (key->id == ANY_ID) {
        while (find_slot(ids, (BodyKey){key->name, name->lowest_free}) != NO_INDEX) {
            name->lowest_free++;
        }
        key->id = name->lowest_free;
    }
    IdRecord *record = find_or_add(ids, *key);
    if (record) {
        record->user_count++;
    }
    return record != NULL;
}

void shape_ids_release(ShapeIds *ids, BodyKey key) {
    uint32_t slot = find_slot(ids, key);
    assert(slot != NO_INDEX && ids->records.items[slot].user_count > 0);
    if (--ids->records.items[slot].user_count > 0) {
        return;
    }
    key_map_remove(&ids->keys, slot);
    IdRecord *name = name_record(ids, key.name);
    if (key.id >= 0 && key.id < name->lowest_free) {
        name->lowest_free = key.id;
    }
}

uint32_t shape_ids_name_order(const ShapeIds *ids, const char *name) {
    uint32_t slot = find_slot(ids, (BodyKey){name, ANY_ID});
    return slot == NO_INDEX ? NO_INDEX : ids->records.items[slot].name_order;
}
