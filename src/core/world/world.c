// Creates and configures a world, hands out its events, and ends contacts between steps.
#include "core/dynamics/body_store.h"
#include "core/world/world_internal.h"

World *world_create(double now, BodyRemovedCallback on_removed, void *context) {
    World *world = calloc(1, sizeof *world);
    if (world) {
        world->stepped = now;
        world->timescale = 1;
        world->next_expiry = INFINITY;
        world->on_removed = on_removed;
        world->on_removed_context = context;
        world->materials = materials_default();
        world->simulation = (Simulation){.bodies = &world->bodies,
                                         .contacts = &world->contacts,
                                         .changes = &world->changes,
                                         .filter = &world->rules,
                                         .materials = &world->materials,
                                         .morphs = &world->morphs,
                                         .broad = &world->broad,
                                         .space = &world->space};
        world->broad.filter = pair_filter(16);
        simulation_init(&world->simulation);
    }
    return world;
}

void world_destroy(World *world) {
    if (!world) {
        return;
    }
    simulation_free(&world->simulation);
    bodies_free(&world->bodies);
    rules_free(&world->rules);
    materials_free(&world->materials);
    morphs_free(&world->morphs);
    contacts_free(&world->contacts);
    ARRAY_FREE(&world->departures);
    broad_phase_free(&world->broad);
    queue_free(&world->queue);
    ARRAY_FREE(&world->unsure);
    ARRAY_FREE(&world->hits);
    ARRAY_FREE(&world->recorded_hits);
    ARRAY_FREE(&world->recorded_contacts);
    changes_free(&world->changes);
    free(world);
}

const WorldSettings *world_settings(const World *world) {
    return &world->settings;
}

// If paths were not tracked before, the tested poses are out of date, so sweeps start from the
// latest poses.
void world_retest_all(World *world, bool tracked_paths) {
    Bodies *bodies = &world->bodies;
    for (uint32_t slot = 0; slot < bodies->records.count; slot++) {
        if (!bodies_have(bodies, slot, BODY_PRESENT)) {
            continue;
        }
        bodies_mark_dirty(bodies, slot);
        if (!tracked_paths) {
            bodies_start_path(bodies, slot);
        }
    }
}

static bool check_all_copies(const World *world, const Torus *torus, Problem *problem) {
    for (uint32_t slot = 0; slot < world->bodies.records.count; slot++) {
        if (bodies_have(&world->bodies, slot, BODY_PRESENT) &&
            !torus_check(torus, bodies_placed(&world->bodies, slot), problem)) {
            BodyKey key = bodies_key(&world->bodies, slot);
            return FAIL(problem, "%s %d: %s", key.name, (int)key.id, problem->text);
        }
    }
    return true;
}

// A group that has its own gravity sleeps on.
static void wake_falling_bodies(World *world) {
    for (uint32_t slot = 0; slot < world->bodies.records.count; slot++) {
        if (bodies_have(&world->bodies, slot, BODY_DYNAMIC) &&
            isnan(materials_of(&world->materials, world->bodies.records.items[slot].group)
                      ->gravity.x)) {
            store_disturb(&world->simulation, slot);
        }
    }
}

bool world_configure(World *world, WorldSettings settings, Problem *problem) {
    WorldSettings before = world->settings;
    bool tracked_paths = world_tracks_paths(world);
    bool rewraps = !vector_equal(settings.torus.low, before.torus.low) ||
                   !vector_equal(settings.torus.size, before.torus.size);
    if (rewraps && !check_all_copies(world, &settings.torus, problem)) {
        return false;
    }
    world->settings = settings;
    world->space = space_from(&settings.torus, settings.release);
    bool changes_space = rewraps || settings.release != before.release;
    if (changes_space) {
        broad_phase_invalidate(&world->broad);
        world->simulation.reuse.is_valid = false;
    }
    world->revision += rewraps;
    if (!vector_equal(settings.gravity, before.gravity)) {
        wake_falling_bodies(world);
    }
    if (changes_space || tracked_paths != world_tracks_paths(world)) {
        world_retest_all(world, tracked_paths);
    }
    return true;
}

void world_force_end(World *world, Contact *contact, double now) {
    simulation_forget_contact(&world->simulation, contact);
    ARRAY_APPEND(&world->queue.forced,
                 contact_end_event(bodies_key(&world->bodies, contact->pair.a),
                                   bodies_key(&world->bodies, contact->pair.b),
                                   now - contact->began));
    contacts_close(&world->contacts, &world->bodies, contact);
    world->revision++;
}

static bool is_obsolete(const Event *event, const void *context) {
    const World *world = context;
    SlotPair pair = {bodies_find(&world->bodies, event->a), bodies_find(&world->bodies, event->b)};
    return pair.a == NO_INDEX || pair.b == NO_INDEX ||
           world_rule(world, pair).response == RESPONSE_IGNORE;
}

void world_send_forced(World *world, double now) {
    queue_force(&world->queue, is_obsolete, world, now);
}

static bool is_any(const Event *event, const void *context) {
    (void)event;
    (void)context;
    return true;
}

void world_flush(World *world, double now) {
    for (size_t index = world->contacts.list.count; index-- > 0;) {
        Contact *contact = &world->contacts.list.items[index];
        bodies_mark_dirty(&world->bodies, contact->pair.a);
        world_force_end(world, contact, now);
    }
    queue_force(&world->queue, is_any, NULL, now);
}

unsigned world_take_notices(World *world) {
    world->notices |= world->simulation.has_crushed ? NOTICE_CRUSHED : 0;
    unsigned fresh = world->notices & ~world->notices_taken;
    world->notices_taken |= fresh;
    return fresh;
}

bool world_take_event(World *world, double now, Event *event) {
    return queue_take(&world->queue, now, event);
}

double world_next_due(const World *world) {
    return lesser(queue_next_due(&world->queue), world->next_expiry);
}
