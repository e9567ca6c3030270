#include "pd/support/world_entry.h"

// Only a step begins contacts, so bounding the steps that one sending may cause bounds all
// feedback.
enum { MOST_NESTED_STEPS = 100 };

// Time must pass between wakings, whatever the patch does in them.
#define SHORTEST_SLEEP_MILLISECONDS 0.001

void dispatch_join(WorldEntry *entry, Listener *listener, bool in_front) {
    Dispatch *dispatch = &entry->dispatch;
    listener->previous = in_front ? NULL : dispatch->last;
    listener->next = in_front ? dispatch->first : NULL;
    *(listener->previous ? &listener->previous->next : &dispatch->first) = listener;
    *(listener->next ? &listener->next->previous : &dispatch->last) = listener;
}

void dispatch_leave(WorldEntry *entry, Listener *listener) {
    Dispatch *dispatch = &entry->dispatch;
    if (dispatch->upcoming == listener) {
        dispatch->upcoming = listener->next;
    }
    *(listener->previous ? &listener->previous->next : &dispatch->first) = listener->next;
    *(listener->next ? &listener->next->previous : &dispatch->last) = listener->previous;
}

// A debounced gate speaks from a clock of its own, so a loop can also run through its outbox.
static bool is_looping(const Dispatch *dispatch) {
    for (const Listener *listener = dispatch->first; listener; listener = listener->next) {
        if (listener->object->outbox.is_looping) {
            return true;
        }
    }
    return dispatch->nested_steps >= MOST_NESTED_STEPS;
}

bool dispatch_step(WorldEntry *entry, Problem *problem) {
    Dispatch *dispatch = &entry->dispatch;
    if (dispatch->is_in_step) {
        return FAIL(problem, "a step inside a step is refused");
    }
    if (is_looping(dispatch)) {
        return FAIL(problem, "feedback loop: the world's events keep causing more steps");
    }
    if (dispatch->is_sending) {
        dispatch->nested_steps++;
    } else {
        dispatch->is_in_step = true;
    }
    return world_step(entry->world, registry_now(entry), problem);
}

static Listener *take_listener(Dispatch *dispatch) {
    Listener *listener = dispatch->upcoming;
    dispatch->upcoming = listener->next;
    return listener;
}

static void tell_event(Dispatch *dispatch, const Event *event) {
    dispatch->upcoming = dispatch->first;
    while (dispatch->upcoming) {
        Listener *listener = take_listener(dispatch);
        if (listener->hear(listener->object, event)) {
            object_flush(listener->object);
        }
    }
}

static void tell_loss(Dispatch *dispatch) {
    dispatch->has_lost_world = false;
    dispatch->upcoming = dispatch->first;
    while (dispatch->upcoming) {
        Listener *listener = take_listener(dispatch);
        if (listener->lose_world) {
            listener->lose_world(listener->object);
            object_flush(listener->object);
        }
    }
}

// The loss of a world comes before the events of the one that replaces it.
static void tell_all(WorldEntry *entry, double now) {
    Dispatch *dispatch = &entry->dispatch;
    Event event;
    while (true) {
        if (dispatch->has_lost_world) {
            tell_loss(dispatch);
        } else if (entry->world && world_take_event(entry->world, now, &event)) {
            tell_event(dispatch, &event);
        } else {
            return;
        }
    }
}

// A clock that is set too early does no harm, so one is never put back.
static void wake_by(Dispatch *dispatch, double time) {
    if (time < dispatch->due) {
        dispatch->due = time;
        clock_delay(dispatch->clock, greater(time - logical_now(), 0));
    }
}

// The patch may delete every object that holds the entry, so the loop holds it too.
static void send_events(WorldEntry *entry, Object *first_speaker) {
    Dispatch *dispatch = &entry->dispatch;
    double now = registry_now(entry);
    entry->references++;
    dispatch->is_sending = true;
    if (first_speaker) {
        object_flush(first_speaker);
    }
    tell_all(entry, now);
    dispatch->is_sending = false;
    dispatch->is_in_step = false;
    dispatch->nested_steps = 0;
    if (entry->world) {
        double earliest = dispatch->woken + SHORTEST_SLEEP_MILLISECONDS;
        wake_by(dispatch, greater(world_next_due(entry->world), earliest));
    }
    registry_release(entry);
}

void dispatch_flush(WorldEntry *entry) {
    if (!entry->dispatch.is_sending) {
        send_events(entry, NULL);
    }
}

void dispatch_flush_soon(WorldEntry *entry) {
    wake_by(&entry->dispatch, logical_now());
}

void dispatch_speak(WorldEntry *entry, Object *object) {
    send_events(entry, object);
}

static void on_due(WorldEntry *entry) {
    Dispatch *dispatch = &entry->dispatch;
    dispatch->woken = greater(dispatch->due, registry_now(entry));
    dispatch->due = INFINITY;
    if (entry->world) {
        world_expire(entry->world, dispatch->woken);
    }
    dispatch_flush(entry);
}

void dispatch_init(WorldEntry *entry) {
    entry->dispatch = (Dispatch){.clock = clock_new(entry, (t_method)on_due), .due = INFINITY};
}

void dispatch_note_loss(WorldEntry *entry) {
    entry->dispatch.has_lost_world = true;
    dispatch_flush_soon(entry);
}

void dispatch_free(WorldEntry *entry) {
    clock_free(entry->dispatch.clock);
}
