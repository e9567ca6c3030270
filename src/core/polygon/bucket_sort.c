// A counting sort deals the items into their buckets, and each bucket is then sorted on its own.
#include "core/polygon/bucket_sort.h"

#include "core/base/sort.h"

#include <string.h>

static bool item_precedes(const void *first, const void *second, const void *context) {
    (void)context;
    const KeyedIndex *a = first;
    const KeyedIndex *b = second;
    return a->key != b->key ? a->key < b->key : a->index < b->index;
}

// `unsorted` has room for the items, and after them for a counter for each bucket and one more.
static void sort_through(KeyedIndex *items, size_t count, size_t bucket_count,
                         KeyedIndex *unsorted) {
    uint32_t *places = (uint32_t *)(unsorted + count);
    memcpy(unsorted, items, count * sizeof *items);
    memset(places, 0, (bucket_count + 1) * sizeof *places);
    for (size_t index = 0; index < count; index++) {
        places[unsorted[index].bucket + 1]++;
    }
    for (size_t bucket = 1; bucket < bucket_count; bucket++) {
        places[bucket] += places[bucket - 1];
    }
    for (size_t index = 0; index < count; index++) {
        items[places[unsorted[index].bucket]++] = unsorted[index];
    }
    for (size_t first = 0; first < count;) {
        size_t end = places[items[first].bucket];
        sort_few(items + first, end - first, &(KeyedIndex){0}, sizeof *items, item_precedes);
        first = end;
    }
}

bool bucket_sort(KeyedIndex *items, size_t count, size_t bucket_count, Scratch *scratch) {
    ARRAY(char) room = {0};
    SCRATCH_BORROW(scratch, &room);
    bool has_room =
        ARRAY_RESERVE(&room, count * sizeof *items + (bucket_count + 1) * sizeof(uint32_t));
    if (has_room) {
        sort_through(items, count, bucket_count, (KeyedIndex *)room.items);
    }
    SCRATCH_RETURN(scratch, &room);
    return has_room;
}
