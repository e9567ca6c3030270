// Sorting in place, by introsort. The C library's qsort may allocate, and orders ties differently
// on each platform; this does neither.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

// Whether `a` belongs strictly before `b`.
typedef bool (*Precedes)(const void *a, const void *b, const void *context);

// Takes O(n log n) time at worst. The sort is not stable, but it is deterministic.
void sort_items(void *items, size_t count, size_t item_size, Precedes precedes,
                const void *context);

enum { MOST_INSERTED = 24 };

// The same for an array that is nearly always short, with `spare` as room for one item. It is
// inlined with its comparison, which makes an insertion sort far quicker than sort_items.
__attribute__((always_inline)) static inline void sort_few(void *items, size_t count, void *spare,
                                                           size_t item_size, Precedes precedes) {
    if (count > MOST_INSERTED) {
        sort_items(items, count, item_size, precedes, NULL);
        return;
    }
    for (size_t next = 1; next < count; next++) {
        char *place = (char *)items + next * item_size;
        memcpy(spare, place, item_size);
        for (; place != items && precedes(spare, place - item_size, NULL); place -= item_size) {
            memcpy(place, place - item_size, item_size);
        }
        memcpy(place, spare, item_size);
    }
}
