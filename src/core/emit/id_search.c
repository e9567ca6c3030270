// A clear bit only means that the id may be free, since others add bodies to the group too. So the
// world is asked about each candidate, and a long run of their ids is walked only once.
#include "core/emit/id_search.h"

enum { WORD_BITS = 64 };

bool id_search_lowest(IdSearch *search, const World *world, const char *name, int32_t *id) {
    for (;; search->first_open++) {
        if (search->first_open == search->used.count && !ARRAY_PUSH(&search->used, 0)) {
            return false;
        }
        uint64_t *word = &search->used.items[search->first_open];
        while (*word != UINT64_MAX) {
            int bit = __builtin_ctzll(~*word);
            BodyState unused;
            *id = (int32_t)search->first_open * WORD_BITS + bit;
            if (!world_find(world, (BodyKey){name, *id}, &unused)) {
                return true;
            }
            *word |= UINT64_C(1) << bit;
        }
    }
}

void id_search_note_removal(IdSearch *search, int32_t id) {
    size_t word = (size_t)id / WORD_BITS;
    if (id >= 0 && word < search->used.count) {
        search->used.items[word] &= ~(UINT64_C(1) << id % WORD_BITS);
        search->first_open = word < search->first_open ? word : search->first_open;
    }
}

void id_search_free(IdSearch *search) {
    ARRAY_FREE(&search->used);
    search->first_open = 0;
}
