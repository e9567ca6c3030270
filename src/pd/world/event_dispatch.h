// Sends a world's events to its listeners. One loop empties the world's queue, so every listener
// gets the same events in the same order, whatever the patch does in answer. One clock wakes the
// loop for timeouts and for exact timing.
#pragma once

#include "core/world/world.h"
#include "pd/runtime/object.h"

// A listener's callbacks queue output, and return true to have the dispatcher flush it.
typedef struct Listener {
    Object *object;
    bool (*on_event)(void *object, const Event *event);
    // Says how much of a `begin` or `stay` the listener will use. NULL asks for the keys alone.
    EventFields (*wanted_fields)(void *object, EventKind kind, KeyPair keys);
    // Each of these two may be NULL, and is called until it returns false.
    bool (*on_end_all)(void *object); // The world has had `flush` or `clear`.
    bool (*on_world_closed)(void *object);
    struct Listener *previous;
    struct Listener *next;
} Listener;

typedef struct {
    World *world; // It is borrowed, and NULL while there is none.
    void (*on_idle)(void *owner);
    void *owner;
    Listener *first;
    Listener *last;
    Listener *upcoming; // This listener is called next. It is updated when one is removed.
    t_clock *clock;
    double due; // The clock is set for this time, or it is INFINITY.
    // The clock last fired for this time. Rounding may leave logical time just short.
    double woken;
    int nested_steps;   // Events have caused this many steps.
    double last_nested; // They last asked for one at this time.
    bool is_sending;
    bool is_in_step;
    bool has_closed_world;   // The world has closed, and the listeners have not been told yet.
    bool has_untold_end_all; // The same holds for a `flush` or `clear`.
    bool is_ending_all;      // The ends of a `flush` or `clear` are being sent.
} EventDispatcher;

// Listeners may be added and removed at any time. They are called in the order in which they were
// added, except for those put in front.
void dispatcher_add_listener(EventDispatcher *dispatcher, Listener *listener, bool in_front);
void dispatcher_remove_listener(EventDispatcher *dispatcher, Listener *listener);

// Fails inside a step, and in a feedback loop. Otherwise a step lasts until the next
// dispatcher_flush has sent its events.
bool dispatcher_begin_step(EventDispatcher *dispatcher, Problem *problem);

// Returns the event with at least these fields. A listener may have been wired or changed since the
// step asked it what it wants, and the pair is then measured at its latest poses.
Event dispatcher_complete(const EventDispatcher *dispatcher, const Event *event,
                          EventFields fields);

// Sends every event that is due. This runs the patch, so call it last. While an event is being sent
// it returns at once, and the new events wait in the queue.
void dispatcher_flush(EventDispatcher *dispatcher);

// Flushes later in this logical instant. Constructors and free methods use this.
void dispatcher_flush_soon(EventDispatcher *dispatcher);

// Flushes a listener's own output as if it were an event, so that any events which the patch causes
// in answer wait in the queue. Only a clock may call this.
void dispatcher_flush_listener(EventDispatcher *dispatcher, Object *object);

// The dispatcher must not move in memory. It calls `on_idle` last whenever it has finished sending,
// and the owner may free it there.
void dispatcher_init(EventDispatcher *dispatcher, void (*on_idle)(void *owner), void *owner);
void dispatcher_free(EventDispatcher *dispatcher);

// Has the next dispatcher_flush tell the listeners that no end may be held back.
void dispatcher_end_all(EventDispatcher *dispatcher);

// Forgets the world. The listeners are told later in the same logical instant.
void dispatcher_close_world(EventDispatcher *dispatcher);

// Returns the logical time to give to the world, which is never before the last wake-up.
double dispatcher_now(const EventDispatcher *dispatcher);
