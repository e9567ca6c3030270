// A world's events on their way out. A step's events wait for their time, in order. Forced ends do
// not wait, and there is always room for them, so that no lack of memory can leave a note on.
#pragma once

#include "core/contact/event.h"

typedef struct {
    Event event;
    double due;
} TimedEvent;

// A zeroed one is empty.
typedef struct {
    Events ready;
    size_t ready_taken;
    ARRAY(TimedEvent) waiting;
    size_t waiting_taken;
    Events forced; // ends that are being gathered
} EventQueue;

typedef bool (*EventFilter)(const Event *event, const void *context);

// Makes room for a step's events, and for ending the contacts that will be open after it.
bool queue_reserve(EventQueue *queue, size_t step_events, size_t open_contacts);

// In reserved room. The event waits for `due`, and for every event that is waiting already.
void queue_schedule(EventQueue *queue, const Event *event, double due);

// Makes ready what is due, then the waiting events that pass the filter, and then the ends gathered
// in `forced`, in order of pairs.
void queue_force(EventQueue *queue, EventFilter filter, const void *context, double now);

bool queue_take(EventQueue *queue, double now, Event *event);

// INFINITY when the queue is empty.
double queue_next_due(const EventQueue *queue);

void queue_free(EventQueue *queue);

// A Precedes for events: by A, then by B.
bool event_pair_precedes(const void *a, const void *b, const void *context);
