// Two first-in, first-out queues: one of events that are ready, and one of events that wait for
// their time.
#include "core/contact/event_queue.h"

#include "core/base/hash_table.h"
#include "core/base/sort.h"
#include "core/body/pose_history.h"

#include <string.h>

static void drop_taken(void *items, size_t *count, size_t *taken, size_t item_size) {
    if (*taken > 0) {
        *count -= *taken;
        memmove(items, (char *)items + *taken * item_size, *count * item_size);
        *taken = 0;
    }
}

bool queue_reserve(EventQueue *queue, size_t step_events, size_t open_contacts) {
    drop_taken(queue->ready.items, &queue->ready.count, &queue->ready_taken, sizeof(Event));
    drop_taken(queue->waiting.items, &queue->waiting.count, &queue->waiting_taken,
               sizeof(TimedEvent));
    queue->is_indexed = false;
    size_t waiting = queue->waiting.count + step_events;
    return ARRAY_RESERVE(&queue->waiting, waiting) && ARRAY_RESERVE(&queue->picked, waiting) &&
           ARRAY_RESERVE(&queue->forced, open_contacts) &&
           ARRAY_RESERVE(&queue->ready, queue->ready.count + waiting + open_contacts);
}

bool event_pair_precedes(const void *a, const void *b, const void *context) {
    (void)context;
    const Event *first = a;
    const Event *second = b;
    return key_pair_precedes((KeyPair){first->a, first->b}, (KeyPair){second->a, second->b});
}

static uint32_t *bucket_of(EventQueue *queue, BodyKey key) {
    uint64_t hash =
        ((uintptr_t)key.name + (uint32_t)key.id * UINT64_C(0x10001)) * UINT64_C(0x9E3779B97F4A7C15);
    return &queue->waiting.items[(hash >> 32) * queue->waiting.count >> 32].bucket;
}

static BodyKey key_at(const EventQueue *queue, uint32_t link) {
    const Event *event = &queue->waiting.items[link / 2].event;
    return link % 2 == 0 ? event->a : event->b;
}

static void build_index(EventQueue *queue) {
    for (size_t place = 0; place < queue->waiting.count; place++) {
        queue->waiting.items[place].bucket = NO_INDEX;
    }
    for (uint32_t link = 2 * (uint32_t)queue->waiting_taken; link < 2 * queue->waiting.count;
         link++) {
        uint32_t *bucket = bucket_of(queue, key_at(queue, link));
        queue->waiting.items[link / 2].next_link[link % 2] = *bucket;
        *bucket = link;
    }
    queue->visits += queue->waiting.count;
    queue->is_indexed = true;
}

static void pick(EventQueue *queue, uint32_t place) {
    TimedEvent *timed = &queue->waiting.items[place];
    if (place >= queue->waiting_taken && !timed->is_picked) {
        timed->is_picked = true;
        ARRAY_APPEND(&queue->picked, place);
    }
}

void queue_pick_body(EventQueue *queue, BodyKey key) {
    if (queue->waiting_taken == queue->waiting.count) {
        return;
    }
    if (!queue->is_indexed) {
        build_index(queue);
    }
    for (uint32_t *link = bucket_of(queue, key); *link != NO_INDEX;) {
        uint32_t *next = &queue->waiting.items[*link / 2].next_link[*link % 2];
        queue->visits++;
        if (key_equal(key_at(queue, *link), key)) {
            pick(queue, *link / 2);
            *link = *next;
        } else {
            link = next;
        }
    }
}

static bool is_earlier(const void *a, const void *b, const void *context) {
    (void)context;
    return *(const uint32_t *)a < *(const uint32_t *)b;
}

// Keeps the first waiting event one that has not left yet.
static void skip_picked(EventQueue *queue) {
    while (queue->waiting_taken < queue->waiting.count &&
           queue->waiting.items[queue->waiting_taken].is_picked) {
        queue->waiting_taken++;
    }
}

void queue_force(EventQueue *queue, EventFilter filter, const void *context, double now) {
    for (size_t place = queue->waiting_taken; place < queue->waiting.count; place++) {
        const TimedEvent *timed = &queue->waiting.items[place];
        bool is_due = timed->due <= now + TIME_SLACK;
        if (!is_due && !filter) {
            break;
        }
        queue->visits++;
        if (is_due || (timed->event.kind != EVENT_STEP && filter(&timed->event, context))) {
            pick(queue, (uint32_t)place);
        }
    }
    sort_items(queue->picked.items, queue->picked.count, sizeof(uint32_t), is_earlier, NULL);
    for (size_t index = 0; index < queue->picked.count; index++) {
        ARRAY_APPEND(&queue->ready, queue->waiting.items[queue->picked.items[index]].event);
    }
    queue->picked.count = 0;
    skip_picked(queue);
    sort_items(queue->forced.items, queue->forced.count, sizeof(Event), event_pair_precedes, NULL);
    for (size_t place = 0; place < queue->forced.count; place++) {
        ARRAY_APPEND(&queue->ready, queue->forced.items[place]);
    }
    queue->forced.count = 0;
}

double queue_next_due(const EventQueue *queue) {
    if (queue->ready_taken < queue->ready.count) {
        return -INFINITY;
    }
    bool is_waiting = queue->waiting_taken < queue->waiting.count;
    return is_waiting ? queue->waiting.items[queue->waiting_taken].due : INFINITY;
}

bool queue_take(EventQueue *queue, double now, Event *event) {
    if (queue_next_due(queue) > now + TIME_SLACK) {
        return false;
    }
    bool is_ready = queue->ready_taken < queue->ready.count;
    *event = is_ready ? queue->ready.items[queue->ready_taken++]
                      : queue->waiting.items[queue->waiting_taken++].event;
    skip_picked(queue);
    return true;
}

void queue_free(EventQueue *queue) {
    ARRAY_FREE(&queue->ready);
    ARRAY_FREE(&queue->waiting);
    ARRAY_FREE(&queue->picked);
    ARRAY_FREE(&queue->forced);
}
