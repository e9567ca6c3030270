// Removes bodies, for messages and timeouts alike.
#pragma once

#include "core/world/world_internal.h"

// Removes a body, and gathers its waiting events and the ends of its contacts.
void world_remove_slot(World *world, uint32_t slot, double now);

// Sends what has been gathered.
static inline void world_send_removals(World *world, double now) {
    queue_force(&world->queue, NULL, NULL, now);
}
