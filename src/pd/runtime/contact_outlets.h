// The five outlets of [collide] and [collide.watch], with the gate and its debouncing. For
// right-to-left order, queue events on `events`, then GAP on `gap`, then call
// contact_outlets_follow.
#pragma once

#include "core/contact/event.h"
#include "pd/runtime/object.h"

enum { OUTLET_HIT = 2, OUTLET_GAP, OUTLET_EVENTS };

typedef struct {
    Object *object;
    t_outlet *bang;
    t_outlet *gate;
    t_outlet *hit;
    t_outlet *gap;
    t_outlet *events;
    t_clock *clock;
    double rise_delay;
    double fall_delay;
    double changed; // the time at which `is_touching` last changed
    bool is_touching;
    bool gate_is_high;
    bool sends_detail;
    Event onset; // the begin that raises the gate, with its point wrapped
} ContactOutlets;

// Adds the outlets, and makes the object's outbox keep order.
void contact_outlets_init(ContactOutlets *outlets, Object *object);

// How much of an event the wires would receive: of any event at outlet 5, and of a begin at outlets
// 3 and 5.
EventFields contact_outlets_event_fields(const ContactOutlets *outlets);
EventFields contact_outlets_begin_fields(const ContactOutlets *outlets);

// The handler of `debounce ON OFF`.
bool contact_outlets_debounce(ContactOutlets *outlets, Reader *reader);

// Queues the output of outlets 3, 2 and 1 for a begin or an end, and ignores other events.
// `any_open` is whether some contact is open after the event.
void contact_outlets_follow(ContactOutlets *outlets, const Event *event, const Torus *torus,
                            bool any_open);

void contact_outlets_free(ContactOutlets *outlets);
