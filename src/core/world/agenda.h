// The strikes that are forecast for a step, earliest first: a binary heap.
#pragma once

#include "core/base/array.h"

#include <stdint.h>

typedef struct {
    double fraction;
    uint64_t pair_key; // breaks ties, so that the order does not depend on the broad phase
    uint32_t index;
    uint32_t version;
} Appointment;

typedef ARRAY(Appointment) Agenda;

// False when memory runs out.
bool agenda_add(Agenda *agenda, Appointment appointment);

// The agenda must not be empty.
Appointment agenda_take(Agenda *agenda);
