// A growable array of any type. A zeroed one is empty. The macros may evaluate `array` repeatedly.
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

// Makes room for `total` items in all. False when memory runs out, with the array as it was.
#define ARRAY_RESERVE(array, total)                                                                \
    ((size_t)(total) <= (array)->capacity ||                                                       \
     array_grow(&(array)->items, &(array)->capacity, (total), sizeof *(array)->items))

// Appends into room that was reserved before.
#define ARRAY_APPEND(array, ...)                                                                   \
    (assert((array)->count < (array)->capacity), (array)->items[(array)->count++] = (__VA_ARGS__))

// Reserves and appends. False when memory runs out.
#define ARRAY_PUSH(array, ...)                                                                     \
    (ARRAY_RESERVE(array, (array)->count + 1) && (ARRAY_APPEND(array, __VA_ARGS__), true))

#define ARRAY_FREE(array)                                                                          \
    (free((array)->items), (array)->items = NULL, (array)->count = 0, (array)->capacity = 0)

#define COUNT_OF(fixed_array) (sizeof(fixed_array) / sizeof *(fixed_array))

// For ARRAY_RESERVE. `items_address` is the address of the array's pointer.
bool array_grow(void *items_address, size_t *capacity, size_t total, size_t item_size);
