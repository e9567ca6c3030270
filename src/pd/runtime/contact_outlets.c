// Turns contact events into a bang, a debounced gate and a hit list.
#include "pd/runtime/contact_outlets.h"

#include "pd/runtime/atom_writer.h"

static EventFields fields_at(const ContactOutlets *outlets, int outlet) {
    if (!outlet_is_wired(&outlets->object->pd, outlet)) {
        return FIELDS_KEYS;
    }
    return outlets->sends_detail ? FIELDS_DETAIL : FIELDS_CONTACT;
}

EventFields contact_outlets_event_fields(const ContactOutlets *outlets) {
    return fields_at(outlets, OUTLET_EVENTS);
}

EventFields contact_outlets_begin_fields(const ContactOutlets *outlets) {
    EventFields fields = fields_at(outlets, OUTLET_HIT);
    return fields == FIELDS_KEYS ? fields_at(outlets, OUTLET_EVENTS) : fields;
}

// A begin that was not measured, because no wire was there at the time, has no list.
static void queue_hit(ContactOutlets *outlets) {
    const Event *begin = &outlets->onset;
    if (begin->fields == FIELDS_KEYS || !outlet_is_wired(&outlets->object->pd, OUTLET_HIT)) {
        return;
    }
    double numbers[] = {begin->speed, begin->point.x, begin->point.y, begin->a.id,   begin->b.id,
                        begin->slide, begin->impulse, begin->along_a, begin->along_b};
    outbox_numbers(&outlets->object->outbox, outlets->hit, "list", numbers,
                   COUNT_OF(numbers) - (outlets->sends_detail ? 0 : DETAIL_ATOMS));
}

static void queue_gate(ContactOutlets *outlets) {
    if (outlets->gate_is_high != outlets->is_touching) {
        outlets->gate_is_high = outlets->is_touching;
        outbox_float(&outlets->object->outbox, outlets->gate, outlets->gate_is_high);
    }
}

static void queue_onset(ContactOutlets *outlets) {
    queue_hit(outlets);
    queue_gate(outlets);
    outbox_bang(&outlets->object->outbox, outlets->bang);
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

void contact_outlets_follow(ContactOutlets *outlets, const Event *event, const Torus *torus,
                            bool any_open) {
    bool begins = event->kind == EVENT_BEGIN;
    if (!begins && event->kind != EVENT_END) {
        return;
    }
    bool is_debounced = outlets->rise_delay > 0 || outlets->fall_delay > 0;
    bool changes = outlets->is_touching != any_open;
    if (begins && (changes || !is_debounced)) {
        outlets->onset = *event;
        outlets->onset.point = wrap_for_output(torus, event->point);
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
