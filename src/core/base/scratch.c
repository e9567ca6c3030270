// Allocates and frees the blocks of a bump allocator.
#include "core/base/scratch.h"

bool scratch_next_block(Scratch *scratch) {
    if (scratch->used_blocks == scratch->blocks.count) {
        if (!ARRAY_RESERVE(&scratch->blocks, scratch->blocks.count + 1)) {
            return false;
        }
        char *block = malloc(SCRATCH_BLOCK_BYTES);
        if (!block) {
            return false;
        }
        ARRAY_APPEND(&scratch->blocks, block);
    }
    scratch->next = scratch->blocks.items[scratch->used_blocks++];
    scratch->bytes_left = SCRATCH_BLOCK_BYTES;
    return true;
}

void scratch_free(Scratch *scratch) {
    for (size_t index = 0; index < scratch->blocks.count; index++) {
        free(scratch->blocks.items[index]);
    }
    ARRAY_FREE(&scratch->blocks);
    scratch_reset(scratch);
}
