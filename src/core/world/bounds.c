// Removes the bodies that leave the world's bounds.
#include "core/base/sort.h"
#include "core/world/world_internal.h"

static bool is_stray(const World *world, uint32_t slot) {
    return !vector_is_zero(
               bounds_offset(world->bounds, bodies_pose(&world->bodies, slot).position)) &&
           !rigid_at(&world->simulation, slot)->hand;
}

void world_set_bounds(World *world, const Bounds *bounds) {
    world->has_bounds = bounds;
    world->bounds = bounds ? *bounds : bounds_empty();
    // Only the bodies that are awake are checked in a step.
    for (uint32_t slot = 0; bounds && slot < world->bodies.records.count; slot++) {
        if (bodies_have(&world->bodies, slot, BODY_DYNAMIC) && is_stray(world, slot)) {
            bodies_mark_dirty(&world->bodies, slot);
        }
    }
}

static bool key_precedes(const void *a, const void *b, const void *context) {
    (void)context;
    return key_compare(*(const BodyKey *)a, *(const BodyKey *)b) < 0;
}

void world_remove_strays(World *world, double now) {
    size_t first = world->departures.count;
    const Simulation *simulation = &world->simulation;
    for (size_t place = simulation->awake.count; world->has_bounds && place-- > 0;) {
        uint32_t slot = simulation->awake.items[place].slot;
        if (is_stray(world, slot)) {
            ARRAY_APPEND(&world->departures, bodies_key(&world->bodies, slot));
            world_remove_slot(world, slot, now);
        }
    }
    if (world->departures.count > first) {
        sort_items(world->departures.items + first, world->departures.count - first,
                   sizeof(BodyKey), key_precedes, NULL);
        world_send_removals(world, now);
    }
}

bool world_take_departure(World *world, BodyKey *key) {
    if (world->departures_taken == world->departures.count) {
        world->departures.count = 0;
        world->departures_taken = 0;
        return false;
    }
    *key = world->departures.items[world->departures_taken++];
    return true;
}
