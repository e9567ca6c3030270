// The collision detection of a step. It takes candidate pairs from the broad phase and tests them
// in the narrow phase. Begins and ends are recorded here and applied in step.c.
#include "core/world/world_internal.h"

enum { PARTS_OF_A_LAP = 4, MOST_PARTS = 1024, LOOKUP_BATCH = 128 };

// Fills `hits` and `unsure` with the pairs that may touch during this step.
static bool find_candidates(World *world, Problem *problem) {
    if (!broad_phase_update(&world->broad, &world->bodies, &world->rules, &world->space, problem) ||
        !broad_phase_close_pairs(&world->broad, &world->bodies, &world->space, &world->unsure,
                                 problem)) {
        return false;
    }
    return world->broad.filter->boxes(world->bodies.proxies.items, &world->space, &world->unsure,
                                      &world->hits) ||
           FAIL_MEMORY(problem);
}

static bool test_discrete(World *world, SlotPair pair, bool was_open, bool is_sure,
                          Problem *problem) {
    const ContactRules *rules = &world->simulation.step.rules;
    bool touches = is_sure || pair_within(trajectory_end(&world->simulation, pair.a),
                                          trajectory_end(&world->simulation, pair.b), &rules->torus,
                                          contact_threshold(rules, was_open));
    // Ordering a pair compares names, so it is done only for the few pairs that change.
    if (touches == was_open) {
        return true;
    }
    pair = bodies_order(&world->bodies, pair);
    return changes_record(&world->changes, pair, &was_open, touches, 1, NULL, problem);
}

// A part of the step in which each body stays on one trajectory segment.
typedef struct {
    SlotPair pair;
    TrajectorySegment a;
    TrajectorySegment b;
    double from;
    double until;
    bool is_open;
    // No change may be earlier than this, or the pair's changes would be sorted out of order.
    double earliest;
} SweepInterval;

static double next_fraction(SweepInterval *interval, double fraction) {
    interval->earliest =
        greater(step_fraction(interval->from, interval->until, fraction), interval->earliest);
    return interval->earliest;
}

static BodySnapshot snapshot_at(const World *world, const TrajectorySegment *segment,
                                double fraction) {
    return body_snapshot(trajectory_placed(segment, fraction),
                         trajectory_velocity(segment, fraction, world->simulation.step.seconds));
}

static bool add_swept_begin(World *world, SweepInterval *interval, const TimeOfImpact *impact,
                            Problem *problem) {
    double fraction = next_fraction(interval, impact->fraction);
    double moment = greater(fraction, interval->from);
    ContactSnapshot first = {snapshot_at(world, &interval->a, moment),
                             snapshot_at(world, &interval->b, moment), impact->contact, 0};
    world_add_surface_speeds(world, interval->pair, world->simulation.step.now, &first);
    return changes_record(&world->changes, interval->pair, &interval->is_open, true, fraction,
                          &first, problem);
}

static bool sweep_interval(World *world, SweepInterval *interval, Problem *problem) {
    const ContactRules *rules = &world->simulation.step.rules;
    Path a = trajectory_path(&interval->a, interval->from, interval->until);
    Path b = trajectory_path(&interval->b, interval->from, interval->until);
    ContactChange change = contact_follow(rules, &a, &b, interval->is_open);
    world->notices |= change.approximate ? NOTICE_APPROXIMATE : 0;
    if ((change.begins && !add_swept_begin(world, interval, &change.first, problem)) ||
        (change.ends &&
         !changes_record(&world->changes, interval->pair, &interval->is_open, false,
                         next_fraction(interval, change.end_fraction), NULL, problem))) {
        return false;
    }

    interval->earliest = nextafter(greater(interval->until, interval->earliest), INFINITY);
    return true;
}

// A message moves a body by half a lap at most, so only the world's own moves count.
static Path simulated_path(const World *world, uint32_t slot, const TrajectorySegment *segment,
                           double from) {
    return simulation_moves(&world->simulation, slot) ? trajectory_path(segment, from, 1)
                                                      : (Path){0};
}

// A sweep finds one contact at most, so a body that laps a torus is swept in parts of a lap.
static double longest_interval(const World *world, const SweepInterval *interval) {
    const Torus *torus = &world->settings.torus;
    if (!torus_wraps(torus)) {
        return 1;
    }
    Path a = simulated_path(world, interval->pair.a, &interval->a, interval->from);
    Path b = simulated_path(world, interval->pair.b, &interval->b, interval->from);
    Vector route = vector_add(vector_absolute(vector_subtract(a.displacement, b.displacement)),
                              vector_absolute(vector_subtract(a.quadratic, b.quadratic)));
    double laps = greater(torus->size.x > 0 ? route.x / torus->size.x : 0,
                          torus->size.y > 0 ? route.y / torus->size.y : 0);
    return laps * PARTS_OF_A_LAP > 1
               ? greater((1 - interval->from) / (laps * PARTS_OF_A_LAP), 1.0 / MOST_PARTS)
               : 1;
}

static bool test_swept(World *world, SlotPair pair, bool was_open, Problem *problem) {
    SweepInterval interval = {
        .pair = bodies_order(&world->bodies, pair), .is_open = was_open, .earliest = SUDDEN};
    do {
        interval.a = trajectory_segment(&world->simulation, interval.pair.a, interval.until);
        interval.b = trajectory_segment(&world->simulation, interval.pair.b, interval.until);
        interval.from = greater(interval.until, greater(interval.a.from, interval.b.from));
        interval.until = greater(interval.from, lesser(interval.a.until, interval.b.until));
        interval.until = lesser(interval.until, interval.from + longest_interval(world, &interval));
        if (!sweep_interval(world, &interval, problem)) {
            return false;
        }
    } while (interval.until < 1);
    return true;
}

static bool test_pair(World *world, SlotPair pair, bool was_open, bool is_sure, Problem *problem) {
    PairResponse response = world_rule(world, pair).response;
    if (response == RESPONSE_IGNORE) {
        return true;
    }
    if (response == RESPONSE_BOUNCE || world_sweeps(world)) {
        return test_swept(world, pair, was_open, problem);
    }
    return test_discrete(world, pair, was_open, is_sure, problem);
}

// Finds the places of some pairs' contacts, or NO_INDEX. Each pass starts many loads that miss the
// cache, without waiting for any of them.
static void find_contacts(const World *world, const SlotPair *pairs, size_t count,
                          uint32_t *found) {
    const HashTable table = world->contacts.by_pair;
    uint64_t keys[LOOKUP_BATCH];
    for (size_t place = 0; place < count; place++) {
        keys[place] = pair_key(pairs[place]);
        hash_table_prefetch(&table, keys[place]);
    }
    for (size_t place = 0; place < count; place++) {
        found[place] = hash_table_find(&table, keys[place]);
        if (found[place] == NO_INDEX) {
            __builtin_prefetch(&world->bodies.records.items[pairs[place].a]);
            __builtin_prefetch(&world->bodies.records.items[pairs[place].b]);
        }
    }
}

static bool test_pairs(World *world, const SlotPairs *pairs, bool are_sure, Problem *problem) {
    bool *examined = world->contacts.examined.items;
    for (size_t start = 0; start < pairs->count; start += LOOKUP_BATCH) {
        const SlotPair *batch = &pairs->items[start];
        size_t count = pairs->count - start < LOOKUP_BATCH ? pairs->count - start : LOOKUP_BATCH;
        uint32_t found[LOOKUP_BATCH];
        find_contacts(world, batch, count, found);
        for (size_t place = 0; place < count; place++) {
            bool is_open = found[place] != NO_INDEX;
            if (is_open) {
                assert(!world->contacts.list.items[found[place]].is_awake);
                examined[found[place]] = true;
            }
            if (!(is_open && are_sure) &&
                !test_pair(world, batch[place], is_open, are_sure, problem)) {
                return false;
            }
        }
    }
    return true;
}

// Ends each contact that has a dirty body but was not among the candidates.
static bool end_unexamined_contacts(World *world, Problem *problem) {
    const uint8_t *flags = world->bodies.flags.items;
    const bool *examined = world->contacts.examined.items;
    const Contact *contacts = world->contacts.list.items;
    double fraction = world_sweeps(world) ? SUDDEN : 1;
    for (size_t place = 0, count = world->contacts.list.count; place < count; place++) {
        if (examined[place] || contacts[place].is_awake) {
            continue;
        }
        SlotPair pair = contacts[place].pair;
        if (((flags[pair.a] | flags[pair.b]) & BODY_DIRTY) &&
            !changes_record(&world->changes, pair, &(bool){true}, false, fraction, NULL, problem)) {
            return false;
        }
    }
    return true;
}

// The simulation finds its own candidates, and leaves those that are not solid.
bool world_find_changes(World *world, const StepContext *step, Problem *problem) {
    Simulation *simulation = &world->simulation;
    changes_clear(&world->changes);
    contacts_start_search(&world->contacts);
    world_update_proxies(world, simulation_will_search(simulation, step));
    if (!simulation_run(simulation, step, problem)) {
        return false;
    }
    if (simulation->is_running) {
        return test_pairs(world, &simulation->others, false, problem) &&
               end_unexamined_contacts(world, problem);
    }
    world->hits.count = 0;
    return world->bodies.dirty.count == 0 ||
           (find_candidates(world, problem) && test_pairs(world, &world->hits, true, problem) &&
            test_pairs(world, &world->unsure, false, problem) &&
            end_unexamined_contacts(world, problem));
}
