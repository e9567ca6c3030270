// Gives each awake body a proxy that covers its way through the epoch, and sifts the broad phase's
// candidates. The near ones are sorted by a radix sort, for pair_table.c to merge with the pairs of
// the last epoch.
#include "core/dynamics/pair_search.h"

#include "core/dynamics/pair_geometry.h"
#include "core/dynamics/pair_table.h"

#include <string.h>

// This many times its radius covers a body and its skin.
#define LEAST_CLEARANCE 1.05

// Waking an island may bring further ones near. After this many rounds they wait for an epoch.
enum { WAKING_ROUNDS = 4, MOST_DIGIT_BITS = 11, CANDIDATE_WORK = 2 };

static void wake_body(Simulation *simulation, uint32_t slot, double time) {
    Bodies *bodies = simulation->bodies;
    if (!bodies_have(bodies, slot, BODY_DYNAMIC) || !rigid_at(simulation, slot)->is_asleep) {
        return;
    }
    store_add_awake(simulation, slot);
    store_start_step(simulation, &simulation->awake.items[simulation->awake.count - 1], time);
    bodies_mark_for_test(bodies, slot);
}

static void wake_partners(Simulation *simulation, uint32_t slot, double time) {
    const ContactSet *contacts = simulation->contacts;
    const Joints *joints = &simulation->joints;
    for (uint32_t link = simulation->bodies->records.items[slot].first_link; link != NO_INDEX;
         link = contacts_next_link(contacts, link)) {
        const Contact *contact = contacts_at_link(contacts, link);
        if (contact->is_solid) {
            wake_body(simulation, link % 2 ? contact->pair.a : contact->pair.b, time);
        }
    }
    for (uint32_t link = joints_first_link(joints, slot); link != NO_INDEX;
         link = joints_next_link(joints, link)) {
        if (joints_partner(joints, link) != NO_INDEX) {
            wake_body(simulation, joints_partner(joints, link), time);
        }
    }
}

// The list of awake bodies is also the queue of this breadth-first search.
void wake_island(Simulation *simulation, uint32_t slot, double time) {
    size_t next = simulation->awake.count;
    wake_body(simulation, slot, time);
    wake_partners(simulation, slot, time);
    for (; next < simulation->awake.count; next++) {
        uint32_t woken = simulation->awake.items[next].slot;
        if (rigid_at(simulation, woken)->is_free && woken != slot) {
            wake_partners(simulation, woken, time);
        }
    }
}

inline void start_epoch_of(Simulation *simulation, RigidBody *body) {
    double span = simulation->epoch_end - body->time;
    body->epoch = simulation->epoch;
    body->degree = body->hit_count = body->index = 0;
    body->settled_on = NO_INDEX;
    body->is_crowded = body->is_waiting = body->is_near_wall = false;
    if (!body->is_free) {
        body->margin = body->leeway = 0;
        body->expected = body_position_at(body, simulation->epoch_end);
        return;
    }
    store_aim(simulation, body);
    body->expected = body_position_at(body, simulation->epoch_end);
    double delay =
        body->is_changed ? clamp(store_delay(simulation, body) - body->time, 0, span) : 0;
    double sag = (fabs(body->acceleration.x) + fabs(body->acceleration.y)) * span * span / 2;
    body->margin = (float)(MARGIN * body->scale + sag +
                           (fabs(body->velocity.x) + fabs(body->velocity.y)) * delay);
    body->leeway = body->margin + body->agitation * (float)span;
}

// A body that turns little gets a box, which is tighter than its circle.
static Proxy proxy_of(const Simulation *simulation, const RigidBody *body) {
    Vector travel = vector_subtract(body->expected, body->position);
    bool needs_path = body->is_solid || simulation->step.rules.sweep || body->is_crowded;
    Vector middle = needs_path ? vector_add_scaled(body->position, travel, 0.5) : body->expected;
    float slop = needs_path ? sqrtf((float)vector_square(travel)) / 2 : 0;
    double half_span = (simulation->epoch_end - body->time) / 2;
    double turning = fabs(body->spin) * half_span * body->radius;
    float reach = (body->radius + body->leeway) * (1 + PROXY_RELATIVE_MARGIN);
    if (!body->is_disc && turning < body->radius / 4) {
        Vector arm = vector_subtract(bounds_center(body->geometry->bounds), body->pivot);
        Pose center = {vector_add(middle, rotation_apply(body->rotation, arm)), body->angle};
        double slack = slop + 2 * turning + body->leeway + 2 * PROXY_ROUNDING * body->radius;
        Proxy proxy = proxy_from(body->geometry, center, slack);
        proxy.radius = vector_is_zero(arm) ? reach + slop : proxy.radius;
        proxy.sure_depth = INFINITY;
        return proxy;
    }
    return (Proxy){(float)middle.x, (float)middle.y, 0, reach + slop, reach, reach, slop, INFINITY};
}

static void place_proxies(Simulation *simulation, size_t first) {
    for (size_t place = first; place < simulation->awake.count; place++) {
        uint32_t slot = simulation->awake.items[place].slot;
        RigidBody *body = rigid_at(simulation, slot);
        start_epoch_of(simulation, body);
        if (needs_solver(simulation, body)) {
            store_make_crowded(simulation, body);
        }
        Proxy proxy = proxy_of(simulation, body);
        broad_phase_place(simulation->broad, simulation->bodies, simulation->space, slot, &proxy);
    }
}

// Whether the bounding circles may come within their margins in the epoch. The square of their
// distance is convex in time, so its tangent at the start is a lower bound.
static inline bool circles_are_near(const Simulation *simulation, const RigidBody *a,
                                    const RigidBody *b) {
    Vector offset = offset_between(simulation, a->position, b->position);
    Vector velocity = vector_subtract(b->velocity, a->velocity);
    double span = simulation->epoch_end - simulation->epoch_start;
    double reach = a->radius + b->radius + a->margin + b->margin;
    double approach = vector_dot(offset, velocity);
    return may_meet_two_copies(simulation, a, b, simulation->epoch_start) ||
           vector_square(offset) + span * (approach - fabs(approach)) < reach * reach;
}

static bool guarded_pair_is_near(Simulation *simulation, RigidBody *a, RigidBody *b) {
    double time = simulation->epoch_start;
    double least_gap = pair_least_gap(simulation, a, b, time);
    double travel = pair_travel(simulation, a, b, time, simulation->epoch_end - time);
    if (least_gap > travel + a->leeway + b->leeway) {
        return false;
    }
    RigidBody *mover = pair_mover(a, b);
    mover->is_near_wall = true;
    mover->is_buried |= least_gap < -a->shape->core_reach;
    allocated(simulation, ARRAY_PUSH(&simulation->guarded,
                                     (SlotPair){slot_of(simulation, a), slot_of(simulation, b)}));
    return true;
}

static bool has_manifolds(Simulation *simulation, RigidBody *a, RigidBody *b) {
    Manifolds found;
    PairFrame frame = pair_frame(simulation, a, b, simulation->epoch_start);
    pair_manifolds(simulation, &frame, simulation->epoch_end - frame.time, a->margin + b->margin,
                   &found);
    return found.count > 0;
}

// A sleeping body is noted in `stack`, and its pair is listed in the next round.
static void sift_solid_pair(Simulation *simulation, SlotPair pair) {
    pair = pair_order(simulation, pair);
    RigidBody *a = rigid_at(simulation, pair.a);
    RigidBody *b = rigid_at(simulation, pair.b);
    if (simulation->has_failed || !(pair_is_guarded(a, b) ? guarded_pair_is_near(simulation, a, b)
                                                          : circles_are_near(simulation, a, b))) {
        return;
    }
    RigidBody *sleeper = a->is_asleep && a->is_free ? a : b->is_asleep && b->is_free ? b : NULL;
    if (!sleeper) {
        ARRAY_APPEND(simulation->keys, pair_key(pair));
    } else if (!sleeper->is_waiting && (sleeper->is_buried || has_manifolds(simulation, a, b))) {
        sleeper->is_waiting = true;
        ARRAY_APPEND(&simulation->stack, slot_of(simulation, sleeper));
    }
}

static void sift_pairs(Simulation *simulation, const SlotPairs *pairs) {
    for (size_t place = 0; place < pairs->count && !simulation->has_failed; place++) {
        SlotPair pair = pairs->items[place];
        if (pair_is_solid(simulation, pair)) {
            sift_solid_pair(simulation, pair);
        } else if (pair_rule(simulation, pair)->response != RESPONSE_IGNORE) {
            ARRAY_APPEND(&simulation->others, pair);
        }
    }
}

// Whether a free body's known distance from a wall's outline rules out a contact in this epoch.
// Most of the bodies in a container pass this test.
static inline bool is_clear_of(Simulation *simulation, const RigidBody *body, uint32_t slot) {
    const WallDistance *known = &body->walls[slot % 2];
    const RigidBody *wall = &simulation->rigid.items[slot];
    if (!simulation->bodies->records.items[slot].has_rigid_body ||
        known->version != wall->version ||
        store_meet(simulation, slot)->version != known->version || wall->morph ||
        torus_wraps(torus_of(simulation))) {
        return false;
    }
    double span = simulation->epoch_end - simulation->epoch_start;
    Vector offset = vector_subtract(body->position, wall->position);
    Vector travel = vector_absolute(
        vector_add_scaled(vector_subtract(body->expected, body->position), wall->velocity, -span));
    double reach = fabs(offset.x) + fabs(offset.y) + travel.x + travel.y;
    return wall_is_further(known, rotation_undo(wall->rotation, offset),
                           LEAST_CLEARANCE * body->radius + body->leeway + travel.x + travel.y +
                               fabs(wall->spin) * span * reach + simulation->step.rules.release);
}

// Decides the pairs of awake discs and those that are clear of a wall, and leaves the others in the
// list.
static void sift_quickly(Simulation *simulation, SlotPairs *pairs) {
    const uint8_t *flags = simulation->bodies->flags.items;
    const RigidBody *rigid = simulation->rigid.items;
    uint64_t *keys = simulation->keys->items;
    size_t key_count = 0;
    size_t kept = 0;
    for (size_t place = 0; place < pairs->count; place++) {
        SlotPair pair = pairs->items[place];
        const RigidBody *a = &rigid[pair.a];
        const RigidBody *b = &rigid[pair.b];
        if (!(flags[pair.a] & flags[pair.b] & BODY_DYNAMIC)) {
            SlotPair ordered = flags[pair.a] & BODY_DYNAMIC ? pair : (SlotPair){pair.b, pair.a};
            const RigidBody *body = &rigid[ordered.a];
            pairs->items[kept] = pair;
            kept += !(flags[ordered.a] & BODY_DYNAMIC && body->is_free && !body->is_asleep &&
                      is_clear_of(simulation, body, ordered.b));
        } else if (a->is_disc & b->is_disc && !(a->is_asleep | b->is_asleep) &&
                   a->hole_size + b->hole_size == 0 &&
                   pair_rule(simulation, pair)->response == RESPONSE_BOUNCE) {
            keys[key_count] = pair_key(pair);
            key_count += circles_are_near(simulation, a, b);
        } else {
            pairs->items[kept++] = pair;
        }
    }
    simulation->keys->count = key_count;
    pairs->count = kept;
}

static bool find_candidates(Simulation *simulation) {
    SlotPairs *close = &simulation->candidates[0];
    SlotPairs *sure = &simulation->candidates[1];
    if (!broad_phase_update(simulation->broad, simulation->bodies, simulation->filter,
                            simulation->space, simulation->problem) ||
        !broad_phase_close_pairs(simulation->broad, simulation->bodies, simulation->space, close,
                                 simulation->problem)) {
        simulation->has_failed = true;
        return false;
    }
    simulation->work.candidates += close->count;
    simulation->budget.left -= CANDIDATE_WORK * (int64_t)close->count;
    if (!allocated(simulation, ARRAY_RESERVE(&simulation->keys[0], close->count + 1) &&
                                   ARRAY_RESERVE(&simulation->keys[1], close->count + 1))) {
        return false;
    }
    sift_quickly(simulation, close);

    sure->count = 0;
    if (!allocated(simulation,
                   ARRAY_RESERVE(&simulation->others, simulation->others.count + close->count) &&
                       simulation->broad->filter->boxes(simulation->bodies->proxies.items,
                                                        simulation->space, close, sure))) {
        return false;
    }
    sift_pairs(simulation, close);
    sift_pairs(simulation, sure);
    return !simulation->has_failed;
}

static void sort_by_digit(PairKeys keys[2], int shift, int bits) {
    uint32_t starts[1 << MOST_DIGIT_BITS];
    const uint32_t mask = (1U << bits) - 1;
    const uint64_t *from = keys[0].items;
    size_t count = keys[0].count;
    memset(starts, 0, (mask + 1) * sizeof *starts);
    for (size_t place = 0; place < count; place++) {
        starts[from[place] >> shift & mask]++;
    }
    for (uint32_t digit = 0, total = 0; digit <= mask; digit++) {
        uint32_t size = starts[digit];
        starts[digit] = total;
        total += size;
    }
    for (size_t place = 0; place < count; place++) {
        keys[1].items[starts[from[place] >> shift & mask]++] = from[place];
    }
    PairKeys sorted = {keys[1].items, count, keys[1].capacity};
    keys[1] = keys[0];
    keys[0] = sorted;
}

static void sort_keys(Simulation *simulation) {
    int bits = 32 - __builtin_clz((uint32_t)simulation->bodies->records.count);
    int digits = (bits + MOST_DIGIT_BITS - 1) / MOST_DIGIT_BITS;
    int digit_bits = (bits + digits - 1) / digits;
    for (int pass = 0; pass < 2 * digits && simulation->keys->count > 1; pass++) {
        sort_by_digit(simulation->keys, 32 * (pass / digits) + digit_bits * (pass % digits),
                      digit_bits);
    }
}

void search_pairs(Simulation *simulation) {
    size_t placed = 0;
    size_t earlier_others = simulation->others.count;
    simulation->crowd.count = 0;
    for (int round = 1;; round++) {
        place_proxies(simulation, placed);
        placed = simulation->awake.count;
        simulation->others.count = earlier_others;
        simulation->guarded.count = 0;
        simulation->stack.count = 0;
        if (!find_candidates(simulation)) {
            return;
        }
        for (size_t place = 0; place < simulation->stack.count; place++) {
            rigid_at(simulation, simulation->stack.items[place])->is_waiting = false;
            if (round < WAKING_ROUNDS) {
                wake_island(simulation, simulation->stack.items[place], simulation->epoch_start);
            }
        }
        if (simulation->awake.count == placed) {
            break;
        }
    }
    if (simulation->epoch == simulation->first_epoch) {
        simulation->unique_others = simulation->others.count;
    }
    sort_keys(simulation);
    table_merge(simulation);
    table_classify(simulation);
}
