// One step of a world. It plans the trajectories, finds the contact changes and reserves memory.
// Only then does it apply anything, so a step that fails changes nothing.
#include "core/world/world_internal.h"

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
            queue_reserve(&world->queue, changes->list.count + stays + 1, left_open)) ||
           FAIL_MEMORY(problem);
}

static Event apply_change(World *world, const PendingChange *change, double now) {
    KeyPair keys = keys_of(world, change->pair);
    double moment = contact_moment(world->stepped, now, change->fraction);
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

static void apply_changes(World *world, double now) {
    changes_sort(&world->changes, &world->bodies);
    for (size_t place = 0; place < world->changes.list.count; place++) {
        const PendingChange *change = &world->changes.list.items[place];
        Event event = apply_change(world, change, now);
        double share = world->settings.exact ? greater(change->fraction, 0) : 0;
        queue_schedule(&world->queue, &event, now + share * (now - world->stepped));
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

bool world_step(World *world, double now, Problem *problem) {
    if (!world_start_dynamics(world, now, problem) || !world_find_changes(world, problem) ||
        !make_room(world, problem)) {
        world->trajectories.segments.count = 0;
        world->impacts.pairs.count = 0;
        return false;
    }
    world->revision += trajectories_finish(&world->step);
    world->revision += world->changes.list.count > 0;
    apply_changes(world, now);
    impact_loop_finish(&world->step);
    if (world->settings.stay) {
        send_stays(world, now);
    }
    queue_schedule(&world->queue, &(Event){.kind = EVENT_STEP}, now);
    bodies_mark_tested(&world->bodies, world_tracks_paths(world));
    world->stepped = now;
    return true;
}
