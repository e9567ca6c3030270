// Counts the shape objects that use each name and id, so that an object without -id can be given
// the lowest id that is free for its name.
#pragma once

#include "core/body/body_key_map.h"

typedef struct {
    uint32_t user_count;
    // These two belong to a name's own record, whose id is ANY_ID and which is never removed.
    int32_t lowest_free; // no id below this one is free
    uint32_t name_order;
} IdRecord;

// A zeroed one is empty.
typedef struct {
    BodyKeyMap keys;
    ARRAY(IdRecord) records; // indexed by slot
    uint32_t name_count;
} ShapeIds;

// Adds a user of the key, first replacing ANY_ID with the default id. Returns false without memory.
bool shape_ids_acquire(ShapeIds *ids, BodyKey *key);
void shape_ids_release(ShapeIds *ids, BodyKey key);

// Numbers the names in the order of their first use. A name that was never acquired gets NO_INDEX.
uint32_t shape_ids_name_order(const ShapeIds *ids, const char *name);
