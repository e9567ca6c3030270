// Geometric growth for the dynamic arrays of array.h.
#include "core/base/array.h"

#include <stdint.h>
#include <string.h>

bool array_grow(void *items_address, size_t *capacity, size_t total, size_t item_size) {
    size_t grown = *capacity + *capacity / 4 + 8;
    size_t wanted = total > grown ? total : grown;
    if (wanted > SIZE_MAX / item_size) {
        return false;
    }
    void *items = NULL;
    memcpy(&items, items_address, sizeof items);
    items = realloc(items, wanted * item_size);
    if (!items) {
        return false;
    }
    memcpy(items_address, &items, sizeof items);
    *capacity = wanted;
    return true;
}
