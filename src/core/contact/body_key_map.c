#include "core/contact/body_key_map.h"

static uint64_t mix(uint64_t hash, uint64_t value) {
    uint64_t product = (hash ^ value) * UINT64_C(0x9E3779B97F4A7C15);
    return product ^ product >> 32;
}

static uint64_t hash_keys(KeyPair keys) {
    uint64_t names = mix(mix(0, (uintptr_t)keys.a.name), (uintptr_t)keys.b.name);
    return names ^ hash_key((uint32_t)keys.b.id, (uint32_t)keys.a.id);
}

uint32_t key_map_find(const BodyKeyMap *table, KeyPair keys) {
    uint32_t slot = hash_table_find(&table->heads, hash_keys(keys));
    while (slot != NO_INDEX) {
        const KeySlot *held = &table->slots.items[slot];
        if (key_equal(held->keys.a, keys.a) && key_equal(held->keys.b, keys.b)) {
            break;
        }
        slot = held->next;
    }
    return slot;
}

uint32_t key_map_add(BodyKeyMap *table, KeyPair keys) {
    if (!hash_table_reserve(&table->heads, table->count + 1) ||
        !ARRAY_RESERVE(&table->slots, table->count + 1)) {
        return NO_INDEX;
    }
    uint32_t slot = table->first_unused;
    if (table->count < table->slots.count) {
        table->first_unused = table->slots.items[slot].next;
    } else {
        slot = (uint32_t)table->slots.count++;
    }
    uint64_t hash = hash_keys(keys);
    table->slots.items[slot] = (KeySlot){keys, hash_table_find(&table->heads, hash), true};
    hash_table_put(&table->heads, hash, slot);
    table->count++;
    return slot;
}

void key_map_remove(BodyKeyMap *table, uint32_t slot) {
    KeySlot *slots = table->slots.items;
    uint64_t hash = hash_keys(slots[slot].keys);
    uint32_t before = hash_table_find(&table->heads, hash);
    if (before != slot) {
        while (slots[before].next != slot) {
            before = slots[before].next;
        }
        slots[before].next = slots[slot].next;
    } else if (slots[slot].next != NO_INDEX) {
        hash_table_put(&table->heads, hash, slots[slot].next);
    } else {
        hash_table_remove(&table->heads, hash);
    }
    slots[slot] = (KeySlot){.next = table->first_unused};
    table->first_unused = slot;
    table->count--;
}

void key_map_free(BodyKeyMap *table) {
    hash_table_free(&table->heads);
    ARRAY_FREE(&table->slots);
    table->count = 0;
}
