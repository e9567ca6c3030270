// The least gap between two selections of bodies. It measures their open contacts, and then
// searches around each body of the smaller selection for anything nearer.
#include "core/world/spatial_search.h"

// Two selections, and the least gap between them so far.
typedef struct {
    BodyKey own;
    BodyKey other;
    double least;
} GapSearch;

// Whether the pair, whose A is one of the own bodies, is to be measured from that body. A pair that
// both of its bodies would find is measured from the lower slot.
static bool is_measured_here(const Bodies *bodies, const GapSearch *search, SlotPair pair) {
    BodyKey key = bodies_key(bodies, pair.b);
    return key_selects(search->other, key) &&
           !(pair.b <= pair.a && key_selects(search->own, key) &&
             key_selects(search->other, bodies_key(bodies, pair.a)));
}

static void measure(World *world, GapSearch *search, SlotPair pair) {
    ContactPoint touch =
        pair_measure(bodies_placed(&world->bodies, pair.a), bodies_placed(&world->bodies, pair.b),
                     &world->settings.torus);
    search->least = lesser(search->least, touch.gap);
    world->work.gaps_measured++;
}

static void measure_contacts_of(World *world, GapSearch *search, uint32_t slot) {
    for (uint32_t link = world->bodies.records.items[slot].first_link; link != NO_INDEX;
         link = contacts_next_link(&world->contacts, link)) {
        SlotPair open = contacts_at_link(&world->contacts, link)->pair;
        SlotPair pair = {slot, open.a == slot ? open.b : open.a};
        if (is_measured_here(&world->bodies, search, pair)) {
            measure(world, search, pair);
        }
    }
}

// Walks the own bodies or the world's contacts, whichever are fewer.
static void measure_open_contacts(World *world, GapSearch *search, size_t own_count) {
    if (own_count < world->contacts.list.count) {
        const Slots *own = bodies_select(&world->bodies, search->own);
        for (size_t place = 0; place < own->count; place++) {
            measure_contacts_of(world, search, own->items[place]);
        }
        return;
    }
    for (size_t index = 0; index < world->contacts.list.count; index++) {
        SlotPair pair = world->contacts.list.items[index].pair;
        if (bodies_pair_is_selected(&world->bodies, pair, search->own, search->other)) {
            measure(world, search, pair);
        }
    }
}

static bool measure_neighbors_of(World *world, GapSearch *search, uint32_t slot, double near,
                                 Problem *problem) {
    const Bodies *bodies = &world->bodies;
    Placed body = bodies_placed(bodies, slot);
    if (!world_search(world, (Names){&search->other.name, 1}, search->other.id,
                      capsule_around(body, clamp(search->least, 0, near)), problem)) {
        return false;
    }
    for (size_t place = 0; place < world->unsure.count; place++) {
        SlotPair pair = {slot, world->unsure.items[place].b};
        if (is_measured_here(bodies, search, pair) && !contacts_find(&world->contacts, pair) &&
            world_rule(world, pair).response != RESPONSE_IGNORE &&
            pair_within(body, bodies_placed(bodies, pair.b), &world->settings.torus,
                        clamp(search->least, 0, near))) {
            measure(world, search, pair);
        }
    }
    return true;
}

bool world_least_gap(World *world, BodyKey a, BodyKey b, double near, double *gap,
                     Problem *problem) {
    size_t count_a = bodies_count_selected(&world->bodies, a);
    size_t count_b = bodies_count_selected(&world->bodies, b);
    GapSearch search =
        count_a <= count_b ? (GapSearch){a, b, INFINITY} : (GapSearch){b, a, INFINITY};
    measure_open_contacts(world, &search, count_a <= count_b ? count_a : count_b);
    // Until a body moves, every pair that touches is open, so no other can be deeper.
    if (near > 0 && (search.least > 0 || world->bodies.dirty.count > 0)) {
        const Slots *own = bodies_select(&world->bodies, search.own);
        for (size_t place = 0; place < own->count; place++) {
            if (!measure_neighbors_of(world, &search, own->items[place], near, problem)) {
                return false;
            }
        }
    }
    *gap = search.least;
    return true;
}
