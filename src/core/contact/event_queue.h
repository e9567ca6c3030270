// The queue of a world's outgoing events. The events of a step wait in order until they are due.
// Forced ends, such as those of a removed body, do not wait. Room for them is always reserved, so
// running out of memory cannot leave a note on.
#pragma once

#include "core/contact/event.h"

typedef struct {
    Event event;
    double due;
    // The waiting events are also a chained hash table of their bodies, with one bucket for each
    // event. A link is twice an event's place, plus 0 for its A or 1 for its B.
    uint32_t bucket;
    uint32_t next_link[2];
    bool is_picked; // it leaves, or has left, ahead of its time
} TimedEvent;

// A zeroed queue is empty.
typedef struct {
    Events ready;
    size_t ready_taken;
    ARRAY(TimedEvent) waiting;
    size_t waiting_taken;
    bool is_indexed;        // the hash table is up to date; it is built only when needed
    ARRAY(uint32_t) picked; // the places of waiting events that are being gathered
    uint64_t visits;        // counts the waiting events looked at ahead of their time
    Events forced;          // ends that are being gathered
} EventQueue;

typedef bool (*EventFilter)(const Event *event, const void *context);

// Makes room for a step's events, and for ending the contacts that will be open after it.
bool queue_reserve(EventQueue *queue, size_t step_events, size_t open_contacts);

// Appends an event in reserved room, for the caller to write at once. It waits until `due`, and
// behind every event that is already queued.
static inline Event *queue_schedule(EventQueue *queue, double due) {
    assert(queue->waiting.count < queue->waiting.capacity);
    TimedEvent *timed = &queue->waiting.items[queue->waiting.count++];
    timed->due = timed > queue->waiting.items ? greater(due, timed[-1].due) : due;
    timed->is_picked = false;
    queue->is_indexed = false;
    return &timed->event;
}

// Picks the waiting events of one body for the next queue_force.
void queue_pick_body(EventQueue *queue, BodyKey key);

// Moves events to the ready queue: the waiting ones that are due, picked or pass the filter, and
// then the ends in `forced`, sorted by pair. Without a filter, the other events cost nothing.
void queue_force(EventQueue *queue, EventFilter filter, const void *context, double now);

bool queue_take(EventQueue *queue, double now, Event *event);

// INFINITY when the queue is empty.
double queue_next_due(const EventQueue *queue);

void queue_free(EventQueue *queue);

// Orders events by A, then by B, for sort_items.
bool event_pair_precedes(const void *a, const void *b, const void *context);
