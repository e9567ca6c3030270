// One step of a world. It plans the trajectories, finds the contact changes and reserves memory.
// Only then does it apply anything, so a step that fails changes nothing.
#include "core/world/world_internal.h"

// With solid bodies in motion, a step of more seconds than the first is played in pieces of the
// second length. The pieces stop once they have done about 50 ms of work.
#define LONG_STEP 0.125
#define PIECE 0.05

enum { LONG_STEP_WORK = 4000000, PIECE_WORK = 200, CHANGE_WORK = 100 };

static KeyPair keys_of(const World *world, SlotPair pair) {
    return (KeyPair){bodies_key(&world->bodies, pair.a), bodies_key(&world->bodies, pair.b)};
}

static EventFields wanted_fields(const World *world, EventKind kind, KeyPair keys) {
    return world->wanted_fields ? world->wanted_fields(world->wanted_fields_context, kind, keys)
                                : FIELDS_CONTACT;
}

void world_ask_fields(World *world, WantedFieldsCallback callback, void *context) {
    world->wanted_fields = callback;
    world->wanted_fields_context = context;
}

static double force_of(const World *world, SlotPair pair) {
    const Contact *contact = contacts_find(&world->contacts, pair);
    const ContactMemory *memory = contact ? contacts_memory(&world->contacts, contact) : NULL;
    bool is_solid = world_rule(world, pair).response == RESPONSE_BOUNCE &&
                    (bodies_have(&world->bodies, pair.a, BODY_DYNAMIC) ||
                     bodies_have(&world->bodies, pair.b, BODY_DYNAMIC));
    return memory && is_solid ? memory->force : 0;
}

Event world_describe(World *world, EventKind kind, SlotPair pair, EventFields fields, double now) {
    const Torus *torus = &world->settings.torus;
    if (fields == FIELDS_KEYS) {
        return contact_report(kind, keys_of(world, pair), NULL, torus, fields);
    }
    Placed a = bodies_placed(&world->bodies, pair.a);
    Placed b = bodies_placed(&world->bodies, pair.b);
    ContactSnapshot snapshot = {body_snapshot(a, world_slot_velocity(world, pair.a, now)),
                                body_snapshot(b, world_slot_velocity(world, pair.b, now)),
                                pair_measure(a, b, torus), 0};
    world_add_surface_speeds(world, pair, now, &snapshot);
    if (kind == EVENT_STAY && fields == FIELDS_DETAIL) {
        snapshot.impulse = force_of(world, pair);
    }
    world->notices |= snapshot.touch.approximate ? NOTICE_APPROXIMATE : 0;
    return contact_report(kind, keys_of(world, pair), &snapshot, torus, fields);
}

static bool make_room(World *world, Problem *problem) {
    ContactChanges *changes = &world->changes;
    size_t most_open = world->contacts.list.count + changes->begin_count;
    size_t left_open = most_open - (changes->list.count - changes->begin_count);
    size_t stays = world->settings.stay ? left_open : 0;
    if (!changes_check(left_open, problem)) {
        return false;
    }
    return (contacts_reserve(&world->contacts, most_open) && ARRAY_RESERVE(&changes->list, stays) &&
            world_reserve_dynamics(world, most_open) &&
            queue_reserve(&world->queue, changes->list.count + stays + 1, left_open)) ||
           FAIL_MEMORY(problem);
}

static Event apply_change(World *world, const PendingChange *change, double now) {
    KeyPair keys = keys_of(world, change->pair);
    double moment = contact_moment(world->step.start, world->step.end, change->fraction);
    if (change->kind == EVENT_END) {
        Contact *contact = contacts_find(&world->contacts, change->pair);
        Event end = contact_end_event(keys.a, keys.b, moment - contact->began);
        contacts_close(&world->contacts, &world->bodies, contact);
        return end;
    }
    if (change->kind == EVENT_BEGIN) {
        contacts_open(&world->contacts, &world->bodies, change->pair, moment);
    }
    EventFields fields = wanted_fields(world, change->kind, keys);
    if (change->first_touch == NO_INDEX) {
        return world_describe(world, change->kind, change->pair, fields, now);
    }
    const ContactSnapshot *first = &world->changes.first_touches.items[change->first_touch];
    return contact_report(EVENT_BEGIN, keys, first, &world->settings.torus, fields);
}

// An exact event waits for as long as its moment was after the previous step.
static double delay_of(const World *world, const PendingChange *change) {
    const StepContext *step = &world->step;
    if (!world->settings.exact) {
        return 0;
    }
    double end = change->kind == EVENT_STAY ? step->now : step->end;
    return step->start - world->stepped + greater(change->fraction, 0) * (end - step->start);
}

static void apply_changes(World *world, double now) {
    changes_sort(&world->changes, &world->bodies);
    for (size_t place = 0; place < world->changes.list.count; place++) {
        const PendingChange *change = &world->changes.list.items[place];
        Event event = apply_change(world, change, now);
        queue_schedule(&world->queue, &event, now + delay_of(world, change));
    }
}

static void send_stays(World *world, double now) {
    changes_clear(&world->changes);
    for (size_t index = 0; index < world->contacts.list.count; index++) {
        SlotPair pair = world->contacts.list.items[index].pair;
        ARRAY_APPEND(&world->changes.list, (PendingChange){1, pair, EVENT_STAY, NO_INDEX});
    }
    apply_changes(world, now);
}

// Stays come before the bodies count as tested, which may take away the speed of their last move.
static bool play_piece(World *world, double start, double end, double now, bool with_stays,
                       Problem *problem) {
    Simulation *simulation = &world->simulation;
    if (!world_start_piece(world, start, end, now, problem) ||
        !world_find_changes(world, problem) || !make_room(world, problem)) {
        simulation_abandon(simulation);
        return false;
    }
    world->revision += simulation_commit(simulation);
    world->revision += world->changes.list.count > 0;
    apply_changes(world, now);
    simulation_commit_contacts(simulation);
    simulation_stop(simulation);
    morphs_mark_swept(&world->morphs, &world->bodies);
    if (with_stays) {
        send_stays(world, now);
    }
    bodies_mark_tested(&world->bodies, world_tracks_paths(world));
    world_remove_strays(world, now);
    return true;
}

static bool has_awake_bodies(const World *world) {
    for (size_t index = 0; index < world->dynamic_bodies.count; index++) {
        const DynamicBody *dynamic = &world->dynamic_bodies.items[index];
        if (!dynamic->is_asleep || bodies_have(&world->bodies, dynamic->slot, BODY_DIRTY)) {
            return true;
        }
    }
    return false;
}

// Bodies that messages have moved make their whole move in the first piece. Once that has
// succeeded, so has the step: a later piece that fails is dropped, like one past the budget.
static bool play_long_step(World *world, double now, Problem *problem) {
    double length = 1000 * PIECE / world->timescale;
    double start = world->stepped;
    int64_t work = 0;
    do {
        double end = now - start < 1.5 * length ? now : start + length;
        if (work > LONG_STEP_WORK || !play_piece(world, start, end, now, false, problem)) {
            world->notices |= work > 0 ? NOTICE_DROPPED_TIME : 0;
            return work > 0;
        }
        work += world->simulation.work + PIECE_WORK + (int64_t)world->contacts.list.count +
                CHANGE_WORK * (int64_t)(world->changes.list.count + world->unsure.count);
        start = end;
    } while (start < now && has_awake_bodies(world));
    return true;
}

bool world_step(World *world, double now, Problem *problem) {
    bool is_long = (now - world->stepped) * world->timescale > 1000 * LONG_STEP &&
                   world->rules.bounce_count > 0 && has_awake_bodies(world);
    if (!(is_long ? play_long_step(world, now, problem)
                  : play_piece(world, world->stepped, now, now, world->settings.stay, problem))) {
        return false;
    }
    if (is_long && world->settings.stay) {
        send_stays(world, now);
    }
    queue_schedule(&world->queue, &(Event){.kind = EVENT_STEP}, now);
    world->stepped = now;
    return true;
}
