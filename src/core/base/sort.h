// Sorting in place, by introsort. The C library's qsort may allocate, and orders ties differently
// on each platform; this does neither.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// Whether `a` belongs strictly before `b`.
typedef bool (*Precedes)(const void *a, const void *b, const void *context);

// Takes O(n log n) time at worst. The sort is not stable, but it is deterministic.
void sort_items(void *items, size_t count, size_t item_size, Precedes precedes,
                const void *context);
