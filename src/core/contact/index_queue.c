// A doubly linked list whose links lie in an array.
#include "core/contact/index_queue.h"

bool index_queue_reserve(IndexQueue *queue, size_t count) {
    if (!ARRAY_RESERVE(&queue->links, count)) {
        return false;
    }
    while (queue->links.count < count) {
        ARRAY_APPEND(&queue->links, (IndexLink){0, 0});
    }
    return true;
}

void index_queue_remove(IndexQueue *queue, uint32_t index) {
    if (!index_queue_has(queue, index)) {
        return;
    }
    IndexLink *links = queue->links.items;
    IndexLink link = links[index];
    *(link.previous ? &links[link.previous - 1].next : &queue->first) = link.next;
    *(link.next ? &links[link.next - 1].previous : &queue->last) = link.previous;
    links[index] = (IndexLink){0, 0};
}

void index_queue_append(IndexQueue *queue, uint32_t index) {
    index_queue_remove(queue, index);
    IndexLink *links = queue->links.items;
    links[index] = (IndexLink){queue->last, 0};
    *(queue->last ? &links[queue->last - 1].next : &queue->first) = index + 1;
    queue->last = index + 1;
}

void index_queue_free(IndexQueue *queue) {
    ARRAY_FREE(&queue->links);
}
