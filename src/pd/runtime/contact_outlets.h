// The five outlets of [collide] and [collide.watch], with the gate and its debouncing. To keep
// right to left, queue events on `events`, then GAP on `gap`, then call contact_outlets_follow.
#pragma once

#include "pd/runtime/object.h"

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
    double changed; // when `is_touching` last did
    bool is_touching;
    bool gate_is_high;
    double hit_numbers[5]; // of the begin that the gate answers
} ContactOutlets;

// Adds the outlets, and makes the object's outbox keep order.
void contact_outlets_init(ContactOutlets *outlets, Object *object);

// The handler of `debounce ON OFF`.
bool contact_outlets_debounce(ContactOutlets *outlets, Reader *reader);

// Queues what a begin or an end means for outlets 3, 2 and 1; other events mean nothing.
// `any_open` is whether some contact is open after the event.
void contact_outlets_follow(ContactOutlets *outlets, const Event *event, const Torus *torus,
                            bool any_open);

void contact_outlets_free(ContactOutlets *outlets);
