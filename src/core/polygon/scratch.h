// Working memory that a series of builds passes on from one to the next. An allocator returns large
// blocks to the system when they are freed, and mapping them again takes a fifth of a large build.
#pragma once

#include "core/base/array.h"

enum { MOST_SCRATCH_BLOCKS = 16 };

// A stack of unused blocks. A zeroed one is empty.
typedef struct {
    void *blocks[MOST_SCRATCH_BLOCKS];
    size_t sizes[MOST_SCRATCH_BLOCKS];
    int count;
} Scratch;

// Gives a zeroed array the room of a block, if there is one. The scratch may be NULL.
#define SCRATCH_BORROW(scratch, array)                                                             \
    ((array)->items = scratch_pop(scratch, sizeof *(array)->items, &(array)->capacity))

// Takes the place of ARRAY_FREE, for an array that is not used again. Arrays that are returned in
// the reverse order of their borrowing get the same blocks next time.
#define SCRATCH_RETURN(scratch, array)                                                             \
    scratch_push(scratch, (array)->items, (array)->capacity * sizeof *(array)->items)

static inline void *scratch_pop(Scratch *scratch, size_t item_size, size_t *capacity) {
    if (!scratch || scratch->count == 0) {
        return NULL;
    }
    *capacity = scratch->sizes[--scratch->count] / item_size;
    return scratch->blocks[scratch->count];
}

static inline void scratch_push(Scratch *scratch, void *block, size_t size) {
    if (!scratch || scratch->count == MOST_SCRATCH_BLOCKS) {
        free(block);
        return;
    }
    scratch->blocks[scratch->count] = block;
    scratch->sizes[scratch->count++] = size;
}

static inline void scratch_free(Scratch *scratch) {
    while (scratch->count > 0) {
        free(scratch->blocks[--scratch->count]);
    }
}
