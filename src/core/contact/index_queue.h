// A first-in, first-out queue of small whole numbers, from which any member can also be removed in
// constant time. A zeroed queue is empty.
#pragma once

#include "core/base/array.h"
#include "core/base/hash_table.h"

// Links hold an index plus one, so that 0 means none.
typedef struct {
    uint32_t previous;
    uint32_t next;
} IndexLink;

typedef struct {
    ARRAY(IndexLink) links;
    uint32_t first;
    uint32_t last;
} IndexQueue;

// Makes room for the indices below `count`, the only ones that the other functions accept.
bool index_queue_reserve(IndexQueue *queue, size_t count);

// Returns NO_INDEX for an empty queue.
static inline uint32_t index_queue_first(const IndexQueue *queue) {
    return queue->first > 0 ? queue->first - 1 : NO_INDEX;
}

static inline bool index_queue_has(const IndexQueue *queue, uint32_t index) {
    return queue->first == index + 1 || queue->links.items[index].previous > 0;
}

// Puts the index last, whether or not it was a member.
void index_queue_append(IndexQueue *queue, uint32_t index);

// Does nothing if the index is not a member.
void index_queue_remove(IndexQueue *queue, uint32_t index);

void index_queue_free(IndexQueue *queue);
