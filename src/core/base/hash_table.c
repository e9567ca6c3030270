// Open addressing with linear probing and backward-shift deletion. The table is at most half full.
#include "core/base/hash_table.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

bool hash_table_reserve(HashTable *table, size_t total) {
    if (total <= table->capacity / 2) {
        return true;
    }
    HashTable larger = {.capacity = 16};
    while (larger.capacity / 2 < total) {
        larger.capacity *= 2;
    }
    larger.slots = malloc(larger.capacity * sizeof *larger.slots);
    if (!larger.slots) {
        return false;
    }
    hash_table_clear(&larger);
    for (size_t place = 0; place < table->capacity; place++) {
        if (table->slots[place].index != NO_INDEX) {
            hash_table_put(&larger, table->slots[place].key, table->slots[place].index);
        }
    }
    free(table->slots);
    *table = larger;
    return true;
}

void hash_table_put(HashTable *table, uint64_t key, uint32_t index) {
    assert(index != NO_INDEX && table->capacity > 0);
    HashSlot *slot = &table->slots[hash_table_probe(table, key)];
    table->count += slot->index == NO_INDEX;
    *slot = (HashSlot){key, index};
    assert(table->count <= table->capacity / 2);
}

void hash_table_remove(HashTable *table, uint64_t key) {
    if (hash_table_find(table, key) == NO_INDEX) {
        return;
    }
    size_t mask = table->capacity - 1;
    size_t hole = hash_table_probe(table, key);
    // Shift back each later key of the run that a lookup would no longer find past the hole.
    for (size_t place = (hole + 1) & mask; table->slots[place].index != NO_INDEX;
         place = (place + 1) & mask) {
        size_t home = hash_table_home(table, table->slots[place].key);
        if (((place - home) & mask) >= ((place - hole) & mask)) {
            table->slots[hole] = table->slots[place];
            hole = place;
        }
    }
    table->slots[hole].index = NO_INDEX;
    table->count--;
}

void hash_table_clear(HashTable *table) {
    if (table->slots) {
        memset(table->slots, 0xFF, table->capacity * sizeof *table->slots);
    }
    table->count = 0;
}

void hash_table_free(HashTable *table) {
    free(table->slots);
    *table = (HashTable){0};
}
