// Connects a step to the simulation, and removes the bodies that leave the world's bounds.
#include "core/base/sort.h"
#include "core/world/body_lifecycle.h"
#include "core/world/world_internal.h"

// A step of fewer seconds than this counts as taking no time.
#define SHORTEST_STEP 1e-9

void world_set_timescale(World *world, double timescale) {
    world->timescale = timescale;
}

static bool update_proxies(void *world, Problem *problem) {
    return world_update_proxies(world, problem);
}

bool world_start_piece(World *world, double start, double end, double now, Problem *problem) {
    bool has_pose_speeds = world->timescale > 0 && start == world->stepped;
    world->step = (StepContext){
        .bodies = &world->bodies,
        .dynamic_bodies = &world->dynamic_bodies,
        .contacts = &world->contacts,
        .changes = &world->changes,
        .filter = &world->rules,
        .materials = &world->materials,
        .morphs = &world->morphs,
        .simulation = &world->simulation,
        .broad = &world->broad,
        .space = &world->space,
        .update_proxies = update_proxies,
        .world = world,
        .rules = {world->settings.torus, world->settings.release, world_sweeps(world)},
        .gravity = world->settings.gravity,
        .start = start,
        .end = end,
        .now = now,
        .seconds = (end - start) * world->timescale / 1000,
        .timescale = world->timescale,
        .pose_speed_factor = has_pose_speeds ? 1 / world->timescale : 0};
    if (world->step.seconds < SHORTEST_STEP) {
        world->step.seconds = INSTANT;
    }
    return simulation_start(&world->step, problem);
}

bool world_simulate(World *world, Problem *problem) {
    Simulation *simulation = &world->simulation;
    world->contacts.search++;
    changes_clear(&world->changes);
    if (!world_find_candidates(world, problem) ||
        !simulation_run(simulation, (SlotPairs *[]){&world->hits, &world->unsure})) {
        return false;
    }
    if (!simulation_is_running(simulation) || !simulation->has_left_margins) {
        return true;
    }
    if (!world_find_candidates(world, problem)) {
        return false;
    }
    simulation_drop_solid_pairs(simulation, &world->hits);
    simulation_drop_solid_pairs(simulation, &world->unsure);
    return true;
}

bool world_reserve_dynamics(World *world, size_t most_open) {
    if (!simulation_is_running(&world->simulation)) {
        return true;
    }
    size_t most_departures = world->departures.count + world->dynamic_bodies.count;
    return (!world->simulation.first_pair ||
            contacts_reserve_memories(&world->contacts, most_open)) &&
           (!world->has_bounds || ARRAY_RESERVE(&world->departures, most_departures));
}

uint64_t world_dynamics_work(const World *world) {
    return (uint64_t)world->simulation.work;
}

void world_set_bounds(World *world, const Bounds *bounds) {
    world->has_bounds = bounds;
    world->bounds = bounds ? *bounds : bounds_empty();
}

static bool is_stray(const World *world, const DynamicBody *dynamic) {
    Vector position = bodies_pose(&world->bodies, dynamic->slot).position;
    return !vector_is_zero(bounds_offset(world->bounds, position)) &&
           bodies_have(&world->bodies, dynamic->slot, BODY_DYNAMIC) &&
           dynamic->hand.grasp_count == 0;
}

static bool key_precedes(const void *a, const void *b, const void *context) {
    (void)context;
    return key_compare(*(const BodyKey *)a, *(const BodyKey *)b) < 0;
}

void world_remove_strays(World *world, double now) {
    size_t first = world->departures.count;
    for (size_t index = world->dynamic_bodies.count; world->has_bounds && index-- > 0;) {
        const DynamicBody *dynamic = &world->dynamic_bodies.items[index];
        if (is_stray(world, dynamic)) {
            ARRAY_APPEND(&world->departures, bodies_key(&world->bodies, dynamic->slot));
            world_remove_slot(world, dynamic->slot, now);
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
