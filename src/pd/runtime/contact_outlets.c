// Turns contact events into a bang, a debounced gate and a hit list.
#include "pd/runtime/contact_outlets.h"

#include "pd/runtime/atom_writer.h"

#include <string.h>

static void queue_gate(ContactOutlets *outlets) {
    if (outlets->gate_is_high != outlets->is_touching) {
        outlets->gate_is_high = outlets->is_touching;
        outbox_float(&outlets->object->outbox, outlets->gate, outlets->gate_is_high);
    }
}

static void queue_onset(ContactOutlets *outlets) {
    Outbox *outbox = &outlets->object->outbox;
    outbox_numbers(outbox, outlets->hit, "list", outlets->hit_numbers,
                   COUNT_OF(outlets->hit_numbers));
    queue_gate(outlets);
    outbox_bang(outbox, outlets->bang);
}

static void queue_change(ContactOutlets *outlets) {
    if (outlets->is_touching) {
        queue_onset(outlets);
    } else {
        queue_gate(outlets);
    }
}

static void on_debounce_elapsed(ContactOutlets *outlets) {
    queue_change(outlets);
    object_flush(outlets->object);
}

// Changes the gate if the contact state has lasted for the debounce time, or schedules the change.
static void update_gate(ContactOutlets *outlets) {
    clock_unset(outlets->clock);
    if (outlets->gate_is_high == outlets->is_touching) {
        return;
    }
    double delay = outlets->is_touching ? outlets->rise_delay : outlets->fall_delay;
    double remaining = delay - (logical_now() - outlets->changed);
    if (remaining > 0) {
        clock_delay(outlets->clock, remaining);
    } else {
        queue_change(outlets);
    }
}

void contact_outlets_init(ContactOutlets *outlets, Object *object) {
    *outlets = (ContactOutlets){.object = object};
    outlets->bang = object_add_outlet(object);
    outlets->gate = object_add_outlet(object);
    outlets->hit = object_add_outlet(object);
    outlets->gap = object_add_outlet(object);
    outlets->events = object_add_outlet(object);
    outlets->clock = clock_new(outlets, (t_method)on_debounce_elapsed);
    object->outbox.keeps_order = true;
}

bool contact_outlets_debounce(ContactOutlets *outlets, Reader *reader) {
    double rise_delay = 0;
    double fall_delay = 0;
    if (!read_nonnegative(reader, "ON", &rise_delay) ||
        !read_nonnegative(reader, "OFF", &fall_delay) || !read_end(reader)) {
        return false;
    }
    outlets->rise_delay = rise_delay;
    outlets->fall_delay = fall_delay;
    update_gate(outlets);
    return true;
}

static void note_hit(ContactOutlets *outlets, const Event *event, const Torus *torus) {
    Vector point = wrap_for_output(torus, event->point);
    double numbers[] = {event->speed, point.x, point.y, event->a.id, event->b.id};
    memcpy(outlets->hit_numbers, numbers, sizeof numbers);
}

void contact_outlets_follow(ContactOutlets *outlets, const Event *event, const Torus *torus,
                            bool any_open) {
    bool begins = event->kind == EVENT_BEGIN;
    if (!begins && event->kind != EVENT_END) {
        return;
    }
    bool is_debounced = outlets->rise_delay > 0 || outlets->fall_delay > 0;
    bool changes = outlets->is_touching != any_open;
    if (begins && (changes || !is_debounced)) {
        note_hit(outlets, event, torus);
    }
    if (changes) {
        outlets->is_touching = any_open;
        outlets->changed = logical_now();
        update_gate(outlets);
    } else if (begins && !is_debounced) {
        queue_onset(outlets);
    }
}

void contact_outlets_free(ContactOutlets *outlets) {
    if (outlets->clock) {
        clock_free(outlets->clock);
    }
}
