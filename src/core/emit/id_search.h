// Finds the lowest id, from 0 up, that a group of a world does not use. It remembers the ids that
// it has seen in use, so it must be told of every removal. A zeroed one knows nothing.
#pragma once

#include "core/world/world.h"

typedef struct {
    ARRAY(uint64_t) used; // a bit set
    size_t first_open;    // the words before this one are full
} IdSearch;

// Returns false when memory runs out.
bool id_search_lowest(IdSearch *search, const World *world, const char *name, int32_t *id);

// Accepts any id.
void id_search_note_removal(IdSearch *search, int32_t id);

void id_search_free(IdSearch *search);
