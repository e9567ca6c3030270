// Maintains the Verlet neighbour list: detects escapees, chooses the skin width, and rebuilds the
// list in part or in full.
#include "core/broad_phase/neighbor_list.h"

#include "core/broad_phase/pair_batch.h"
#include "core/broad_phase/pair_filter.h"

enum {
    MOST_PAIRS = 8 * LIMIT_CONTACTS,
    MOST_COMPARISONS = 8 * MOST_PAIRS,
    DISPLACEMENT_SAMPLES = 16,
    ESCAPEE_COST = 3,  // of pairing an escapee, relative to a body in a full rebuild
    PAIRING_COST = 12, // of pairing a body, relative to checking a listed pair
    LONGEST_SKIN = 64  // in steps of mean displacement
};

bool broad_phase_reserve(BroadPhase *broad, size_t slot_count) {
    return ARRAY_RESERVE(&broad->skins, slot_count) && ARRAY_RESERVE(&broad->circles, slot_count) &&
           ARRAY_RESERVE(&broad->escapee_slots, slot_count);
}

// The distance along one axis, either direct or across one seam, whichever is shorter.
static inline float wrapped_distance(float offset, float size) {
    float direct = fabsf(offset);
    float over_seam = fabsf(direct - size);
    return direct < over_seam ? direct : over_seam;
}

void broad_phase_check(BroadPhase *broad, Bodies *bodies, const Space *space, const uint32_t *slots,
                       size_t count) {
    Seams seams = seams_from(space);
    uint8_t *flags = bodies->flags.items;
    for (const uint32_t *slot = slots; slot < slots + count; slot++) {
        const SkinCircle *skin = &broad->skins.items[*slot];
        const Proxy *proxy = &bodies->proxies.items[*slot];
        if (skin_holds(skin, wrapped_distance(proxy->x - skin->x, seams.width),
                       wrapped_distance(proxy->y - skin->y, seams.height))) {
            continue;
        }
        if (!(flags[*slot] & BODY_IN_ESCAPEE_LIST)) {
            ARRAY_APPEND(&broad->escapee_slots, *slot);
        }
        flags[*slot] = (uint8_t)((flags[*slot] & ~BODY_IN_MAIN_LIST) | BODY_IN_ESCAPEE_LIST);
        broad->escapees_are_stale = true;
    }
}

void broad_phase_place(BroadPhase *broad, Bodies *bodies, const Space *space, uint32_t slot,
                       const Proxy *proxy) {
    SkinCircle *skin = &broad->skins.items[slot];
    if (isnan(bodies->proxies.items[slot].x)) {
        *skin = (SkinCircle){0, 0, -1, -1};
    }
    bodies->proxies.items[slot] = *proxy;
    float margin = skin->radius - proxy->radius;
    skin->margin_squared = margin * fabsf(margin);
    broad_phase_check(broad, bodies, space, &slot, 1);
}

// Estimates how far the escapees move in one step, from a sample of them.
static double sample_displacement(const BroadPhase *broad, const Bodies *bodies,
                                  const Space *space) {
    size_t stride = broad->escapee_slots.count / DISPLACEMENT_SAMPLES + 1;
    double total = 0;
    double samples = 0;
    for (size_t place = 0; place < broad->escapee_slots.count; place += stride) {
        uint32_t slot = broad->escapee_slots.items[place];
        const Motion *motion = &bodies->motions.items[slot];
        Vector move = vector_subtract(motion->latest.pose.position, motion->earlier.pose.position);
        total +=
            greater(vector_length(space_shortest(space, move)), bodies->proxies.items[slot].slop);
        samples++;
    }
    return samples > 0 ? total / samples : 0;
}

// A wider skin lasts for more steps, but lists more pairs to check in each. The total cost is least
// where margin^2 (radius + margin) = PAIRING_COST mean_displacement / (4 pi density), which is
// solved by fixed-point iteration.
static double best_margin(double mean_displacement, double radius, double density) {
    if (!(density > 0 && mean_displacement > 0)) {
        return radius / 16;
    }
    double target = PAIRING_COST * mean_displacement / (4 * PI * density);
    double margin = mean_displacement;
    for (int round = 0; round < 4; round++) {
        margin = sqrt(target / (radius + margin));
    }
    // Even a stationary body needs some skin, because its proxy may grow or be swept through a
    // rotation.
    return greater(lesser(margin, LONGEST_SKIN * mean_displacement), radius / 16);
}

// Moves the self-ignoring group's circles to the front, and returns their number.
static size_t split_off_self_ignoring(BroadPhase *broad, const Bodies *bodies) {
    Circle *circles = broad->circles.items;
    size_t ignoring_count = 0;
    for (size_t place = 0; broad->self_ignoring_group != NO_INDEX && place < broad->circles.count;
         place++) {
        Circle circle = circles[place];
        if (bodies->records.items[circle.slot].group == broad->self_ignoring_group) {
            circles[place] = circles[ignoring_count];
            circles[ignoring_count++] = circle;
        }
    }
    return ignoring_count;
}

static PairCollector start_collector(const Space *space, SlotPairs *pairs) {
    pairs->count = 0;
    return (PairCollector){space, pairs, MOST_PAIRS, MOST_COMPARISONS, false, false};
}

// The main grids still hold the bodies that have escaped, so their pairs must be dropped.
static void drop_escaped(SlotPairs *pairs, const Bodies *bodies) {
    size_t kept = 0;
    for (size_t place = 0; place < pairs->count; place++) {
        pairs->items[kept] = pairs->items[place];
        kept += bodies_have(bodies, pairs->items[place].b, BODY_IN_MAIN_LIST);
    }
    pairs->count = kept;
}

// Gives each circle in the scratch list a skin of width `margin`, and finds their pairs.
static PairCollector pair_circles(BroadPhase *broad, MultilevelGrid *levels, const Bodies *bodies,
                                  const Space *space, float margin) {
    Circle *circles = broad->circles.items;
    size_t count = broad->circles.count;
    for (size_t place = 0; place < count; place++) {
        Circle *circle = &circles[place];
        const Proxy *proxy = &bodies->proxies.items[circle->slot];
        *circle = (Circle){proxy->x, proxy->y, proxy->radius + margin, circle->slot};
        broad->skins.items[circle->slot] =
            (SkinCircle){proxy->x, proxy->y, circle->radius, margin * margin};
        circle->radius += proxy_padding(proxy, space) + margin * PROXY_RELATIVE_MARGIN;
    }
    PairCollector collector = start_collector(space, &levels->pairs);
    size_t ignoring_count = split_off_self_ignoring(broad, bodies);
    if (levels == &broad->escapees) {
        multilevel_grid_pair_with(&broad->main, circles, ignoring_count, true, &collector);
        multilevel_grid_pair_with(&broad->main, circles + ignoring_count, count - ignoring_count,
                                  false, &collector);
        drop_escaped(&levels->pairs, bodies);
    }
    multilevel_grid_build(levels, circles, ignoring_count, count, &collector);
    return collector;
}

static bool collector_check(const PairCollector *collector, Problem *problem) {
    if (collector->is_crowded) {
        return FAIL(problem,
                    "too many bodies on one spot: the limits are %d open contacts, and %d pairs "
                    "near each other",
                    LIMIT_CONTACTS, MOST_PAIRS);
    }
    return !collector->is_out_of_memory || FAIL_MEMORY(problem);
}

static bool rebuild(BroadPhase *broad, MultilevelGrid *levels, const Bodies *bodies,
                    const Space *space, Problem *problem) {
    size_t count = broad->circles.count;
    double radius = circles_mean_radius(broad->circles.items, count);
    double margin = best_margin(broad->mean_displacement, radius, levels->density);
    PairCollector collector = pair_circles(broad, levels, bodies, space, (float)margin);
    if (collector.is_crowded && margin > 0) {
        margin = 0;
        collector = pair_circles(broad, levels, bodies, space, 0);
    }
    double area = 2 * PI * (radius + margin) * (radius + margin) * (double)count;
    levels->density = area > 0 ? (double)(levels->pairs.count + 1) / area : 0;
    return collector_check(&collector, problem);
}

static inline void list_circle(BroadPhase *broad, const Bodies *bodies, uint32_t slot) {
    const Proxy *proxy = &bodies->proxies.items[slot];
    ARRAY_APPEND(&broad->circles, (Circle){proxy->x, proxy->y, proxy->radius, slot});
}

static void list_all_bodies(BroadPhase *broad, Bodies *bodies) {
    for (uint32_t slot = 0; slot < bodies->records.count; slot++) {
        bodies->flags.items[slot] &= (uint8_t)~BODY_IN_ESCAPEE_LIST;
        if (bodies_have(bodies, slot, BODY_PRESENT)) {
            bodies->flags.items[slot] |= BODY_IN_MAIN_LIST;
            list_circle(broad, bodies, slot);
        }
    }
    broad->escapee_slots.count = 0;
    broad->escapees.grid_count = 0;
    broad->escapees.pairs.count = 0;
    broad->main_count = bodies->count;
    broad->partial_rebuild_cost = 0;
}

static void list_escapees(BroadPhase *broad, Bodies *bodies) {
    size_t kept = 0;
    for (size_t place = 0; place < broad->escapee_slots.count; place++) {
        uint32_t slot = broad->escapee_slots.items[place];
        if (bodies_have(bodies, slot, BODY_PRESENT)) {
            broad->escapee_slots.items[kept++] = slot;
            list_circle(broad, bodies, slot);
        } else {
            bodies->flags.items[slot] &= (uint8_t)~BODY_IN_ESCAPEE_LIST;
        }
    }
    broad->escapee_slots.count = kept;
}

// Counts the escapees that have used less than half of their skin, and would be cheaper in the main
// list.
static size_t count_idle_escapees(const BroadPhase *broad, const Bodies *bodies) {
    size_t idle = 0;
    for (size_t place = 0; place < broad->escapee_slots.count; place++) {
        const SkinCircle *skin = &broad->skins.items[broad->escapee_slots.items[place]];
        const Proxy *proxy = &bodies->proxies.items[broad->escapee_slots.items[place]];
        idle += skin_holds(skin, 2 * (proxy->x - skin->x), 2 * (proxy->y - skin->y));
    }
    return idle;
}

// Everything is rebuilt when a third of the bodies have escaped, or when idle escapees have cost
// as much as a full rebuild.
static bool needs_full_rebuild(BroadPhase *broad, const Bodies *bodies) {
    if (broad->main_is_stale || ESCAPEE_COST * broad->escapee_slots.count >= bodies->count) {
        return true;
    }
    broad->partial_rebuild_cost += ESCAPEE_COST * count_idle_escapees(broad, bodies);
    return broad->partial_rebuild_cost >= bodies->count;
}

static uint32_t find_self_ignoring_group(const Bodies *bodies, const Rules *rules) {
    uint32_t found = NO_INDEX;
    size_t largest = 0;
    for (uint32_t group = 0; group < bodies->groups.count; group++) {
        size_t size = bodies->groups.items[group].members.count;
        if (size > largest && rules_find(rules, group, group).response == RESPONSE_IGNORE) {
            found = group;
            largest = size;
        }
    }
    return found;
}

bool broad_phase_update(BroadPhase *broad, Bodies *bodies, const Rules *rules, const Space *space,
                        Problem *problem) {
    if (bodies->records.count == 0 || (!broad->escapees_are_stale && !broad->main_is_stale)) {
        return true;
    }
    broad->mean_displacement = sample_displacement(broad, bodies, space);
    broad->circles.count = 0;
    bool rebuilds_all = needs_full_rebuild(broad, bodies);
    if (rebuilds_all) {
        broad->self_ignoring_group = find_self_ignoring_group(bodies, rules);
        list_all_bodies(broad, bodies);
    } else {
        list_escapees(broad, bodies);
    }
    broad->escapees_are_stale = false;
    broad->main_is_stale =
        !rebuild(broad, rebuilds_all ? &broad->main : &broad->escapees, bodies, space, problem);
    return !broad->main_is_stale;
}

// Runs the circle filter on the pairs in which one body is dirty and both have all the `needed`
// flags.
static bool filter_live_pairs(BroadPhase *broad, const Bodies *bodies, const Space *space,
                              const SlotPairs *pairs, unsigned needed, SlotPairs *close) {
    SlotPairs *live = &broad->live_pairs;
    if (!ARRAY_RESERVE(live, pairs->count + LANES)) {
        return false;
    }
    const uint8_t *flags = bodies->flags.items;
    SlotPair *end = live->items;
    for (size_t place = 0; place < pairs->count; place++) {
        SlotPair pair = pairs->items[place];
        unsigned both = flags[pair.a] & flags[pair.b] & needed;
        unsigned either = (flags[pair.a] | flags[pair.b]) & BODY_DIRTY;
        *end = pair;
        end += (both | either) == (needed | BODY_DIRTY);
    }
    live->count = (size_t)(end - live->items);
    return pair_filter_circles(bodies->proxies.items, space, live, close);
}

static bool main_list_has_dirty(const Bodies *bodies) {
    for (size_t place = 0; place < bodies->dirty.count; place++) {
        if (bodies_have(bodies, bodies->dirty.items[place], BODY_IN_MAIN_LIST)) {
            return true;
        }
    }
    return false;
}

bool broad_phase_close_pairs(BroadPhase *broad, const Bodies *bodies, const Space *space,
                             SlotPairs *close, Problem *problem) {
    assert(bodies->stale_proxies.count == 0 && !broad->escapees_are_stale);
    close->count = 0;
    if (bodies->dirty.count == bodies->records.count && broad->main_count == bodies->count &&
        broad->escapee_slots.count == 0) {
        // Every body has moved and none has come or gone, so every pair is live.
        return pair_filter_circles(bodies->proxies.items, space, &broad->main.pairs, close) ||
               FAIL_MEMORY(problem);
    }
    return ((!main_list_has_dirty(bodies) ||
             filter_live_pairs(broad, bodies, space, &broad->main.pairs, BODY_IN_MAIN_LIST,
                               close)) &&
            filter_live_pairs(broad, bodies, space, &broad->escapees.pairs, BODY_PRESENT, close)) ||
           FAIL_MEMORY(problem);
}

bool broad_phase_near(const BroadPhase *broad, const Bodies *bodies, const Space *space,
                      Circle circle, SlotPairs *near, Problem *problem) {
    PairCollector collector = start_collector(space, near);
    multilevel_grid_pair_with(&broad->main, &circle, 1, false, &collector);
    drop_escaped(near, bodies);
    multilevel_grid_pair_with(&broad->escapees, &circle, 1, false, &collector);
    return collector_check(&collector, problem);
}

void broad_phase_free(BroadPhase *broad) {
    multilevel_grid_free(&broad->main);
    multilevel_grid_free(&broad->escapees);
    ARRAY_FREE(&broad->skins);
    ARRAY_FREE(&broad->circles);
    ARRAY_FREE(&broad->live_pairs);
    ARRAY_FREE(&broad->escapee_slots);
}
