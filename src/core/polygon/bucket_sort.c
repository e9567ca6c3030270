// A counting sort deals the items into their buckets, and each bucket is then sorted on its own.
#include "core/polygon/bucket_sort.h"

#include "core/base/sort.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_INSERTED = 24 };

static bool item_precedes(const void *first, const void *second, const void *context) {
    (void)context;
    const KeyedIndex *a = first;
    const KeyedIndex *b = second;
    return a->key != b->key ? a->key < b->key : a->index < b->index;
}

// Nearly all buckets are tiny, and this inlined insertion sort is far quicker for them.
static void sort_bucket(KeyedIndex *items, size_t count) {
    if (count > MOST_INSERTED) {
        sort_items(items, count, sizeof *items, item_precedes, NULL);
        return;
    }
    for (size_t next = 1; next < count; next++) {
        KeyedIndex item = items[next];
        size_t place = next;
        for (; place > 0 && item_precedes(&item, &items[place - 1], NULL); place--) {
            items[place] = items[place - 1];
        }
        items[place] = item;
    }
}

bool bucket_sort(KeyedIndex *items, size_t count, size_t bucket_count) {
    KeyedIndex *unsorted = malloc(count * sizeof *items + (bucket_count + 1) * sizeof(uint32_t));
    if (!unsorted) {
        return false;
    }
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
        sort_bucket(items + first, end - first);
        first = end;
    }
    free(unsorted);
    return true;
}
