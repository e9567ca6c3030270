// Two first-in, first-out queues: one of events that are ready, and one of events that wait for
// their time.
#include "core/contact/event_queue.h"

#include "core/base/sort.h"
#include "core/contact/pose_history.h"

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
    size_t waiting = queue->waiting.count + step_events;
    return ARRAY_RESERVE(&queue->waiting, waiting) &&
           ARRAY_RESERVE(&queue->forced, open_contacts) &&
           ARRAY_RESERVE(&queue->ready, queue->ready.count + waiting + open_contacts);
}

void queue_schedule(EventQueue *queue, const Event *event, double due) {
    if (queue->waiting.count > 0) {
        due = greater(due, queue->waiting.items[queue->waiting.count - 1].due);
    }
    ARRAY_APPEND(&queue->waiting, (TimedEvent){*event, due});
}

bool event_pair_precedes(const void *a, const void *b, const void *context) {
    (void)context;
    const Event *first = a;
    const Event *second = b;
    return key_pair_precedes((KeyPair){first->a, first->b}, (KeyPair){second->a, second->b});
}

void queue_force(EventQueue *queue, EventFilter filter, const void *context, double now) {
    size_t kept = 0;
    for (size_t place = queue->waiting_taken; place < queue->waiting.count; place++) {
        const TimedEvent *timed = &queue->waiting.items[place];
        bool is_due = timed->due <= now + TIME_SLACK;
        if (is_due || (timed->event.kind != EVENT_STEP && filter(&timed->event, context))) {
            ARRAY_APPEND(&queue->ready, timed->event);
        } else {
            queue->waiting.items[kept++] = *timed;
        }
    }
    queue->waiting.count = kept;
    queue->waiting_taken = 0;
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
    return true;
}

void queue_free(EventQueue *queue) {
    ARRAY_FREE(&queue->ready);
    ARRAY_FREE(&queue->waiting);
    ARRAY_FREE(&queue->forced);
}
