// An event-driven simulation with a binary heap of predicted impacts. Those of one body at one
// moment form one collision.
#include "core/dynamics/flight.h"

#include "core/base/heap.h"
#include "core/dynamics/collision.h"
#include "core/dynamics/pair_events.h"
#include "core/dynamics/pair_search.h"
#include "core/dynamics/trajectory.h"
#include "core/dynamics/wall_guard.h"

#include <string.h>

// Impacts that are this near, as a share of the epoch, count as simultaneous.
#define SIMULTANEOUS_TIME 1e-8

// After a predicted hit that is none, the pair moves on by this share of the scale.
#define NEAR_MISS 0.05

enum {
    MOST_HITS = 64, // of one body in an epoch
    HIT_WORK = 100,
};

static inline bool is_sooner(const void *a, const void *b, const void *context) {
    (void)context;
    const Impact *first = a;
    const Impact *second = b;
    return first->time != second->time ? first->time < second->time
                                       : pair_key(first->pair) < pair_key(second->pair);
}

static void push_impact(Simulation *simulation, Impact impact) {
    if (allocated(simulation, ARRAY_RESERVE(&simulation->impacts, simulation->impacts.count + 1))) {
        heap_push(simulation->impacts.items, simulation->impacts.count++, sizeof impact, &impact,
                  is_sooner);
    }
}

static Impact pop_impact(Simulation *simulation) {
    Impact first = simulation->impacts.items[0];
    heap_remove_first(simulation->impacts.items, simulation->impacts.count--, sizeof first,
                      is_sooner);
    return first;
}

static void predict(Simulation *simulation, SlotPair pair, double from, uint32_t place) {
    RigidBody *a = rigid_at(simulation, pair.a);
    RigidBody *b = rigid_at(simulation, pair.b);
    if (a->is_waiting || b->is_waiting) {
        return;
    }
    double time = time_of_hit(simulation, a, b, greater(from, greater(a->time, b->time)));
    if (time < INFINITY) {
        push_impact(simulation, (Impact){time, pair, {a->hit_count, b->hit_count}, place});
    }
}

static bool is_current(const Simulation *simulation, const Impact *impact) {
    return rigid_at(simulation, impact->pair.a)->hit_count == impact->hit_counts[0] &&
           rigid_at(simulation, impact->pair.b)->hit_count == impact->hit_counts[1];
}

// The region of the rest of a body's flight. Others that have been deflected may have left their
// proxies too, so it is wider by the furthest that one has, up to twice this body's own reach.
static SearchRegion region_of(Simulation *simulation, const RigidBody *body) {
    double span = simulation->epoch_end - body->time;
    Vector end = body_position_at(body, simulation->epoch_end);
    double sag = (fabs(body->acceleration.x) + fabs(body->acceleration.y)) * span * span / 8;
    double deviation = vector_length(vector_subtract(end, body->expected));
    simulation->excursion = greater(simulation->excursion, deviation - body->leeway);
    SearchRegion region = region_of_path((Edge){body->position, end}, body->radius + sag);
    region.reach += lesser(simulation->excursion, 2 * region.reach);
    region.spread = region.reach;
    return region;
}

// A circle that holds both regions.
static SearchRegion region_round(const Simulation *simulation, const SearchRegion *first,
                                 const SearchRegion *second) {
    Vector offset = offset_between(simulation, first->center, second->center);
    return (SearchRegion){.center = vector_add_scaled(first->center, offset, 0.5),
                          .reach =
                              (greater(first->reach, second->reach) + vector_length(offset) / 2) *
                                  (1 + PROXY_RELATIVE_MARGIN) +
                              2 * rounding_at((float)second->center.x, (float)second->center.y)};
}

static bool may_reach(Simulation *simulation, RigidBody *a, RigidBody *b, double time) {
    double span = simulation->epoch_end - time;
    Vector offset =
        offset_between(simulation, body_position_at(b, time), body_position_at(a, time));
    double sag = vector_length(vector_subtract(a->acceleration, b->acceleration)) * span * span / 2;
    return pair_clearance(simulation, a, b, offset, time) <= sag + pair_skin(a, b) &&
           pair_least_gap(simulation, a, b, time) <= pair_travel(simulation, a, b, time, span);
}

static void predict_anew(Simulation *simulation, RigidBody *body, const SearchRegion *region) {
    keep_nearby(simulation, slot_of(simulation, body), region);
    body->is_near_wall = false;
    for (size_t place = 0; place < simulation->nearby.count; place++) {
        SlotPair pair = pair_order(simulation, simulation->nearby.items[place]);
        RigidBody *a = rigid_at(simulation, pair.a);
        RigidBody *b = rigid_at(simulation, pair.b);
        if (simulation->has_failed) {
            return;
        }
        if (pair_is_guarded(a, b)) {
            if (!may_reach(simulation, a, b, body->time)) {
                continue;
            }
            body->is_near_wall = true;
        }
        predict(simulation, pair, body->time, NO_INDEX);
    }
    body->has_left_proxy = body->is_near_wall;
}

static bool is_flying(const RigidBody *body) {
    return body->is_free && !body->is_asleep && !body->is_crowded;
}

static void arrive(Simulation *simulation, RigidBody *body, double time) {
    if (!is_flying(body) || time <= body->time) {
        return;
    }
    if (!body->has_first_start) {
        body->first_start = body->start;
        body->has_first_start = true;
    }
    body_advance(body, time);
    if (body->is_near_wall || body->has_left_proxy) {
        guard_body(simulation, body);
    }
    trajectory_continue(simulation, body);
}

// A body that has not moved in this epoch could wait at the same place for ever, unless it has just
// bounced off once.
static bool is_stalled(const Simulation *simulation, const RigidBody *body) {
    return body->time == simulation->epoch_start && body->hit_count != 1;
}

// The body stands still for the rest of the epoch, and may be left to the solver in the next. That
// would slow it, so a body that only lacks budget is left to it only if it has stalled.
static void make_wait(Simulation *simulation, RigidBody *body, bool is_for_solver) {
    if (is_flying(body)) {
        body->was_crowded |= is_for_solver || is_stalled(simulation, body);
        body->is_waiting = body->has_left_proxy = true;
        body->acceleration = (Vector){0, 0};
        body->time = simulation->epoch_end;
        body->hit_count++;
    }
}

static void wait_for_solver(Simulation *simulation, RigidBody *body) {
    make_wait(simulation, body, true);
}

// Whether flight can play a hit on this body. A sleeper that carries no load is woken to take part.
static bool can_be_hit(Simulation *simulation, RigidBody *body, double time) {
    if (body->is_asleep && body->is_free && !needs_solver(simulation, body)) {
        size_t first = simulation->awake.count;
        wake_after_search(simulation, body, time);
        for (size_t place = first; place < simulation->awake.count; place++) {
            RigidBody *woken = rigid_at(simulation, simulation->awake.items[place].slot);
            if (needs_solver(simulation, woken)) {
                wait_for_solver(simulation, woken);
            }
        }
    }
    return body->is_free ? !body->is_asleep && !body->is_crowded : !body->is_displacing;
}

static void add_pair(Simulation *simulation, Collision *collision, SlotPair pair, double time) {
    RigidBody *a = rigid_at(simulation, pair.a);
    RigidBody *b = rigid_at(simulation, pair.b);
    arrive(simulation, a, time);
    arrive(simulation, b, time);
    collision_add(simulation, collision, a, b, time);
}

static bool shares_free_body(const Simulation *simulation, SlotPair first, SlotPair second) {
    bool has_a =
        (first.a == second.a || first.a == second.b) && rigid_at(simulation, first.a)->is_free;
    bool has_b =
        (first.b == second.a || first.b == second.b) && rigid_at(simulation, first.b)->is_free;
    return has_a || has_b;
}

// Takes the other impacts of the same moment that share a free body with the first.
static void add_simultaneous(Simulation *simulation, Collision *collision, Impact first) {
    double until =
        first.time + SIMULTANEOUS_TIME * (simulation->epoch_end - simulation->epoch_start);
    Impact unrelated[MOST_POINTS];
    int unrelated_count = 0;
    uint64_t keys[MOST_JOINT_IMPACTS] = {pair_key(first.pair)};
    while (simulation->impacts.count > 0 && simulation->impacts.items->time <= until &&
           unrelated_count < MOST_POINTS && collision->count < MOST_JOINT_IMPACTS) {
        Impact next = pop_impact(simulation);
        bool is_known = !is_current(simulation, &next);
        for (int index = 0; index < collision->count; index++) {
            is_known |= keys[index] == pair_key(next.pair);
        }
        if (is_known) {
            continue;
        }
        const RigidBody *a = rigid_at(simulation, next.pair.a);
        const RigidBody *b = rigid_at(simulation, next.pair.b);
        if (shares_free_body(simulation, first.pair, next.pair) &&
            (a->is_free ? is_flying(a) : !a->is_displacing) &&
            (b->is_free ? is_flying(b) : !b->is_displacing)) {
            keys[collision->count] = pair_key(next.pair);
            add_pair(simulation, collision, next.pair, first.time);
        } else {
            unrelated[unrelated_count++] = next;
        }
    }
    while (unrelated_count > 0) {
        push_impact(simulation, unrelated[--unrelated_count]);
    }
}

// A pair that was found during the flight gets an entry only if its contact is left open.
static void insert_entry(Simulation *simulation, SolidPair entry) {
    PairTable *table = simulation->table;
    size_t place = table_place(table, entry.key);
    if (allocated(simulation, ARRAY_PUSH(&table->pairs, entry))) {
        size_t moved = table->pairs.count - 1 - place;
        memmove(table->pairs.items + place + 1, table->pairs.items + place, moved * sizeof entry);
        table->pairs.items[place] = entry;
        simulation->budget.left -= (int64_t)moved;
    }
}

// A body that is pinched is hit at one place again and again, and only the first is a new hit.
static void note_touching_place(ManifoldMemory *memories, int count, const PointMotion *motion) {
    ManifoldMemory *spare = memories + count - 1;
    while (spare > memories && spare->touches) {
        spare--;
    }
    *spare = (ManifoldMemory){.touches = 1,
                              .direction = {(float)motion->normal.x, (float)motion->normal.y},
                              .arms = {{(float)motion->arm_a.x, (float)motion->arm_a.y}}};
}

static void report(Simulation *simulation, const HitPoint *point, bool bounces, uint32_t place) {
    const PairFrame *frame = point->frame;
    SlotPair slots = {slot_of(simulation, frame->a), slot_of(simulation, frame->b)};
    const PairTable *table = simulation->table;
    SolidPair *found =
        place < table->pairs.count && table->pairs.items[place].key == pair_key(slots)
            ? &table->pairs.items[place]
            : table_find(table, slots);
    SolidPair fresh;
    SolidPair *pair = found ? found : &fresh;
    if (!found) {
        pair_start(simulation, slots, pair);
    }
    SolidHit hit = hit_at(simulation, frame, point->motion.arm_a, point->motion.arm_b,
                          point->motion.normal, 0);
    hit.speed = greater(point->motion.speed, 0);
    hit.slide = fabs(point->motion.slip);
    hit.impulse = point->impulse;
    bool is_elsewhere =
        pair->count > 0 && !pair->is_discs && pair->a == slots.a &&
        hit.speed > HOP_SECONDS * vector_length(pair_mover(frame->a, frame->b)->force) &&
        !is_touching_place(pair_memories(simulation, pair), pair->count, point->motion.arm_a,
                           point->motion.normal, frame->scale);
    pair->begin = NO_INDEX;
    pair_hit(simulation, pair, &hit, is_elsewhere ? HIT_ELSEWHERE : HIT_AGAIN, false);
    if (is_elsewhere && !bounces) {
        note_touching_place(pair_memories(simulation, pair), pair->count, &point->motion);
    }
    if (bounces && pair->is_open) {
        pair_end(simulation, pair, frame->time);
    }
    pair->begin = NO_INDEX;
    if (!found && pair->is_open) {
        insert_entry(simulation, fresh);
    }
}

// A pair that does not bounce slides on for the rest of the epoch.
static void settle(Simulation *simulation, const HitPoint *point) {
    RigidBody *a = point->frame->a;
    RigidBody *b = point->frame->b;
    Vector normal = point->motion.normal;
    // The force of a concave curve turns with the body. Held in one direction, it would add energy.
    double bending = lesser(point->motion.bending, 0);
    double pressing =
        vector_dot(vector_subtract(a->acceleration, b->acceleration), normal) + bending;
    double force = greater(pressing, 0) / (a->inverse_mass + b->inverse_mass);
    a->acceleration = vector_add_scaled(a->acceleration, normal, -force * a->inverse_mass);
    b->acceleration = vector_add_scaled(b->acceleration, normal, force * b->inverse_mass);
    pair_mover(a, b)->settled_on = slot_of(simulation, a->is_free ? b : a);
}

// A face that was lengthened for the sweep may foretell a hit where nothing touches. With no budget
// to look further, the pair waits.
static void look_past(Simulation *simulation, const PairFrame *frame, SlotPair pair) {
    if (work_budget_is_spent(&simulation->budget)) {
        make_wait(simulation, frame->a, false);
        make_wait(simulation, frame->b, false);
        return;
    }
    double rest = simulation->epoch_end - frame->time;
    double travel = pair_travel(simulation, frame->a, frame->b, frame->time, rest);
    if (travel > NEAR_MISS * frame->scale) {
        predict(simulation, pair, frame->time + rest * NEAR_MISS * frame->scale / travel, NO_INDEX);
    }
}

// The free bodies of a collision.
typedef struct {
    int count;
    RigidBody *bodies[2 * MOST_JOINT_IMPACTS];
    bool is_limited[2 * MOST_JOINT_IMPACTS];
} Deflected;

static void deflect(Simulation *simulation, Deflected *deflected, RigidBody *body) {
    bool is_listed = !body->is_free;
    for (int index = 0; index < deflected->count; index++) {
        is_listed |= deflected->bodies[index] == body;
    }
    if (!is_listed) {
        double limit = speed_limit_of(body->material);
        deflected->is_limited[deflected->count] = vector_square(body->velocity) > limit * limit;
        deflected->bodies[deflected->count++] = body;
        body->hit_count++;
        body->velocity = limited(body->velocity, limit);
        store_aim(simulation, body);
    }
}

// The bodies touch each other, so one search serves them all. With no budget for it, they wait.
static void fly_on(Simulation *simulation, const Collision *collision, const Deflected *deflected) {
    if (work_budget_is_spent(&simulation->budget)) {
        for (int index = 0; index < deflected->count; index++) {
            make_wait(simulation, deflected->bodies[index], false);
        }
        return;
    }
    SearchRegion regions[2 * MOST_JOINT_IMPACTS];
    SearchRegion whole = {.reach = 0};
    for (int index = 0; index < deflected->count; index++) {
        regions[index] = region_of(simulation, deflected->bodies[index]);
        whole = index == 0 ? regions[0] : region_round(simulation, &whole, &regions[index]);
    }
    gather_nearby(simulation, whole.center, whole.reach);
    for (int index = 0; index < deflected->count; index++) {
        // A body that its speed limit holds back would be hit again at once.
        if (deflected->is_limited[index] && collision_is_closing(collision)) {
            wait_for_solver(simulation, deflected->bodies[index]);
        } else {
            predict_anew(simulation, deflected->bodies[index], &regions[index]);
        }
    }
}

static void collide(Simulation *simulation, Impact impact) {
    Collision collision;
    collision.count = collision.point_count = 0;
    add_pair(simulation, &collision, impact.pair, impact.time);
    if (collision.point_count == 0) {
        look_past(simulation, collision.frames, impact.pair);
        return;
    }
    add_simultaneous(simulation, &collision, impact);
    collision_resolve(simulation, &collision);
    Deflected deflected;
    deflected.count = 0;
    for (int index = 0; index < collision.count; index++) {
        deflect(simulation, &deflected, collision.frames[index].a);
        deflect(simulation, &deflected, collision.frames[index].b);
    }
    for (int index = 0; index < collision.count; index++) {
        HitPoint point = collision_point(&collision, &collision.frames[index]);
        bool bounces =
            point.impulse > 0 && collision_restitution(simulation, &collision, point.frame) > 0;
        if (point.mass > 0 && point.motion.speed > -hit_tolerance(point.frame)) {
            report(simulation, &point, bounces, impact.place);
        }
        if (point.mass > 0 && !bounces) {
            settle(simulation, &point);
        }
    }
    fly_on(simulation, &collision, &deflected);
}

// When the budget is spent, a pair waits for the solver. But that would slow a fast elastic pair,
// so its hit is played all the same.
static bool can_afford(Simulation *simulation, const RigidBody *a, const RigidBody *b) {
    return !work_budget_is_spent(&simulation->budget) ||
           ((is_fast(a) || is_fast(b)) &&
            rule_of_groups(simulation, a->group, b->group)->material.restitution >= 1);
}

static void play(Simulation *simulation, Impact impact) {
    RigidBody *a = rigid_at(simulation, impact.pair.a);
    RigidBody *b = rigid_at(simulation, impact.pair.b);
    bool is_exact = can_afford(simulation, a, b) && a->hit_count < MOST_HITS &&
                    b->hit_count < MOST_HITS && can_be_hit(simulation, a, impact.time) &&
                    can_be_hit(simulation, b, impact.time);
    if (is_exact) {
        simulation->work.flight_hits++;
        simulation->budget.left -= HIT_WORK;
        collide(simulation, impact);
        return;
    }
    arrive(simulation, a, impact.time);
    arrive(simulation, b, impact.time);
    wait_for_solver(simulation, a);
    wait_for_solver(simulation, b);
}

// A prediction is costly, so it is made only if the gap is within reach. Two discs that fall
// together close no faster than they do now, and meet only if their line passes near enough.
static inline bool may_close(const Simulation *simulation, const SolidPair *pair) {
    const RigidBody *a = rigid_at(simulation, pair->a);
    const RigidBody *b = rigid_at(simulation, pair->b);
    double time = simulation->epoch_start;
    double span = simulation->epoch_end - time;
    double gap = pair->gap - SLOP * pair->scale;
    if (!pair->is_discs) {
        return b->morph || gap < 2 * pair_travel(simulation, a, b, time, span);
    }
    Vector offset = {pair->row.offset[0], pair->row.offset[1]};
    Vector velocity = vector_subtract(b->velocity, a->velocity);
    double radii = a->radius + b->radius;
    double aside = vector_cross(offset, velocity);
    bool closes =
        gap * (pair->gap + radii) <= 1.01 * positive_part(vector_dot(offset, velocity)) * span;
    bool meets = aside * aside <= 1.01 * radii * radii * vector_square(velocity);
    return (a->time != b->time) | !vector_equal(a->acceleration, b->acceleration) |
           (closes & meets);
}

// The pairs are sifted first, since a branch for each would be mispredicted.
static void predict_listed(Simulation *simulation) {
    const SolidPair *pairs = simulation->table->pairs.items;
    uint32_t *listed = simulation->listed_pairs.items;
    size_t count = 0;
    for (size_t place = 0; place < simulation->listed_pairs.count; place++) {
        listed[count] = listed[place];
        count += may_close(simulation, &pairs[listed[place]]);
    }
    for (size_t place = 0; place < count; place++) {
        const SolidPair *pair = &pairs[listed[place]];
        predict(simulation, (SlotPair){pair->a, pair->b}, simulation->epoch_start, listed[place]);
    }
}

void flight_play_hits(Simulation *simulation) {
    simulation->impacts.count = 0;
    simulation->excursion = 0;
    predict_listed(simulation);
    while (simulation->impacts.count > 0 && !simulation->has_failed) {
        Impact impact = pop_impact(simulation);
        if (is_current(simulation, &impact)) {
            play(simulation, impact);
        }
    }
}
