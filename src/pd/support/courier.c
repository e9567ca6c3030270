#include "pd/support/world_entry.h"

// Only a step begins contacts, so a bound on the steps within one sending bounds all feedback.
enum { MOST_NESTED_STEPS = 100 };

// Time must pass between wakings, whatever the patch does in them.
#define SHORTEST_SLEEP_MILLISECONDS 0.001

void courier_join(WorldEntry *entry, Listener *listener, bool in_front) {
    Courier *courier = &entry->courier;
    listener->previous = in_front ? NULL : courier->last;
    listener->next = in_front ? courier->first : NULL;
    *(listener->previous ? &listener->previous->next : &courier->first) = listener;
    *(listener->next ? &listener->next->previous : &courier->last) = listener;
}

void courier_leave(WorldEntry *entry, Listener *listener) {
    Courier *courier = &entry->courier;
    if (courier->upcoming == listener) {
        courier->upcoming = listener->next;
    }
    *(listener->previous ? &listener->previous->next : &courier->first) = listener->next;
    *(listener->next ? &listener->next->previous : &courier->last) = listener->previous;
}

// A debounced gate speaks from a clock of its own, so a loop can also run through its outbox.
static bool is_looping(const Courier *courier) {
    for (const Listener *listener = courier->first; listener; listener = listener->next) {
        if (listener->object->outbox.is_looping) {
            return true;
        }
    }
    return courier->nested_steps >= MOST_NESTED_STEPS;
}

bool courier_begin_step(WorldEntry *entry, Problem *problem) {
    Courier *courier = &entry->courier;
    if (courier->is_in_step) {
        return FAIL(problem, "a step inside a step is refused");
    }
    if (is_looping(courier)) {
        return FAIL(problem, "feedback loop: the world's events keep causing more steps");
    }
    if (courier->is_sending) {
        courier->nested_steps++;
    } else {
        courier->is_in_step = true;
    }
    return true;
}

static Listener *take_listener(Courier *courier) {
    Listener *listener = courier->upcoming;
    courier->upcoming = listener->next;
    return listener;
}

static void tell_event(Courier *courier, const Event *event) {
    courier->upcoming = courier->first;
    while (courier->upcoming) {
        Listener *listener = take_listener(courier);
        if (listener->hear(listener->object, event)) {
            object_flush(listener->object);
        }
    }
}

static void tell_loss(Courier *courier) {
    courier->has_lost_world = false;
    courier->upcoming = courier->first;
    while (courier->upcoming) {
        Listener *listener = take_listener(courier);
        bool is_alive = true;
        while (is_alive && listener->lose_world && listener->lose_world(listener->object)) {
            is_alive = object_flush(listener->object);
        }
    }
}

// The loss of a world comes before the events of the one that replaces it.
static void tell_all(WorldEntry *entry, double now) {
    Courier *courier = &entry->courier;
    Event event;
    while (true) {
        if (courier->has_lost_world) {
            tell_loss(courier);
        } else if (entry->world && world_take_event(entry->world, now, &event)) {
            tell_event(courier, &event);
        } else {
            return;
        }
    }
}

// A clock that is set too early does no harm, so one is never put back.
static void wake_by(Courier *courier, double time) {
    if (time < courier->due) {
        courier->due = time;
        clock_delay(courier->clock, greater(time - logical_now(), 0));
    }
}

// The patch may delete every object that holds the entry, so the loop holds it too.
static void send_events(WorldEntry *entry, Object *first_speaker) {
    Courier *courier = &entry->courier;
    double now = registry_now(entry);
    entry->references++;
    courier->is_sending = true;
    if (first_speaker) {
        object_flush(first_speaker);
    }
    tell_all(entry, now);
    courier->is_sending = false;
    courier->is_in_step = false;
    courier->nested_steps = 0;
    if (entry->world) {
        double earliest = courier->woken + SHORTEST_SLEEP_MILLISECONDS;
        wake_by(courier, greater(world_next_due(entry->world), earliest));
    }
    registry_release(entry);
}

void courier_flush(WorldEntry *entry) {
    if (!entry->courier.is_sending) {
        send_events(entry, NULL);
    }
}

void courier_flush_soon(WorldEntry *entry) {
    wake_by(&entry->courier, logical_now());
}

void courier_speak(WorldEntry *entry, Object *object) {
    send_events(entry, object);
}

static void on_due(WorldEntry *entry) {
    Courier *courier = &entry->courier;
    courier->woken = greater(courier->due, registry_now(entry));
    courier->due = INFINITY;
    if (entry->world) {
        world_expire(entry->world, courier->woken);
    }
    courier_flush(entry);
}

void courier_init(WorldEntry *entry) {
    entry->courier = (Courier){.clock = clock_new(entry, (t_method)on_due), .due = INFINITY};
}

void courier_note_loss(WorldEntry *entry) {
    entry->courier.has_lost_world = true;
    courier_flush_soon(entry);
}

void courier_free(WorldEntry *entry) {
    clock_free(entry->courier.clock);
}
