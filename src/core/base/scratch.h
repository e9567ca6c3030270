// A bump allocator for data that lives for one operation. Its blocks are kept for the next one, so
// steady use allocates nothing, and what it hands out never moves. A zeroed Scratch is empty.
#pragma once

#include "core/base/array.h"

enum { SCRATCH_BLOCK_BYTES = 32768, SCRATCH_ALIGNMENT = 16 };

typedef struct {
    ARRAY(char *) blocks;
    size_t used_blocks;
    char *next;
    size_t bytes_left;
} Scratch;

// Only scratch_take calls this. It returns false when memory runs out.
bool scratch_next_block(Scratch *scratch);

// Returns uninitialised room for at most a block, or NULL when memory runs out.
static inline void *scratch_take(Scratch *scratch, size_t bytes) {
    bytes = (bytes + SCRATCH_ALIGNMENT - 1) / SCRATCH_ALIGNMENT * SCRATCH_ALIGNMENT;
    assert(bytes <= SCRATCH_BLOCK_BYTES);
    if (bytes > scratch->bytes_left && !scratch_next_block(scratch)) {
        return NULL;
    }
    void *room = scratch->next;
    scratch->next += bytes;
    scratch->bytes_left -= bytes;
    return room;
}

// Takes back everything that was handed out.
static inline void scratch_reset(Scratch *scratch) {
    scratch->used_blocks = 0;
    scratch->bytes_left = 0;
}

void scratch_free(Scratch *scratch);
