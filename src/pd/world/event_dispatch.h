// Carries a world's events to its listeners. There is one queue, the world's own, and one loop that
// empties it, so whatever the patch does in answer, every listener hears the same events in the
// same order. One clock wakes the loop for timeouts and for exact timing.
#pragma once

#include "pd/runtime/object.h"
#include "pd/world/named_world.h"

// The courier flushes what each function queues.
typedef struct Listener {
    Object *object;
    bool (*hear)(void *object, const Event *event); // false when the event was not for it
    bool (*lose_world)(void *object); // may be NULL; called until it has nothing more to say
    struct Listener *previous;
    struct Listener *next;
} Listener;

typedef struct {
    Listener *first;
    Listener *last;
    Listener *upcoming; // the next to be told, kept right as listeners leave
    t_clock *clock;
    double due;   // what the clock is set for, or INFINITY
    double woken; // what it last fired for: rounding may leave logical time a hair short of that
    int nested_steps;
    bool is_sending;
    bool is_in_step;
    bool has_lost_world; // and the listeners are yet to hear of it
} EventDispatcher;

// Listeners may come and go at any time. They hear in the order they came, unless put in front.
void dispatcher_join(NamedWorld *entry, Listener *listener, bool in_front);
void dispatcher_leave(NamedWorld *entry, Listener *listener);

// Fails inside a step, and in a feedback loop. Otherwise a step lasts until the next
// dispatcher_flush has sent its events.
bool dispatcher_begin_step(NamedWorld *entry, Problem *problem);

// Sends every event that is due. This leads into the patch, so it comes last. From within the
// sending of an event it returns at once, and the new events take their turn.
void dispatcher_flush(NamedWorld *entry);

// The same, later in this logical instant: for constructors and free methods.
void dispatcher_flush_soon(NamedWorld *entry);

// Flushes what a listener has queued of its own accord as if it were an event, so that the patch's
// answers wait their turn. For clocks only.
void dispatcher_speak(NamedWorld *entry, Object *object);

// For the registry.
void dispatcher_init(NamedWorld *entry);
void dispatcher_note_loss(NamedWorld *entry);
void dispatcher_free(NamedWorld *entry);
