// Gives each pair of body keys a slot: a small number that stays the same until the pair is
// removed, and is then reused. Users keep their own records in an array by slot.
// A zeroed table is empty.
#pragma once

#include "core/base/array.h"
#include "core/base/hash_table.h"
#include "core/body/body_key.h"

typedef struct {
    KeyPair keys;
    uint32_t next; // the next slot with the same hash or, when unused, the next unused one
    bool is_used;
} KeySlot;

typedef struct {
    HashTable heads; // from a hash to the first slot that has it
    ARRAY(KeySlot) slots;
    size_t count;
    uint32_t first_unused; // when there are more slots than pairs
} BodyKeyMap;

// The key to use in a map of single bodies.
static inline KeyPair key_alone(BodyKey key) {
    return (KeyPair){key, ANY_BODY};
}

// The pair's slot, or NO_INDEX.
uint32_t key_map_find(const BodyKeyMap *map, KeyPair keys);

// Makes room for `total` pairs in all, so that adding them cannot fail.
bool key_map_reserve(BodyKeyMap *map, size_t total);

// Adds a pair that is not there yet. Its slot is at most the `count` before the call, or one that
// was used before. NO_INDEX when memory runs out, with the table as it was.
uint32_t key_map_add(BodyKeyMap *map, KeyPair keys);

void key_map_remove(BodyKeyMap *map, uint32_t slot);
void key_map_free(BodyKeyMap *map);
