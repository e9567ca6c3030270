// Runs the loop that sends a world's events to its listeners, and guards it against feedback.
#include "pd/world/event_dispatch.h"

#include <assert.h>

// Only a step begins contacts, so limiting the steps that events may cause limits all feedback.
// Exact events spread such a loop over many wake-ups, so the count lasts until a message comes from
// outside. Once it is full, it lasts until the patch has stopped trying for a while.
enum { MOST_NESTED_STEPS = 100, LOOP_REST_MILLISECONDS = 1000 };

// Time must pass between two wake-ups, whatever the patch does in them.
#define SHORTEST_SLEEP_MILLISECONDS 0.001

double dispatcher_now(const EventDispatcher *dispatcher) {
    return greater(logical_now(), dispatcher->woken);
}

void dispatcher_add_listener(EventDispatcher *dispatcher, Listener *listener, bool in_front) {
    listener->previous = in_front ? NULL : dispatcher->last;
    listener->next = in_front ? dispatcher->first : NULL;
    *(listener->previous ? &listener->previous->next : &dispatcher->first) = listener;
    *(listener->next ? &listener->next->previous : &dispatcher->last) = listener;
}

void dispatcher_remove_listener(EventDispatcher *dispatcher, Listener *listener) {
    assert((listener->previous ? listener->previous->next : dispatcher->first) == listener);
    if (dispatcher->upcoming == listener) {
        dispatcher->upcoming = listener->next;
    }
    *(listener->previous ? &listener->previous->next : &dispatcher->first) = listener->next;
    *(listener->next ? &listener->next->previous : &dispatcher->last) = listener->previous;
}

// A debounced gate sends from its own clock, so a loop can also run through a listener's outbox.
static bool is_looping(const EventDispatcher *dispatcher) {
    for (const Listener *listener = dispatcher->first; listener; listener = listener->next) {
        if (listener->object->outbox.is_looping) {
            return true;
        }
    }
    return false;
}

// Counts a step that an event causes, unless there have been too many.
static bool count_nested_step(EventDispatcher *dispatcher) {
    double now = dispatcher_now(dispatcher);
    if (now - dispatcher->last_nested > LOOP_REST_MILLISECONDS) {
        dispatcher->nested_steps = 0;
    }
    dispatcher->last_nested = now;
    if (dispatcher->nested_steps == MOST_NESTED_STEPS) {
        return false;
    }
    dispatcher->nested_steps++;
    return true;
}

static EventFields most_wanted_fields(void *context, EventKind kind, KeyPair keys) {
    const EventDispatcher *dispatcher = context;
    // An exact begin is sent later, when a new wire or watch could no longer measure its moment.
    bool is_delayed = kind == EVENT_BEGIN && world_settings(dispatcher->world)->exact;
    EventFields most = is_delayed ? FIELDS_CONTACT : FIELDS_KEYS;
    for (const Listener *listener = dispatcher->first; listener; listener = listener->next) {
        if (listener->wanted_fields) {
            EventFields fields = listener->wanted_fields(listener->object, kind, keys);
            most = fields > most ? fields : most;
        }
    }
    return most;
}

Event dispatcher_complete(const EventDispatcher *dispatcher, const Event *event,
                          EventFields fields) {
    Event complete = *event;
    bool has_numbers = event->kind == EVENT_BEGIN || event->kind == EVENT_STAY;
    if (has_numbers && event->fields < fields && dispatcher->world) {
        world_measure(dispatcher->world, event->a, event->b, fields, dispatcher_now(dispatcher),
                      &complete);
        complete.kind = event->kind;
    }
    return complete;
}

bool dispatcher_begin_step(EventDispatcher *dispatcher, Problem *problem) {
    if (dispatcher->is_in_step) {
        return FAIL(problem, "a step inside a step is refused");
    }
    if (is_looping(dispatcher) || (dispatcher->is_sending && !count_nested_step(dispatcher))) {
        return FAIL(problem, "feedback loop: the world's events keep causing more steps");
    }
    dispatcher->is_in_step = !dispatcher->is_sending;
    world_ask_fields(dispatcher->world, most_wanted_fields, dispatcher);
    return true;
}

static Listener *take_listener(EventDispatcher *dispatcher) {
    Listener *listener = dispatcher->upcoming;
    dispatcher->upcoming = listener->next;
    return listener;
}

// The queue of the listeners' Pd instance. There is a listener whenever there is a world.
static DraftQueue *drafts_of(const EventDispatcher *dispatcher) {
    return dispatcher->world && dispatcher->first ? &dispatcher->first->object->instance->drafts
                                                  : NULL;
}

// Gives the bodies of composites the geometries that are still waiting to be built.
static void apply_drafts(const EventDispatcher *dispatcher) {
    DraftQueue *drafts = drafts_of(dispatcher);
    if (drafts) {
        draft_queue_run(drafts);
    }
}

// A listener may measure the bodies, so it must find them as the one before it left them.
static void send_event(EventDispatcher *dispatcher, const Event *event) {
    dispatcher->upcoming = dispatcher->first;
    while (dispatcher->upcoming) {
        Listener *listener = take_listener(dispatcher);
        if (listener->on_event(listener->object, event)) {
            object_flush(listener->object);
            apply_drafts(dispatcher);
        }
    }
}

static void send_notice(EventDispatcher *dispatcher, bool is_closure) {
    dispatcher->upcoming = dispatcher->first;
    while (dispatcher->upcoming) {
        Listener *listener = take_listener(dispatcher);
        bool (*callback)(void *) = is_closure ? listener->on_world_closed : listener->on_end_all;
        bool is_alive = true;
        while (is_alive && callback && callback(listener->object)) {
            is_alive = object_flush(listener->object);
        }
    }
}

// The loss of a world comes before the events of the one that replaces it.
static void send_due_events(EventDispatcher *dispatcher, double now) {
    Event event;
    while (true) {
        if (dispatcher->has_closed_world) {
            dispatcher->has_closed_world = false;
            send_notice(dispatcher, true);
        } else if (dispatcher->has_untold_end_all) {
            dispatcher->has_untold_end_all = false;
            dispatcher->is_ending_all = true;
            send_notice(dispatcher, false);
        } else if (dispatcher->world && world_take_event(dispatcher->world, now, &event)) {
            send_event(dispatcher, &event);
        } else {
            return;
        }
    }
}

// An early wake-up does no harm, so the clock is never moved to a later time.
static void wake_by(EventDispatcher *dispatcher, double time) {
    if (time < dispatcher->due) {
        dispatcher->due = time;
        clock_delay(dispatcher->clock, greater(time - logical_now(), 0));
    }
}

// Flushes `sender`, unless it is NULL, and then every event that is due. The dispatcher may have
// been freed when this returns.
static void send_events(EventDispatcher *dispatcher, Object *sender) {
    double now = dispatcher_now(dispatcher);
    assert(!dispatcher->is_sending);
    dispatcher->is_sending = true;
    if (sender) {
        object_flush(sender);
        apply_drafts(dispatcher);
    }
    send_due_events(dispatcher, now);
    dispatcher->is_sending = false;
    dispatcher->is_in_step = false;
    dispatcher->is_ending_all = false;
    if (dispatcher->world) {
        double earliest = dispatcher->woken + SHORTEST_SLEEP_MILLISECONDS;
        wake_by(dispatcher, greater(world_next_due(dispatcher->world), earliest));
    }
    dispatcher->on_idle(dispatcher->owner);
}

// A queued `shape` is delivered in the middle of some other message, whose events must wait for it.
static void send_or_defer(EventDispatcher *dispatcher) {
    const DraftQueue *drafts = drafts_of(dispatcher);
    if (drafts && draft_queue_is_running(drafts)) {
        dispatcher_flush_soon(dispatcher);
    } else {
        send_events(dispatcher, NULL);
    }
}

// Most messages only move a body, and leave nothing to send and no clock to set.
static bool is_idle(const EventDispatcher *dispatcher) {
    return dispatcher->world && !dispatcher->is_in_step && !dispatcher->has_closed_world &&
           !dispatcher->has_untold_end_all && world_next_due(dispatcher->world) == INFINITY;
}

void dispatcher_flush(EventDispatcher *dispatcher) {
    if (dispatcher->is_sending) {
        return;
    }
    if (dispatcher->nested_steps < MOST_NESTED_STEPS) {
        dispatcher->nested_steps = 0;
    }
    if (!is_idle(dispatcher)) {
        send_or_defer(dispatcher);
    }
}

void dispatcher_flush_soon(EventDispatcher *dispatcher) {
    wake_by(dispatcher, logical_now());
}

void dispatcher_flush_listener(EventDispatcher *dispatcher, Object *object) {
    send_events(dispatcher, object);
}

static void on_due(EventDispatcher *dispatcher) {
    dispatcher->woken = greater(dispatcher->due, dispatcher_now(dispatcher));
    dispatcher->due = INFINITY;
    // A `shape` that is still queued refreshes its body, so it comes before the timeouts.
    apply_drafts(dispatcher);
    if (dispatcher->world) {
        world_expire(dispatcher->world, dispatcher->woken);
    }
    if (!dispatcher->is_sending) {
        send_or_defer(dispatcher);
    }
}

void dispatcher_init(EventDispatcher *dispatcher, void (*on_idle)(void *owner), void *owner) {
    *dispatcher = (EventDispatcher){.on_idle = on_idle, .owner = owner, .due = INFINITY};
    dispatcher->clock = clock_new(dispatcher, (t_method)on_due);
}

void dispatcher_end_all(EventDispatcher *dispatcher) {
    dispatcher->has_untold_end_all = true;
}

void dispatcher_close_world(EventDispatcher *dispatcher) {
    dispatcher->world = NULL;
    dispatcher->has_closed_world = true;
    dispatcher_flush_soon(dispatcher);
}

void dispatcher_free(EventDispatcher *dispatcher) {
    assert(!dispatcher->first && !dispatcher->is_sending);
    clock_free(dispatcher->clock);
}
