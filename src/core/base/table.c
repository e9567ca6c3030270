#include "core/base/table.h"

#include <stdlib.h>
#include <string.h>

bool table_reserve(Table *table, size_t total) {
    if (total <= table->capacity / 2) {
        return true;
    }
    Table larger = {.capacity = 16};
    while (larger.capacity / 2 < total) {
        larger.capacity *= 2;
    }
    larger.slots = malloc(larger.capacity * sizeof *larger.slots);
    if (!larger.slots) {
        return false;
    }
    table_clear(&larger);
    for (size_t place = 0; place < table->capacity; place++) {
        if (table->slots[place].index != NO_INDEX) {
            table_put(&larger, table->slots[place].key, table->slots[place].index);
        }
    }
    free(table->slots);
    *table = larger;
    return true;
}

void table_put(Table *table, uint64_t key, uint32_t index) {
    TableSlot *slot = &table->slots[table_probe(table, key)];
    table->count += slot->index == NO_INDEX;
    *slot = (TableSlot){key, index};
}

void table_remove(Table *table, uint64_t key) {
    if (table_find(table, key) == NO_INDEX) {
        return;
    }
    size_t mask = table->capacity - 1;
    size_t hole = table_probe(table, key);
    // Pull back each later key of the run that could not be found across the hole.
    for (size_t place = (hole + 1) & mask; table->slots[place].index != NO_INDEX;
         place = (place + 1) & mask) {
        size_t home = table_home(table, table->slots[place].key);
        if (((place - home) & mask) >= ((place - hole) & mask)) {
            table->slots[hole] = table->slots[place];
            hole = place;
        }
    }
    table->slots[hole].index = NO_INDEX;
    table->count--;
}

void table_clear(Table *table) {
    if (table->slots) {
        memset(table->slots, 0xFF, table->capacity * sizeof *table->slots);
    }
    table->count = 0;
}

void table_free(Table *table) {
    free(table->slots);
    *table = (Table){0};
}
