// Maintains the Verlet neighbour list: detects escapees, and rebuilds the list in part or in full.
#include "core/broad_phase/neighbor_list.h"

#include "core/broad_phase/pair_batch.h"

enum {
    MOST_PAIRS = 8 * LIMIT_CONTACTS,
    COMPARISONS_PER_PAIR = 8,
    ESCAPEE_COST = 3,  // of pairing an escapee, relative to a body in a full rebuild
    GRIDDING_COST = 2, // of putting a body in a grid, relative to testing it in a query
};

bool broad_phase_reserve(BroadPhase *broad, size_t slot_count) {
    return skins_reserve(&broad->skins, slot_count) && ARRAY_RESERVE(&broad->circles, slot_count) &&
           ARRAY_RESERVE(&broad->escapee_slots, slot_count) &&
           ARRAY_RESERVE(&broad->skinless, slot_count);
}

// The distance along one axis, either direct or across one seam, whichever is shorter.
static inline float wrapped_distance(float offset, float size) {
    float direct = fabsf(offset);
    float over_seam = fabsf(direct - size);
    return direct < over_seam ? direct : over_seam;
}

static void escape(BroadPhase *broad, Bodies *bodies, uint32_t slot) {
    uint8_t *flags = &bodies->flags.items[slot];
    if (!(*flags & BODY_IN_ESCAPEE_LIST)) {
        ARRAY_APPEND(&broad->escapee_slots, slot);
    }
    *flags = (uint8_t)((*flags & ~BODY_IN_MAIN_LIST) | BODY_IN_ESCAPEE_LIST);
    if (broad->skins.radius.items[slot] != NO_SKIN) {
        broad->skins.radius.items[slot] = NO_SKIN;
        ARRAY_APPEND(&broad->skinless, slot);
    }
}

void broad_phase_check(BroadPhase *broad, Bodies *bodies, const Space *space, const uint32_t *slots,
                       size_t count) {
    Seams seams = seams_from(space);
    const Skins *skins = &broad->skins;
    for (const uint32_t *slot = slots; slot < slots + count; slot++) {
        const Proxy *proxy = &bodies->proxies.items[*slot];
        float across = wrapped_distance(proxy->x - skins->x.items[*slot], seams.width);
        float down = wrapped_distance(proxy->y - skins->y.items[*slot], seams.height);
        if (!skin_holds(skins, *slot, across, down)) {
            escape(broad, bodies, *slot);
        }
    }
}

// The bodies that may have escaped are listed first, since a branch for each would be mispredicted.
void broad_phase_refit(BroadPhase *broad, Bodies *bodies, const Space *space, uint32_t *slots,
                       size_t count) {
    const Skins skins = broad->skins;
    const Proxy *proxies = bodies->proxies.items;
    size_t kept = 0;
    for (size_t place = 0; place < count; place++) {
        uint32_t slot = slots[kept] = slots[place];
        Proxy proxy = proxies[slot];
        float margin = skins.radius.items[slot] - proxy.radius;
        skins.margin_squared.items[slot] = margin * fabsf(margin);
        kept +=
            !skin_holds(&skins, slot, proxy.x - skins.x.items[slot], proxy.y - skins.y.items[slot]);
    }
    broad_phase_check(broad, bodies, space, slots, kept);
}

void broad_phase_admit(BroadPhase *broad, Bodies *bodies, uint32_t slot) {
    broad->skins.x.items[slot] = bodies->proxies.items[slot].x;
    broad->skins.y.items[slot] = bodies->proxies.items[slot].y;
    escape(broad, bodies, slot);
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

static PairCollector start_collector(const Space *space, SlotPairs *pairs, size_t pair_limit) {
    pairs->count = 0;
    return (PairCollector){.space = space,
                           .pairs = pairs,
                           .pair_limit = pair_limit,
                           .comparisons_left = COMPARISONS_PER_PAIR * pair_limit};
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

// Sets the radius of each circle in the scratch list to the margin for its body.
static void choose_margins(BroadPhase *broad, const Bodies *bodies, const Space *space,
                           Crowding crowding) {
    Circle *circles = broad->circles.items;
    size_t count = broad->circles.count;
    for (size_t first = 0; first < count; first += LANES) {
        Floats radius;
        Floats slop;
        Floats square; // of the last move
        for (size_t lane = 0; lane < LANES; lane++) {
            uint32_t slot = circles[first + lane < count ? first + lane : first].slot;
            radius[lane] = bodies->proxies.items[slot].radius;
            slop[lane] = bodies->proxies.items[slot].slop;
            square[lane] =
                (float)vector_square(space_shortest(space, bodies_last_move(bodies, slot)));
        }
        Floats margins = skin_margins(crowding, radius, lanes_greater(lanes_root(square), slop));
        for (size_t lane = 0; lane < LANES && first + lane < count; lane++) {
            circles[first + lane].radius = margins[lane];
        }
    }
}

// Gives each body in the scratch list a new skin circle, and sorts the circles into grids.
static bool build_grids(BroadPhase *broad, NeighborList *list, const Bodies *bodies,
                        const Space *space, bool has_margins) {
    // A few escapees measure the density poorly, so the main list's is their lower bound.
    Crowding crowding = {(float)greater(list->crowding.density, broad->main.crowding.density),
                         list->crowding.reach};
    if (has_margins) {
        choose_margins(broad, bodies, space, crowding);
    }
    Skins *skins = &broad->skins;
    for (size_t place = 0; place < broad->circles.count; place++) {
        uint32_t slot = broad->circles.items[place].slot;
        const Proxy *proxy = &bodies->proxies.items[slot];
        float margin = has_margins ? broad->circles.items[place].radius : 0;
        skins->x.items[slot] = proxy->x;
        skins->y.items[slot] = proxy->y;
        skins->radius.items[slot] = proxy->radius + margin;
        skins->margin_squared.items[slot] = margin * margin;
        float padding = proxy_padding(proxy, space) + margin * PROXY_RELATIVE_MARGIN;
        broad->circles.items[place] =
            (Circle){proxy->x, proxy->y, proxy->radius + margin + padding, slot};
    }
    broad->bodies_gridded += broad->circles.count;
    list->lacks_pairs = true;
    list->boxes.count = 0;
    size_t ignoring_count = split_off_self_ignoring(broad, bodies);
    broad->main_is_stale = !multilevel_grid_build(&list->levels, broad->circles.items,
                                                  ignoring_count, broad->circles.count, space);
    return !broad->main_is_stale;
}

static PairCollector find_pairs(BroadPhase *broad, NeighborList *list, const Bodies *bodies,
                                const Space *space, size_t pair_limit) {
    PairCollector collector = start_collector(space, &list->pairs, pair_limit);
    list->boxes.proxies = bodies->proxies.items;
    list->boxes.space = space;
    collector.boxes = &list->boxes;
    if (list == &broad->escapees) {
        multilevel_grid_pair_across(&list->levels, &broad->main.levels, &collector);
        drop_escaped(&list->pairs, bodies);
    }
    multilevel_grid_pair_within(&list->levels, &collector);
    broad->comparisons += COMPARISONS_PER_PAIR * pair_limit - collector.comparisons_left;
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

static void measure_crowding(NeighborList *list, size_t count) {
    double reach = multilevel_grid_typical_radius(&list->levels);
    double area = 2 * PI * reach * reach * (double)count;
    list->crowding =
        (Crowding){area > 0 ? (float)((double)list->pairs.count / area) : 0, (float)reach};
    list->pair_ratio = count > 0 ? list->pairs.count / count : 0;
}

// Bodies that have suddenly gathered make far more pairs than their margins were chosen for. The
// first attempt therefore has a budget, and the second has no margins.
static bool rebuild(BroadPhase *broad, NeighborList *list, const Bodies *bodies, const Space *space,
                    Problem *problem) {
    size_t count = broad->circles.count;
    double budget = (4 * (double)list->pair_ratio + 16) * (double)count + (double)bodies->count;
    if (!build_grids(broad, list, bodies, space, true)) {
        return FAIL_MEMORY(problem);
    }
    PairCollector collector =
        find_pairs(broad, list, bodies, space, (size_t)lesser(budget + MASK_BATCH, MOST_PAIRS));
    if (collector.is_crowded) {
        if (!build_grids(broad, list, bodies, space, false)) {
            return FAIL_MEMORY(problem);
        }
        collector = find_pairs(broad, list, bodies, space, MOST_PAIRS);
    }
    measure_crowding(list, count);
    list->lacks_pairs = collector_failed(&collector);
    return collector_check(&collector, problem);
}

static void list_all_bodies(BroadPhase *broad, Bodies *bodies) {
    for (uint32_t slot = 0; slot < bodies->records.count; slot++) {
        bodies->flags.items[slot] &= (uint8_t)~BODY_IN_ESCAPEE_LIST;
        if (bodies_have(bodies, slot, BODY_PRESENT)) {
            bodies->flags.items[slot] |= BODY_IN_MAIN_LIST;
            ARRAY_APPEND(&broad->circles, (Circle){.slot = slot});
        }
    }
    broad->escapee_slots.count = broad->listed_escapees = 0;
    broad->escapees.levels.grid_count = 0;
    broad->escapees.lacks_pairs = false;
    broad->escapees.pairs.count = broad->escapees.boxes.count = 0;
    broad->main_count = bodies->count;
    broad->partial_rebuild_cost = 0;
}

static void list_escapees(BroadPhase *broad, Bodies *bodies) {
    size_t kept = 0;
    for (size_t place = 0; place < broad->escapee_slots.count; place++) {
        uint32_t slot = broad->escapee_slots.items[place];
        if (bodies_have(bodies, slot, BODY_PRESENT)) {
            broad->escapee_slots.items[kept++] = slot;
            ARRAY_APPEND(&broad->circles, (Circle){.slot = slot});
        } else {
            bodies->flags.items[slot] &= (uint8_t)~BODY_IN_ESCAPEE_LIST;
        }
    }
    broad->escapee_slots.count = broad->listed_escapees = kept;
}

// Counts the escapees that have used less than half of their skin, and would be cheaper in the main
// list.
static size_t count_idle_escapees(const BroadPhase *broad, const Bodies *bodies) {
    const Skins *skins = &broad->skins;
    size_t idle = 0;
    for (size_t place = 0; place < broad->escapee_slots.count; place++) {
        uint32_t slot = broad->escapee_slots.items[place];
        const Proxy *proxy = &bodies->proxies.items[slot];
        idle += skin_holds(skins, slot, 2 * (proxy->x - skins->x.items[slot]),
                           2 * (proxy->y - skins->y.items[slot]));
    }
    return idle;
}

// Everything is rebuilt when a third of the bodies will have escaped by the next step, if they go
// on as they did in this one, or when idle escapees have cost as much as a full rebuild.
static bool needs_full_rebuild(BroadPhase *broad, const Bodies *bodies) {
    size_t expected = 2 * broad->escapee_slots.count - broad->listed_escapees;
    if (broad->main_is_stale || ESCAPEE_COST * expected >= bodies->count) {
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

// Puts the members of the list that is to be rebuilt in the scratch list, and returns that list.
static NeighborList *list_members(BroadPhase *broad, Bodies *bodies, const Rules *rules,
                                  bool rebuilds_all) {
    for (size_t place = 0; place < broad->skinless.count; place++) {
        broad->skins.radius.items[broad->skinless.items[place]] = 0;
    }
    broad->skinless.count = 0;
    broad->scan_cost = 0;
    broad->circles.count = 0;
    if (!rebuilds_all) {
        list_escapees(broad, bodies);
        return &broad->escapees;
    }
    broad->self_ignoring_group = find_self_ignoring_group(bodies, rules);
    list_all_bodies(broad, bodies);
    return &broad->main;
}

static void check_boxes(BroadPhase *broad, SkinBoxes *boxes, Bodies *bodies, const Space *space) {
    for (size_t place = boxes->count; place-- > 0;) {
        uint32_t slot = boxes->items[place].slot;
        if (bodies_have(bodies, slot, BODY_PRESENT) &&
            !skin_box_holds(&boxes->items[place], &bodies->proxies.items[slot], space)) {
            escape(broad, bodies, slot);
            boxes->items[place] = boxes->items[--boxes->count];
        }
    }
}

bool broad_phase_update(BroadPhase *broad, Bodies *bodies, const Rules *rules, const Space *space,
                        Problem *problem) {
    check_boxes(broad, &broad->main.boxes, bodies, space);
    check_boxes(broad, &broad->escapees.boxes, bodies, space);
    bool is_current = broad->skinless.count == 0 && !broad->main_is_stale &&
                      !broad->main.lacks_pairs && !broad->escapees.lacks_pairs;
    if (bodies->records.count == 0 || is_current) {
        return true;
    }
    bool rebuilds_all = broad->main.lacks_pairs || needs_full_rebuild(broad, bodies);
    return rebuild(broad, list_members(broad, bodies, rules, rebuilds_all), bodies, space, problem);
}

// A search tests every skinless body. They are put in a grid once that has cost as much as
// building the grid would, so moves and queries may alternate cheaply.
bool broad_phase_prepare_search(BroadPhase *broad, Bodies *bodies, const Rules *rules,
                                const Space *space, Problem *problem) {
    broad->scan_cost += broad->skinless.count;
    bool is_worth_it = broad->scan_cost > GRIDDING_COST * broad->escapee_slots.count;
    if (bodies->records.count == 0 || !(is_worth_it || broad->main_is_stale)) {
        return true;
    }
    NeighborList *list = list_members(broad, bodies, rules, needs_full_rebuild(broad, bodies));
    return build_grids(broad, list, bodies, space, true) || FAIL_MEMORY(problem);
}

// Keeps the pairs in which one body is dirty and both have all the `needed` flags, and returns the
// end of those. They may be written over the others.
static inline SlotPair *keep_live(const Bodies *bodies, const SlotPair *pairs, size_t count,
                                  unsigned needed, SlotPair *end) {
    const uint8_t *flags = bodies->flags.items;
    for (size_t start = 0; start < count; start += MASK_BATCH) {
        const SlotPair *batch = &pairs[start];
        size_t length = count - start < MASK_BATCH ? count - start : MASK_BATCH;
        PairMasks are_live;
        for (size_t place = 0; place < length; place++) {
            unsigned a = flags[batch[place].a];
            unsigned b = flags[batch[place].b];
            are_live.each[place] =
                ((a & b & needed) | ((a | b) & BODY_DIRTY)) == (needed | BODY_DIRTY);
        }
        end = pairs_keep(end, batch, &are_live, length);
    }
    return end;
}

// Every pair is live if every body but one has moved, no slot is vacant, and no member has left the
// list.
static bool are_all_live(const BroadPhase *broad, const Bodies *bodies, const NeighborList *list) {
    return bodies->dirty.count + 1 >= bodies->records.count &&
           bodies->count == bodies->records.count &&
           (list == &broad->escapees ||
            (broad->main_count == bodies->count && broad->escapee_slots.count == 0));
}

// Appends the live pairs whose circles overlap. The test that rejects more of them comes first.
static bool filter_live_pairs(BroadPhase *broad, const Bodies *bodies, const Space *space,
                              const NeighborList *list, SlotPairs *close) {
    const Proxy *proxies = bodies->proxies.items;
    const SlotPairs *pairs = &list->pairs;
    const unsigned needed = list == &broad->main ? BODY_IN_MAIN_LIST : BODY_PRESENT;
    if (are_all_live(broad, bodies, list)) {
        return broad->filter->circles(proxies, space, pairs, close);
    }
    if (2 * bodies->dirty.count > bodies->count) {
        size_t first = close->count;
        if (!broad->filter->circles(proxies, space, pairs, close)) {
            return false;
        }
        SlotPair *added = close->items + first;
        close->count =
            (size_t)(keep_live(bodies, added, close->count - first, needed, added) - close->items);
        return true;
    }
    SlotPairs *live = &broad->live_pairs;
    if (!ARRAY_RESERVE(live, pairs->count + 1)) {
        return false;
    }
    live->count =
        (size_t)(keep_live(bodies, pairs->items, pairs->count, needed, live->items) - live->items);
    return broad->filter->circles(proxies, space, live, close);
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
    assert(bodies->stale_proxies.count == 0 && broad->skinless.count == 0);
    close->count = 0;
    broad->comparisons += broad->main.pairs.count + broad->escapees.pairs.count;
    return ((!main_list_has_dirty(bodies) ||
             filter_live_pairs(broad, bodies, space, &broad->main, close)) &&
            filter_live_pairs(broad, bodies, space, &broad->escapees, close)) ||
           FAIL_MEMORY(problem);
}

bool broad_phase_near_any(const BroadPhase *broad, const Bodies *bodies, const Space *space,
                          const Circle *circles, size_t count, SlotPairs *near, Problem *problem) {
    PairCollector collector = start_collector(space, near, SIZE_MAX / COMPARISONS_PER_PAIR);
    multilevel_grid_pair_with(&broad->main.levels, circles, count, &collector);
    drop_escaped(near, bodies);
    multilevel_grid_pair_with(&broad->escapees.levels, circles, count, &collector);
    if (!ARRAY_RESERVE(near, near->count + broad->skinless.count)) {
        return FAIL_MEMORY(problem);
    }
    for (size_t place = 0; place < broad->skinless.count; place++) {
        ARRAY_APPEND(near, (SlotPair){circles[0].slot, broad->skinless.items[place]});
    }
    return collector_check(&collector, problem);
}

static void free_list(NeighborList *list) {
    multilevel_grid_free(&list->levels);
    ARRAY_FREE(&list->pairs);
}

void broad_phase_free(BroadPhase *broad) {
    free_list(&broad->main);
    free_list(&broad->escapees);
    skins_free(&broad->skins);
    ARRAY_FREE(&broad->circles);
    ARRAY_FREE(&broad->live_pairs);
    ARRAY_FREE(&broad->escapee_slots);
    ARRAY_FREE(&broad->skinless);
}
