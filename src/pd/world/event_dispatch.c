#include "pd/world/world_entry.h"

// Only a step begins contacts, so a bound on the steps within one sending bounds all feedback.
enum { MOST_NESTED_STEPS = 100 };

// Time must pass between wakings, whatever the patch does in them.
#define SHORTEST_SLEEP_MILLISECONDS 0.001

void dispatcher_join(NamedWorld *entry, Listener *listener, bool in_front) {
    EventDispatcher *dispatcher = &entry->dispatcher;
    listener->previous = in_front ? NULL : dispatcher->last;
    listener->next = in_front ? dispatcher->first : NULL;
    *(listener->previous ? &listener->previous->next : &dispatcher->first) = listener;
    *(listener->next ? &listener->next->previous : &dispatcher->last) = listener;
}

void dispatcher_leave(NamedWorld *entry, Listener *listener) {
    EventDispatcher *dispatcher = &entry->dispatcher;
    if (dispatcher->upcoming == listener) {
        dispatcher->upcoming = listener->next;
    }
    *(listener->previous ? &listener->previous->next : &dispatcher->first) = listener->next;
    *(listener->next ? &listener->next->previous : &dispatcher->last) = listener->previous;
}

// A debounced gate speaks from a clock of its own, so a loop can also run through its outbox.
static bool is_looping(const EventDispatcher *dispatcher) {
    for (const Listener *listener = dispatcher->first; listener; listener = listener->next) {
        if (listener->object->outbox.is_looping) {
            return true;
        }
    }
    return dispatcher->nested_steps >= MOST_NESTED_STEPS;
}

bool dispatcher_begin_step(NamedWorld *entry, Problem *problem) {
    EventDispatcher *dispatcher = &entry->dispatcher;
    if (dispatcher->is_in_step) {
        return FAIL(problem, "a step inside a step is refused");
    }
    if (is_looping(dispatcher)) {
        return FAIL(problem, "feedback loop: the world's events keep causing more steps");
    }
    if (dispatcher->is_sending) {
        dispatcher->nested_steps++;
    } else {
        dispatcher->is_in_step = true;
    }
    return true;
}

static Listener *take_listener(EventDispatcher *dispatcher) {
    Listener *listener = dispatcher->upcoming;
    dispatcher->upcoming = listener->next;
    return listener;
}

static void tell_event(EventDispatcher *dispatcher, const Event *event) {
    dispatcher->upcoming = dispatcher->first;
    while (dispatcher->upcoming) {
        Listener *listener = take_listener(dispatcher);
        if (listener->hear(listener->object, event)) {
            object_flush(listener->object);
        }
    }
}

static void tell_loss(EventDispatcher *dispatcher) {
    dispatcher->has_lost_world = false;
    dispatcher->upcoming = dispatcher->first;
    while (dispatcher->upcoming) {
        Listener *listener = take_listener(dispatcher);
        bool is_alive = true;
        while (is_alive && listener->lose_world && listener->lose_world(listener->object)) {
            is_alive = object_flush(listener->object);
        }
    }
}

// The loss of a world comes before the events of the one that replaces it.
static void tell_all(NamedWorld *entry, double now) {
    EventDispatcher *dispatcher = &entry->dispatcher;
    Event event;
    while (true) {
        if (dispatcher->has_lost_world) {
            tell_loss(dispatcher);
        } else if (entry->world && world_take_event(entry->world, now, &event)) {
            tell_event(dispatcher, &event);
        } else {
            return;
        }
    }
}

// A clock that is set too early does no harm, so one is never put back.
static void wake_by(EventDispatcher *dispatcher, double time) {
    if (time < dispatcher->due) {
        dispatcher->due = time;
        clock_delay(dispatcher->clock, greater(time - logical_now(), 0));
    }
}

// The patch may delete every object that holds the entry, so the loop holds it too.
static void send_events(NamedWorld *entry, Object *first_speaker) {
    EventDispatcher *dispatcher = &entry->dispatcher;
    double now = named_world_now(entry);
    entry->references++;
    dispatcher->is_sending = true;
    if (first_speaker) {
        object_flush(first_speaker);
    }
    tell_all(entry, now);
    dispatcher->is_sending = false;
    dispatcher->is_in_step = false;
    dispatcher->nested_steps = 0;
    if (entry->world) {
        double earliest = dispatcher->woken + SHORTEST_SLEEP_MILLISECONDS;
        wake_by(dispatcher, greater(world_next_due(entry->world), earliest));
    }
    named_world_release(entry);
}

void dispatcher_flush(NamedWorld *entry) {
    if (!entry->dispatcher.is_sending) {
        send_events(entry, NULL);
    }
}

void dispatcher_flush_soon(NamedWorld *entry) {
    wake_by(&entry->dispatcher, logical_now());
}

void dispatcher_speak(NamedWorld *entry, Object *object) {
    send_events(entry, object);
}

static void on_due(NamedWorld *entry) {
    EventDispatcher *dispatcher = &entry->dispatcher;
    dispatcher->woken = greater(dispatcher->due, named_world_now(entry));
    dispatcher->due = INFINITY;
    if (entry->world) {
        world_expire(entry->world, dispatcher->woken);
    }
    dispatcher_flush(entry);
}

void dispatcher_init(NamedWorld *entry) {
    entry->dispatcher =
        (EventDispatcher){.clock = clock_new(entry, (t_method)on_due), .due = INFINITY};
}

void dispatcher_note_loss(NamedWorld *entry) {
    entry->dispatcher.has_lost_world = true;
    dispatcher_flush_soon(entry);
}

void dispatcher_free(NamedWorld *entry) {
    clock_free(entry->dispatcher.clock);
}
