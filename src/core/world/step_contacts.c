// The first half of a step: finding what begins and ends, without changing any of it.
#include "core/broad_phase/pair_filter.h"
#include "core/world/world_internal.h"

// Each attempt at least doubles the roam of the bodies that strayed in the one before.
enum { MOST_ATTEMPTS = 6 };

static bool find_candidates(World *world, Problem *problem) {
    world->hits.count = 0;
    if (!world_update_proxies(world, problem) ||
        !broad_phase_close_pairs(&world->broad, &world->bodies, &world->space, &world->unsure,
                                 problem)) {
        return false;
    }
    return world->skips_box_sieve ||
           pair_filter_boxes(world->bodies.proxies.items, &world->space, &world->unsure,
                             &world->hits) ||
           FAIL_MEMORY(problem);
}

// Takes the solid pairs that have a driven body out of a list, for the bouncing to deal with.
static bool hand_over_solids(World *world, SlotPairs *pairs, Problem *problem) {
    size_t kept = 0;
    for (size_t place = 0; place < pairs->count; place++) {
        SlotPair pair = pairs->items[place];
        Rule rule = world_rule(world, pair);
        bool has_driven = bodies_have(&world->bodies, pair.a, BODY_DYNAMIC) ||
                          bodies_have(&world->bodies, pair.b, BODY_DYNAMIC);
        if (rule.response != RESPONSE_BOUNCE || !has_driven) {
            pairs->items[kept++] = pair;
        } else if (!impact_loop_add(world, pair, rule.restitution, problem)) {
            return false;
        }
    }
    pairs->count = kept;
    return true;
}

static bool attempt(World *world, Problem *problem) {
    world->search++;
    changes_clear(&world->changes);
    if (!find_candidates(world, problem) || !impact_loop_start(world, problem)) {
        return false;
    }
    if (world->rules.bounce_count == 0) {
        return true;
    }
    return hand_over_solids(world, &world->hits, problem) &&
           hand_over_solids(world, &world->unsure, problem) && impact_loop_play(world, problem);
}

static Placed placed_at_end(const World *world, uint32_t slot) {
    if (bodies_have(&world->bodies, slot, BODY_DYNAMIC)) {
        TrajectorySegment leg = trajectory_last_leg(world, slot);
        return leg_placed(&leg, 1);
    }
    return bodies_placed(&world->bodies, slot);
}

static bool test_standing(World *world, SlotPair pair, bool was_open, bool is_sure,
                          Problem *problem) {
    ContactRules rules = world_contact_rules(world);
    bool touches =
        is_sure || pair_within(placed_at_end(world, pair.a), placed_at_end(world, pair.b),
                               &rules.torus, contact_threshold(&rules, was_open));
    if (touches == was_open) {
        return true;
    }
    pair = bodies_order(&world->bodies, pair);
    return touches ? changes_add_begin(&world->changes, pair, 1, NULL, problem)
                   : changes_add_end(&world->changes, pair, 1, problem);
}

// A stretch of the step in which neither body changes legs.
typedef struct {
    SlotPair pair;
    TrajectorySegment a;
    TrajectorySegment b;
    double from;
    double until;
    bool is_open;
    // No finding may lie before this, or the pair's findings would not sort as they happened.
    double earliest;
} Stretch;

static double next_fraction(Stretch *stretch, double fraction) {
    stretch->earliest =
        greater(stretch_fraction(stretch->from, stretch->until, fraction), stretch->earliest);
    return stretch->earliest;
}

static bool add_swept_begin(World *world, Stretch *stretch, const TimeOfImpact *impact,
                            Problem *problem) {
    double fraction = next_fraction(stretch, impact->fraction);
    Velocity a =
        leg_velocity(&stretch->a, greater(fraction, stretch->from), world->trajectories.seconds);
    Velocity b =
        leg_velocity(&stretch->b, greater(fraction, stretch->from), world->trajectories.seconds);
    FirstTouch first = {impact->contact, contact_closing_speed(&impact->contact, a, b)};
    return changes_add_begin(&world->changes, stretch->pair, fraction, &first, problem);
}

static bool follow_stretch(World *world, Stretch *stretch, Problem *problem) {
    ContactRules rules = world_contact_rules(world);
    Path a = leg_between(&stretch->a, stretch->from, stretch->until);
    Path b = leg_between(&stretch->b, stretch->from, stretch->until);
    ContactChange change = contact_follow(&rules, &a, &b, stretch->is_open);
    world->notices |= change.approximate ? NOTICE_APPROXIMATE : 0;
    if ((change.begins && !add_swept_begin(world, stretch, &change.first, problem)) ||
        (change.ends && !changes_add_end(&world->changes, stretch->pair,
                                         next_fraction(stretch, change.end_fraction), problem))) {
        return false;
    }
    stretch->is_open = (stretch->is_open || change.begins) && !change.ends;
    stretch->earliest = nextafter(greater(stretch->until, stretch->earliest), INFINITY);
    return true;
}

static bool test_swept(World *world, SlotPair pair, bool was_open, Problem *problem) {
    Stretch stretch = {
        .pair = bodies_order(&world->bodies, pair), .is_open = was_open, .earliest = SUDDEN};
    do {
        stretch.a = trajectory_leg(world, stretch.pair.a, stretch.until);
        stretch.b = trajectory_leg(world, stretch.pair.b, stretch.until);
        stretch.from = greater(stretch.until, greater(stretch.a.from, stretch.b.from));
        stretch.until = greater(stretch.from, lesser(stretch.a.until, stretch.b.until));
        if (!follow_stretch(world, &stretch, problem)) {
            return false;
        }
    } while (stretch.until < 1);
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
    return test_standing(world, pair, was_open, is_sure, problem);
}

static bool test_pairs(World *world, const SlotPairs *pairs, bool are_sure, Problem *problem) {
    for (size_t place = 0; place < pairs->count; place++) {
        SlotPair pair = pairs->items[place];
        Contact *contact = contacts_find(&world->contacts, pair);
        if (contact) {
            contact->examined = world->search;
        }
        if (!(contact && are_sure) && !test_pair(world, pair, contact, are_sure, problem)) {
            return false;
        }
    }
    return true;
}

// A contact with a dirty body that was not even a candidate is over.
static bool end_the_unexamined(World *world, Problem *problem) {
    const uint8_t *flags = world->bodies.flags.items;
    const uint64_t search = world->search;
    double fraction = world_sweeps(world) ? SUDDEN : 1;
    const Contact *contact = world->contacts.list.items;
    for (size_t left = world->contacts.list.count; left > 0; left--, contact++) {
        // One test, which is nearly always false, in place of two that cannot be predicted.
        unsigned missed = contact->examined == search ? 0 : BODY_DIRTY;
        if (((flags[contact->pair.a] | flags[contact->pair.b]) & missed) &&
            !changes_add_end(&world->changes, contact->pair, fraction, problem)) {
            return false;
        }
    }
    return true;
}

bool world_search(World *world, Problem *problem) {
    if (world->bodies.dirty.count == 0) {
        changes_clear(&world->changes);
        return true;
    }
    // A bounce may send a body past the candidates that were found for it.
    for (int attempts = 1;; attempts++) {
        if (!attempt(world, problem)) {
            return false;
        }
        if (!trajectories_widen_roams(world) || attempts == MOST_ATTEMPTS) {
            break;
        }
        trajectories_restart(world);
    }
    return test_pairs(world, &world->hits, true, problem) &&
           test_pairs(world, &world->unsure, false, problem) && end_the_unexamined(world, problem);
}
