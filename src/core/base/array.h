// A dynamic array of any type. A zeroed array is empty. The macros may evaluate `array` repeatedly.
#pragma once

#include <assert.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>

#define ARRAY(Type)                                                                                \
    struct {                                                                                       \
        Type *items;                                                                               \
        size_t count;                                                                              \
        size_t capacity;                                                                           \
    }

// Makes room for `total` items in all. If memory runs out, it is false and nothing changes.
#define ARRAY_RESERVE(array, total)                                                                \
    ((size_t)(total) <= (array)->capacity ||                                                       \
     array_grow(&(array)->items, &(array)->capacity, (total), sizeof *(array)->items))

// The same for scratch, whose items need not be copied. They are lost even if it fails.
#define ARRAY_RESERVE_SCRATCH(array, total)                                                        \
    ((size_t)(total) <= (array)->capacity ||                                                       \
     (free((array)->items), (array)->items = NULL,                                                 \
      array_grow(&(array)->items, &(array)->capacity, (total), sizeof *(array)->items) ||          \
          ((array)->capacity = 0, false)))

// Appends an item, for which room must have been reserved.
#define ARRAY_APPEND(array, ...)                                                                   \
    (assert((array)->count < (array)->capacity), (array)->items[(array)->count++] = (__VA_ARGS__))

// Reserves room and appends an item. It is false if memory runs out.
#define ARRAY_PUSH(array, ...)                                                                     \
    (ARRAY_RESERVE(array, (array)->count + 1) && (ARRAY_APPEND(array, __VA_ARGS__), true))

#define ARRAY_FREE(array)                                                                          \
    (free((array)->items), (array)->items = NULL, (array)->count = 0, (array)->capacity = 0)

#define COUNT_OF(fixed_array) (sizeof(fixed_array) / sizeof *(fixed_array))

// Only ARRAY_RESERVE calls this. `items_address` is the address of the array's pointer.
bool array_grow(void *items_address, size_t *capacity, size_t total, size_t item_size);
