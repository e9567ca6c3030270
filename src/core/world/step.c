// One step of a world. It plans the trajectories, finds the contact changes and reserves memory.
// Only then does it apply anything, so a step that fails changes nothing.
#include "core/world/world_internal.h"

// With solid bodies in motion, a step of more seconds than the first is played in pieces of the
// second length. The pieces stop once they have done about 20 ms of work.
#define LONG_STEP 0.125
#define PIECE 0.05

// A soft hit does not replace a harder one that a view is still showing, for this many
// milliseconds.
#define FLASH 300.0

enum { LONG_STEP_WORK = 8000000, PIECE_WORK = 200, CHANGE_WORK = 100 };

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

static ContactSnapshot latest_snapshot(World *world, SlotPair pair, double now) {
    Placed a = bodies_placed(&world->bodies, pair.a);
    Placed b = bodies_placed(&world->bodies, pair.b);
    ContactSnapshot snapshot = {body_snapshot(a, world_slot_velocity(world, pair.a, now)),
                                body_snapshot(b, world_slot_velocity(world, pair.b, now)),
                                pair_measure(a, b, &world->settings.torus), 0};
    world_add_surface_speeds(world, pair, now, &snapshot);
    world->notices |= snapshot.touch.approximate ? NOTICE_APPROXIMATE : 0;
    return snapshot;
}

Event world_describe(World *world, EventKind kind, SlotPair pair, EventFields fields, double now) {
    const Torus *torus = &world->settings.torus;
    if (fields == FIELDS_KEYS) {
        return contact_report(kind, keys_of(world, pair), NULL, torus, fields);
    }
    ContactSnapshot snapshot = latest_snapshot(world, pair, now);
    const Contact *contact = kind == EVENT_STAY && fields == FIELDS_DETAIL
                                 ? contacts_find(&world->contacts, pair)
                                 : NULL;
    snapshot.impulse = contact ? simulation_force(&world->simulation, contact) : 0;
    return contact_report(kind, keys_of(world, pair), &snapshot, torus, fields);
}

static bool make_room(World *world, Problem *problem) {
    ContactChanges *changes = &world->changes;
    size_t most_open = world->contacts.list.count + changes->begin_count;
    size_t left_open =
        most_open - (changes->list.count - changes->begin_count - changes->renewal_count);
    size_t stays = world->settings.stay ? left_open : 0;
    if (!changes_check(left_open, problem)) {
        return false;
    }
    const Simulation *simulation = &world->simulation;
    bool has_solid = simulation->is_running && simulation->table->pairs.count > 0;
    size_t most_departures =
        world->has_bounds ? world->departures.count + simulation->awake.count : 0;
    return (contacts_reserve(&world->contacts, most_open) &&
            changes_reserve(changes, stays, &world->bodies) &&
            contacts_reserve_memories(&world->contacts, has_solid ? most_open : 0) &&
            ARRAY_RESERVE(&world->departures, most_departures) && world_reserve_record(world) &&
            queue_reserve(&world->queue, changes->list.count + changes->renewal_count + stays + 1,
                          left_open)) ||
           FAIL_MEMORY(problem);
}

static void flash(World *world, uint32_t slot, double time, double speed) {
    RigidBody *body = rigid_at(&world->simulation, slot);
    if (time >= body->hit_time + FLASH ||
        speed >= body->hit_speed * (1 - (time - body->hit_time) / FLASH)) {
        body->hit_time = time;
        body->hit_speed = (float)speed;
    }
}

static void add_details(const World *world, const PendingChange *change, const SolidHit *hit,
                        Event *event) {
    const Body *records = world->bodies.records.items;
    int first = hit->pair.a != change->pair.a;
    event->fields = FIELDS_DETAIL;
    event->slide = hit->slide;
    event->impulse = hit->impulse;
    event->along_a =
        contact_along(records[change->pair.a].geometry, rotation_from_degrees(hit->angles[first]),
                      hit->arms[first], event->normal);
    event->along_b =
        contact_along(records[change->pair.b].geometry, rotation_from_degrees(hit->angles[!first]),
                      hit->arms[!first], vector_negate(event->normal));
}

// The simulation has measured the hit already.
static void write_solid_begin(World *world, const PendingChange *change, Event *event) {
    const SolidHit *hit = &world->simulation.hits.items[change->first_touch];
    const Torus *torus = &world->settings.torus;
    KeyPair keys = keys_of(world, change->pair);
    event_start(event, EVENT_BEGIN, FIELDS_CONTACT, keys);
    event->renews = change->renews;
    event->point = torus_wraps(torus) ? torus_wrap(torus, hit->point) : hit->point;
    event->normal = vector_scale(hit->normal, hit->pair.a == change->pair.a ? 1 : -1);
    event->gap = hit->gap;
    event->speed = hit->speed;
    if (wanted_fields(world, EVENT_BEGIN, keys) == FIELDS_DETAIL) {
        add_details(world, change, hit, event);
    }
    flash(world, hit->pair.a, world->simulation.step.now, hit->speed);
    flash(world, hit->pair.b, world->simulation.step.now, hit->speed);
}

static Event measured_begin(World *world, const PendingChange *change, double moment, double now) {
    KeyPair keys = keys_of(world, change->pair);
    EventFields fields = wanted_fields(world, EVENT_BEGIN, keys);
    bool is_swept = change->first_touch != NO_INDEX;
    if (!is_swept && !world->observers) {
        return world_describe(world, EVENT_BEGIN, change->pair, fields, now);
    }
    ContactSnapshot first = is_swept ? world->changes.first_touches.items[change->first_touch]
                                     : latest_snapshot(world, change->pair, now);
    if (world->observers) {
        world_record_begin(world, change->pair, &first, moment, is_swept);
    }
    return contact_report(EVENT_BEGIN, keys, &first, &world->settings.torus, fields);
}

static Event *schedule_end(World *world, SlotPair pair, double duration, double due) {
    Event *end = queue_schedule(&world->queue, due);
    event_start(end, EVENT_END, FIELDS_KEYS, keys_of(world, pair));
    end->duration = greater(duration, 0);
    return end;
}

static void apply_end(World *world, const PendingChange *change, double moment, double due) {
    Contact *contact = change->is_brief ? NULL : contacts_find(&world->contacts, change->pair);
    schedule_end(world, change->pair, contact ? moment - contact->began : 0, due);
    if (contact) {
        contacts_close(&world->contacts, &world->bodies, contact);
    }
}

// A contact that is renewed stays in the set.
static void apply_begin(World *world, const PendingChange *change, double moment, double due) {
    Contact *contact = change->renews ? contacts_find(&world->contacts, change->pair) : NULL;
    if (contact) {
        Event *end = schedule_end(world, change->pair, moment - contact->began, due);
        end->renews = true;
        end->speed = world->simulation.hits.items[change->first_touch].speed;
    }
    if (!change->is_brief) {
        contact = contact ? contact : contacts_open(&world->contacts, &world->bodies, change->pair);
        contact->began = moment;
        contact->is_solid = contact->is_awake = change->is_solid;
    } else if (contact) {
        contacts_close(&world->contacts, &world->bodies, contact);
    }
    Event *begin = queue_schedule(&world->queue, due);
    if (change->is_solid) {
        write_solid_begin(world, change, begin);
    } else {
        *begin = measured_begin(world, change, moment, world->simulation.step.now);
    }
}

// An exact event waits for as long as its moment was after the previous step.
static double delay_of(const World *world, const PendingChange *change) {
    const StepContext *step = &world->simulation.step;
    if (!world->settings.exact) {
        return 0;
    }
    double end = change->kind == EVENT_STAY ? step->now : step->end;
    return step->start - world->stepped + greater(change->fraction, 0) * (end - step->start);
}

// In a large world, nearly all that a change reads is out of the cache.
__attribute__((always_inline)) static inline void prefetch_changes(const World *world) {
    for (size_t place = 0; place < world->changes.list.count; place++) {
        const PendingChange *change = &world->changes.list.items[place];
        __builtin_prefetch(&world->bodies.records.items[change->pair.a]);
        __builtin_prefetch(&world->bodies.records.items[change->pair.b]);
        hash_table_prefetch(&world->contacts.by_pair, pair_key(change->pair));
        if (change->is_solid) {
            __builtin_prefetch(&rigid_at(&world->simulation, change->pair.a)->hit_time);
            __builtin_prefetch(&rigid_at(&world->simulation, change->pair.b)->hit_time);
        }
    }
}

static void apply_changes(World *world, double now) {
    const StepContext *step = &world->simulation.step;
    prefetch_changes(world);
    const ChangeKey *sorted = changes_sort(&world->changes, &world->bodies);
    for (size_t place = 0; place < world->changes.list.count; place++) {
        const PendingChange *change = sorted[place].change;
        double moment = contact_moment(step->start, step->end, change->fraction);
        double due = now + delay_of(world, change);
        if (change->kind == EVENT_BEGIN) {
            apply_begin(world, change, moment, due);
        } else if (change->kind == EVENT_END) {
            apply_end(world, change, moment, due);
        } else {
            EventFields fields = wanted_fields(world, EVENT_STAY, keys_of(world, change->pair));
            *queue_schedule(&world->queue, due) =
                world_describe(world, EVENT_STAY, change->pair, fields, now);
        }
    }
}

static void send_stays(World *world, double now) {
    changes_clear(&world->changes);
    for (size_t index = 0; index < world->contacts.list.count; index++) {
        SlotPair pair = world->contacts.list.items[index].pair;
        ARRAY_APPEND(&world->changes.list,
                     (PendingChange){.fraction = 1, .pair = pair, .kind = EVENT_STAY});
    }
    apply_changes(world, now);
}

static StepContext context_of(const World *world, double start, double end, double now) {
    double seconds = (end - start) * world->timescale / 1000;
    bool has_pose_speeds = world->timescale > 0 && start == world->stepped;
    return (StepContext){
        .rules = {world->settings.torus, world->settings.release, world_sweeps(world)},
        .gravity = world->settings.gravity,
        .start = start,
        .end = end,
        .now = now,
        .seconds = seconds < SHORTEST_STEP ? 0 : seconds,
        .timescale = world->timescale,
        .pose_speed_factor = has_pose_speeds ? 1 / world->timescale : 0,
        .lists_all_hits = world->observers};
}

// Stays come before the bodies count as tested, which may take away the speed of their last move.
static bool play_piece(World *world, double start, double end, double now, bool with_stays,
                       Problem *problem) {
    Simulation *simulation = &world->simulation;
    StepContext step = context_of(world, start, end, now);
    if (!world_find_changes(world, &step, problem) || !make_room(world, problem)) {
        simulation_abandon(simulation);
        return false;
    }
    world->revision += simulation_commit(simulation);
    world->revision += world->changes.list.count > 0;
    apply_changes(world, now);
    world_send_record(world);
    simulation_stop(simulation);
    morphs_mark_swept(&world->morphs, &world->bodies);
    if (with_stays) {
        send_stays(world, now);
    }
    bodies_mark_tested(&world->bodies, world_tracks_paths(world));
    world_remove_strays(world, now);
    return true;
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
        work += world->simulation.step_cost + PIECE_WORK + (int64_t)world->contacts.list.count +
                CHANGE_WORK * (int64_t)(world->changes.list.count + world->simulation.others.count);
        start = end;
    } while (start < now && simulation_is_busy(&world->simulation));
    return true;
}

bool world_step(World *world, double now, Problem *problem) {
    bool is_long = (now - world->stepped) * world->timescale > 1000 * LONG_STEP &&
                   simulation_has_interactions(&world->simulation) &&
                   simulation_is_busy(&world->simulation);
    if (!(is_long ? play_long_step(world, now, problem)
                  : play_piece(world, world->stepped, now, now, world->settings.stay, problem))) {
        return false;
    }
    if (is_long && world->settings.stay) {
        send_stays(world, now);
    }
    *queue_schedule(&world->queue, now) = (Event){.kind = EVENT_STEP};
    world->stepped = now;
    return true;
}
