// A hash map with separate chaining. Unused slots form a free list.
#include "core/body/body_key_map.h"

static uint64_t mix(uint64_t hash, uint64_t value) {
    uint64_t product = (hash ^ value) * UINT64_C(0x9E3779B97F4A7C15);
    return product ^ product >> 32;
}

static uint64_t hash_keys(KeyPair keys) {
    uint64_t names = mix(mix(0, (uintptr_t)keys.a.name), (uintptr_t)keys.b.name);
    return names ^ hash_key((uint32_t)keys.b.id, (uint32_t)keys.a.id);
}

uint32_t key_map_find(const BodyKeyMap *map, KeyPair keys) {
    uint32_t slot = hash_table_find(&map->heads, hash_keys(keys));
    while (slot != NO_INDEX) {
        const KeySlot *entry = &map->slots.items[slot];
        if (key_equal(entry->keys.a, keys.a) && key_equal(entry->keys.b, keys.b)) {
            break;
        }
        slot = entry->next;
    }
    return slot;
}

bool key_map_reserve(BodyKeyMap *map, size_t total) {
    return hash_table_reserve(&map->heads, total) && ARRAY_RESERVE(&map->slots, total);
}

uint32_t key_map_add(BodyKeyMap *map, KeyPair keys) {
    if (!key_map_reserve(map, map->count + 1)) {
        return NO_INDEX;
    }
    uint32_t slot = map->first_unused;
    if (map->count < map->slots.count) {
        map->first_unused = map->slots.items[slot].next;
    } else {
        slot = (uint32_t)map->slots.count++;
    }
    uint64_t hash = hash_keys(keys);
    map->slots.items[slot] = (KeySlot){keys, hash_table_find(&map->heads, hash), true};
    hash_table_put(&map->heads, hash, slot);
    map->count++;
    return slot;
}

void key_map_remove(BodyKeyMap *map, uint32_t slot) {
    KeySlot *slots = map->slots.items;
    uint64_t hash = hash_keys(slots[slot].keys);
    uint32_t before = hash_table_find(&map->heads, hash);
    if (before != slot) {
        while (slots[before].next != slot) {
            before = slots[before].next;
        }
        slots[before].next = slots[slot].next;
    } else if (slots[slot].next != NO_INDEX) {
        hash_table_put(&map->heads, hash, slots[slot].next);
    } else {
        hash_table_remove(&map->heads, hash);
    }
    slots[slot] = (KeySlot){.next = map->first_unused};
    map->first_unused = slot;
    map->count--;
}

void key_map_free(BodyKeyMap *map) {
    hash_table_free(&map->heads);
    ARRAY_FREE(&map->slots);
    map->count = 0;
}
