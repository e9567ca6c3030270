// A hash table from 64-bit keys to array indexes, with linear probing. A zeroed table is empty.
// Removal leaves no tombstones, so a stream of new keys does not make it grow or slow down.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define NO_INDEX UINT32_MAX

typedef struct __attribute__((packed, aligned(4))) {
    uint64_t key;
    uint32_t index;
} HashSlot;

typedef struct {
    HashSlot *slots;
    size_t count;
    size_t capacity;
} HashTable;

static inline uint64_t hash_key(uint32_t high, uint32_t low) {
    return (uint64_t)high << 32 | low;
}

static inline size_t hash_table_home(const HashTable *table, uint64_t key) {
    uint64_t mixed = (key ^ key >> 29) * UINT64_C(0x9E3779B97F4A7C15);
    return (size_t)(mixed >> 32) & (table->capacity - 1);
}

// Returns the slot that holds `key`, or the free one where it would go. The capacity must not be 0.
static inline size_t hash_table_probe(const HashTable *table, uint64_t key) {
    size_t place = hash_table_home(table, key);
    while (table->slots[place].index != NO_INDEX && table->slots[place].key != key) {
        place = (place + 1) & (table->capacity - 1);
    }
    return place;
}

// Starts loading the slot that a later search for `key` will read. GCC deletes a call to a function
// that only prefetches, unless it is inlined first.
__attribute__((always_inline)) static inline void hash_table_prefetch(const HashTable *table,
                                                                      uint64_t key) {
    if (table->count > 0) {
        __builtin_prefetch(&table->slots[hash_table_home(table, key)]);
    }
}

// Returns the index stored for `key`, or NO_INDEX.
static inline uint32_t hash_table_find(const HashTable *table, uint64_t key) {
    return table->count > 0 ? table->slots[hash_table_probe(table, key)].index : NO_INDEX;
}

// Makes room for `total` keys in all. If memory runs out, it returns false and nothing changes.
bool hash_table_reserve(HashTable *table, size_t total);

// Adds or replaces a key. Room for a new key must have been reserved.
void hash_table_put(HashTable *table, uint64_t key, uint32_t index);

void hash_table_remove(HashTable *table, uint64_t key);
void hash_table_clear(HashTable *table);
void hash_table_free(HashTable *table);
