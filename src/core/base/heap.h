// A binary heap in an array, whose first item precedes all others. The functions are inlined, so
// that the item's size and the comparison are constants.
#pragma once

#include "core/base/sort.h"

#include <string.h>

#define HEAP_INLINE static inline __attribute__((always_inline))

// Adds an item to a heap of `count` items. The array must have room for it.
HEAP_INLINE void heap_push(void *items, size_t count, size_t size, const void *item,
                           Precedes precedes) {
    char *heap = items;
    size_t place = count;
    for (; place > 0 && precedes(item, heap + (place - 1) / 2 * size, NULL);
         place = (place - 1) / 2) {
        memcpy(heap + place * size, heap + (place - 1) / 2 * size, size);
    }
    memcpy(heap + place * size, item, size);
}

// Removes the first item of a heap of `count` items.
HEAP_INLINE void heap_remove_first(void *items, size_t count, size_t size, Precedes precedes) {
    char *heap = items;
    const size_t left = count - 1;
    const char *last = heap + left * size;
    size_t place = 0;
    for (size_t child = 1; child < left; place = child, child = 2 * child + 1) {
        child += child + 1 < left && precedes(heap + (child + 1) * size, heap + child * size, NULL);
        if (!precedes(heap + child * size, last, NULL)) {
            break;
        }
        memcpy(heap + place * size, heap + child * size, size);
    }
    memmove(heap + place * size, last, size);
}
