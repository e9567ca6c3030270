// Sifts the broad phase's candidates for the solid pairs that may touch, finds the manifolds of the
// convex ones by SIMD, and sorts them all by a radix sort.
#include "core/dynamics/pair_geometry.h"
#include "core/dynamics/pair_search.h"

#include <string.h>

// This many times its radius covers a body and its skin.
#define LEAST_CLEARANCE 1.05

// Floats can measure a body against a wall of this many times its scale.
#define LARGEST_WALL 64

enum { MOST_DIGIT_BITS = 11, CANDIDATE_WORK = 2, CONVEX_WORK = 4, CORNER_WORK = 2 };

// Whether the bounding circles may come within their margins in the epoch. The square of their
// distance is convex in time, so its tangent at the start is a lower bound.
static inline bool circles_are_near(const RigidBody *a, const RigidBody *b, Vector offset,
                                    double span) {
    double reach = (a->radius + a->margin) + (b->radius + b->margin);
    double approach = vector_dot(offset, vector_subtract(a->velocity, b->velocity));
    return vector_square(offset) + span * (approach - fabs(approach)) < reach * reach;
}

static inline ConvexBody convex_body(const RigidBody *body) {
    const Convex *hull = &body->shape->hull;
    Vector center = rotation_apply(body->rotation, vector_subtract(hull->center, body->pivot));
    return (ConvexBody){{(float)center.x, (float)center.y},
                        (float)body->rotation.cosine,
                        (float)body->rotation.sine,
                        {(float)body->velocity.x, (float)body->velocity.y},
                        (float)body_visible_spin(body),
                        body->margin,
                        (float)hull->radius,
                        (float)hull->inner_radius,
                        body->radius,
                        body->scale,
                        {body->shape->corners},
                        convex_form(body->shape),
                        body->leeway};
}

static inline ConvexPair convex_pair(SlotPair pair, Vector offset) {
    return (ConvexPair){{(float)offset.x, (float)offset.y}, pair.a, pair.b};
}

// A wall that the body's path misses is listed only if a bounce could bring the body to it. The
// solver would take it for a plane, and a fast body could bounce off one that it should have
// passed. Far from the path, a small wall is only guarded, since there may be thousands.
static bool guarded_pair_is_near(Simulation *simulation, RigidBody *a, RigidBody *b,
                                 Vector offset) {
    double clearance =
        pair_clearance(simulation, a, b, offset, simulation->epoch_start) - (a->margin + b->margin);
    if (clearance > a->leeway + b->leeway) {
        return false;
    }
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
    return clearance <= FURTHEST_DETOUR * (a->radius + b->radius);
}

static bool has_manifolds(Simulation *simulation, RigidBody *a, RigidBody *b) {
    Manifolds found;
    PairFrame frame = pair_frame(simulation, a, b, simulation->epoch_start);
    pair_manifolds(simulation, &frame, simulation->epoch_end - frame.time, a->margin + b->margin,
                   &found);
    return found.count > 0;
}

// Whether B is a convex wall that floats are precise enough for.
static bool is_plain_wall(const Simulation *simulation, const RigidBody *a, const RigidBody *b) {
    return a->is_plain && !a->is_concave && !b->is_free && !pair_uses_edges(a, b) &&
           b->shape->pieces.count == 1 && b->shape->hull.count > 1 &&
           b->radius < LARGEST_WALL * a->scale &&
           !may_meet_two_copies(simulation, a, b, simulation->epoch_start);
}

// Such a body wakes no other. Two that are only just near could otherwise wake each other in turn
// for ever.
static bool is_resting(const RigidBody *body) {
    return body->is_free && body->quiet_checks > 0 && !body->has_strayed && !body->is_changed;
}

// A sleeping body is noted in `stack`, and its pair is listed in the next round.
static void sift_solid_pair(Simulation *simulation, SlotPair pair) {
    pair = pair_order(simulation, pair);
    RigidBody *a = rigid_at(simulation, pair.a);
    RigidBody *b = rigid_at(simulation, pair.b);
    double time = simulation->epoch_start;
    Vector offset = offset_between(simulation, b->position, a->position);
    if (simulation->has_failed ||
        !(pair_is_guarded(a, b)
              ? guarded_pair_is_near(simulation, a, b, offset)
              : may_meet_two_copies(simulation, a, b, time) ||
                    circles_are_near(a, b, offset, simulation->epoch_end - time))) {
        return;
    }
    RigidBody *sleeper = a->is_asleep && a->is_free ? a : b->is_asleep && b->is_free ? b : NULL;
    if (!sleeper && is_plain_wall(simulation, a, b)) {
        ARRAY_APPEND(&simulation->convex_pairs, convex_pair(pair, offset));
    } else if (!sleeper) {
        NearKind kind = pair_is_discs(simulation, a, b, time) ? NEAR_DISCS : NEAR_OTHER;
        ConvexPair bodies = kind == NEAR_DISCS && pair.a > pair.b
                                ? convex_pair((SlotPair){pair.b, pair.a}, vector_negate(offset))
                                : convex_pair(pair, offset);
        simulation->near_counts[kind]++;
        ARRAY_APPEND(&simulation->near, (NearPair){bodies, pair_key(pair), kind, 0});
    } else if (!sleeper->is_marked && !is_resting(sleeper == a ? b : a) &&
               (sleeper->is_buried || has_manifolds(simulation, a, b))) {
        sleeper->is_marked = true;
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

// What the test below needs of a wall. Most of the pairs with one wall come together in the list.
typedef struct {
    uint32_t slot;
    uint32_t version; // This is 0 if no known distance can be trusted.
    Transform pose;
    Vector travel;
    double turn;
} WallMotion;

static WallMotion motion_of_wall(Simulation *simulation, uint32_t slot) {
    const RigidBody *wall = store_meet(simulation, slot);
    double span = simulation->epoch_end - simulation->epoch_start;
    bool is_known =
        has_many_edges(wall->geometry) && !wall->morph && !torus_wraps(torus_of(simulation));
    return (WallMotion){slot,
                        is_known ? wall->version : 0,
                        {wall->position, wall->rotation},
                        vector_scale(wall->velocity, span),
                        fabs(wall->spin) * span};
}

// Whether a free body's known distance from a wall's outline rules out a contact in this epoch.
// Most of the bodies in a container pass this test.
static inline bool is_clear_of(const RigidBody *body, const WallMotion *wall, double release) {
    const WallDistance *known = &body->walls[wall->slot % 2];
    Vector offset = vector_subtract(body->position, wall->pose.position);
    Vector travel = vector_absolute(
        vector_subtract(vector_subtract(body->expected, body->position), wall->travel));
    double way = travel.x + travel.y;
    way += wall->turn * (fabs(offset.x) + fabs(offset.y) + way);
    return known->version == wall->version &&
           wall_is_further(known, rotation_undo(wall->pose.rotation, offset),
                           (float)LEAST_CLEARANCE * body->radius + body->leeway + way + release);
}

// Whether two dynamic bodies are plain, awake and solid to each other, and can meet in one way
// only.
static bool is_plain_pair(Simulation *simulation, SlotPair pair) {
    const RigidBody *a = rigid_at(simulation, pair.a);
    const RigidBody *b = rigid_at(simulation, pair.b);
    return a->plain_group != NO_INDEX && b->plain_group != NO_INDEX &&
           pair_rule(simulation, pair)->response == RESPONSE_BOUNCE &&
           !may_meet_two_copies(simulation, a, b, simulation->epoch_start);
}

// One body of the pair is not dynamic. A wall that no body has met is left alone.
static inline bool is_clear_of_wall(Simulation *simulation, SlotPair pair, WallMotion *wall) {
    const Bodies *bodies = simulation->bodies;
    pair = bodies_have(bodies, pair.a, BODY_DYNAMIC) ? pair : (SlotPair){pair.b, pair.a};
    if (!bodies_have(bodies, pair.a, BODY_DYNAMIC)) {
        return false;
    }
    if (RARELY(pair.b != wall->slot)) {
        if (!bodies->records.items[pair.b].has_rigid_body) {
            return false;
        }
        *wall = motion_of_wall(simulation, pair.b);
    }
    const RigidBody *body = rigid_at(simulation, pair.a);
    return wall->version != 0 && body->is_free && !body->is_asleep &&
           is_clear_of(body, wall, simulation->step.rules.release);
}

// Decides the two commonest kinds of pair, and leaves the others in the list: two plain bodies, and
// a body that is clear of a wall. What holds for two plain bodies holds for any two of the same
// groups, unless there are pins or a torus. No branch depends on whether they are near.
static void sift_common_pairs(Simulation *simulation, SlotPairs *pairs) {
    const uint8_t *flags = simulation->bodies->flags.items;
    const RigidBody *rigid = simulation->rigid.items;
    uint32_t groups[2] = {NO_INDEX - 1, NO_INDEX - 1}; // of the last plain pair; no body has this
    const bool groups_decide =
        simulation->joints.pins.count == 0 && !torus_wraps(torus_of(simulation));
    WallMotion wall = {.slot = NO_INDEX};
    const double span = simulation->epoch_end - simulation->epoch_start;
    NearPair *near = simulation->near.items;
    ConvexPair *convex = simulation->convex_pairs.items;
    SlotPair *kept = pairs->items;
    for (const SlotPair *each = pairs->items, *end = each + pairs->count; each < end; each++) {
        uint32_t lower = each->a < each->b ? each->a : each->b;
        SlotPair pair = {lower, each->a ^ each->b ^ lower};
        const RigidBody *a = &rigid[pair.a];
        const RigidBody *b = &rigid[pair.b];
        if (!(flags[pair.a] & flags[pair.b] & BODY_DYNAMIC)) {
            *kept = *each;
            kept += !is_clear_of_wall(simulation, *each, &wall);
            continue;
        }
        Vector offset = vector_subtract(a->position, b->position);
        if (RARELY(a->plain_group != groups[0] || b->plain_group != groups[1])) {
            if (!is_plain_pair(simulation, pair)) {
                *kept++ = *each;
                continue;
            }
            if (groups_decide) {
                groups[0] = a->plain_group;
                groups[1] = b->plain_group;
            }
            offset = torus_shortest(torus_of(simulation), offset);
        }
        bool is_near = circles_are_near(a, b, offset, span);
        if (a->is_disc & b->is_disc) {
            *near = (NearPair){convex_pair(pair, offset), hash_key(pair.a, pair.b), NEAR_DISCS, 0};
            near += is_near;
        } else if (greater_float(a->size, b->size) < 2 * lesser_float(a->size, b->size)) {
            *convex = a->size > b->size
                          ? convex_pair((SlotPair){pair.b, pair.a}, vector_negate(offset))
                          : convex_pair(pair, offset);
            convex += is_near;
        } else {
            *kept++ = *each;
        }
    }
    simulation->near.count = (size_t)(near - simulation->near.items);
    simulation->convex_pairs.count = (size_t)(convex - simulation->convex_pairs.items);
    pairs->count = (size_t)(kept - pairs->items);
}

bool near_pairs_find(Simulation *simulation) {
    SlotPairs *close = &simulation->candidates[0];
    SlotPairs *sure = &simulation->candidates[1];
    if (!broad_phase_update(simulation->broad, simulation->bodies, simulation->filter,
                            simulation->space, simulation->problem) ||
        !broad_phase_close_pairs(simulation->broad, simulation->bodies, simulation->space, close,
                                 simulation->problem)) {
        simulation->has_failed = true;
        return false;
    }
    if (!allocated(simulation,
                   ARRAY_RESERVE_SCRATCH(&simulation->near, close->count + 1) &&
                       ARRAY_RESERVE(&simulation->convex_pairs, close->count + WIDEST_BATCH))) {
        return false;
    }
    simulation->work.candidates += close->count;
    memset(simulation->near_counts, 0, sizeof simulation->near_counts);
    sift_common_pairs(simulation, close);

    sure->count = 0;
    if (!allocated(simulation,
                   ARRAY_RESERVE(&simulation->others, simulation->others.count + close->count) &&
                       simulation->broad->filter->boxes(simulation->bodies->proxies.items,
                                                        simulation->space, close, sure))) {
        return false;
    }
    // Only the pairs that are left count, since the others depend on the broad phase's history.
    simulation->budget.left -=
        CANDIDATE_WORK * (int64_t)(simulation->near.count + close->count + sure->count);
    sift_pairs(simulation, close);
    sift_pairs(simulation, sure);
    return !simulation->has_failed;
}

// The pairs with a wall are the last in the list, and may be the only ones. Returns the most
// corners that a body has, or those of a box if they are more.
static int describe_convex_bodies(Simulation *simulation) {
    ConvexBody *records = simulation->convex_bodies.items;
    const ConvexPair *pairs = simulation->convex_pairs.items;
    size_t count = simulation->convex_pairs.count;
    int corners = 4;
    for (; count > 0 && !rigid_at(simulation, pairs[count - 1].b)->is_free; count--) {
        ConvexPair pair = pairs[count - 1];
        records[pair.a] = convex_body(rigid_at(simulation, pair.a));
        records[pair.b] = convex_body(rigid_at(simulation, pair.b));
        records[pair.b].scale = INFINITY;
    }
    for (size_t place = 0; place < simulation->awake.count && count > 0; place++) {
        uint32_t slot = simulation->awake.items[place].slot;
        const RigidBody *body = rigid_at(simulation, slot);
        if (body->is_plain) {
            records[slot] = convex_body(body);
            corners = body->shape->hull.count > corners ? body->shape->hull.count : corners;
        }
    }
    return corners;
}

// Lists the convex pairs that have a manifold.
static void keep_found(Simulation *simulation) {
    const ConvexPair *pairs = simulation->convex_pairs.items;
    const ConvexBody *bodies = simulation->convex_bodies.items;
    const PackedManifold *manifolds = simulation->manifolds.items;
    NearPair *first = simulation->near.items + simulation->near.count;
    NearPair *end = first;
    for (size_t place = 0, count = simulation->convex_pairs.count; place < count; place++) {
        end->manifold = (uint32_t)place + 1;
        end += manifolds[place + 1].side != 0;
    }
    size_t concave = 0;
    for (NearPair *near = first; near < end; near++) {
        ConvexPair pair = near->bodies = pairs[near->manifold - 1];
        bool is_concave = (bodies[pair.a].form | bodies[pair.b].form) & IS_CONCAVE;
        near->key = pair_key((SlotPair){pair.a, pair.b});
        near->kind = is_concave ? NEAR_CONCAVE : NEAR_CONVEX;
        concave += is_concave;
    }
    simulation->near_counts[NEAR_CONCAVE] = concave;
    simulation->near_counts[NEAR_CONVEX] = (size_t)(end - first) - concave;
    simulation->near.count += (size_t)(end - first);
}

// Finds a manifold for each of the convex pairs, after the one that pads the solver's batches.
static bool find_convex_manifolds(Simulation *simulation) {
    size_t count = simulation->convex_pairs.count;
    size_t width = simulation->kernel->width;
    size_t padded = (count + width - 1) / width * width;
    ConvexPair *pairs = simulation->convex_pairs.items;
    if (!ARRAY_RESERVE(&simulation->convex_bodies, simulation->bodies->records.count)) {
        return false;
    }
    int corners = describe_convex_bodies(simulation);
    for (size_t place = count; place < padded; place++) {
        pairs[place] = pairs[count - 1];
    }
    simulation->kernel->find_manifolds(
        &(ConvexBatch){simulation->convex_bodies.items, pairs, simulation->manifolds.items + 1,
                       padded, (float)(simulation->epoch_end - simulation->epoch_start)});
    simulation->manifolds.count += count;
    simulation->work.manifolds += count;
    simulation->budget.left -= (CONVEX_WORK + CORNER_WORK * corners) * (int64_t)count;
    keep_found(simulation);
    return true;
}

// The guarded pairs get their manifolds later. Room for two each is a guess that spares a copy.
static bool add_convex_pairs(Simulation *simulation) {
    static const PackedManifold padding = {.face_normal = {1, 0},
                                           .low = -INFINITY,
                                           .high = INFINITY,
                                           .height = 1,
                                           .gaps = {0, NO_SECOND_POINT}};
    size_t count = simulation->convex_pairs.count;
    bool uses_simd = count > 0 && !is_pile(simulation, count);
    simulation->manifolds.count = 0;
    if (!ARRAY_RESERVE_SCRATCH(&simulation->manifolds, 1 + WIDEST_BATCH + (uses_simd ? count : 0) +
                                                           2 * simulation->guarded.count)) {
        return false;
    }
    ARRAY_APPEND(&simulation->manifolds, padding);
    if (uses_simd) {
        return find_convex_manifolds(simulation);
    }
    for (size_t place = 0; place < count; place++) {
        ConvexPair pair = simulation->convex_pairs.items[place];
        ARRAY_APPEND(&simulation->near,
                     (NearPair){pair, pair_key((SlotPair){pair.a, pair.b}), NEAR_OTHER, 0});
    }
    simulation->near_counts[NEAR_OTHER] += count;
    return true;
}

// One pass of a counting sort. `from` may be NULL, for the order in which the pairs were listed.
static inline void sort_by_digit(const NearPairs *near, int shift, int bits, const uint32_t *from,
                                 uint32_t *to) {
    uint32_t starts[1 << MOST_DIGIT_BITS];
    const uint32_t mask = (1U << bits) - 1;
    const NearPair *pairs = near->items;
    const uint32_t count = (uint32_t)near->count;
    memset(starts, 0, (mask + 1) * sizeof *starts);
    for (uint32_t place = 0; place < count; place++) {
        starts[pairs[place].key >> shift & mask]++;
    }
    for (uint32_t digit = 0, total = 0; digit <= mask; digit++) {
        uint32_t size = starts[digit];
        starts[digit] = total;
        total += size;
    }
    for (uint32_t place = 0; place < count; place++) {
        uint32_t index = from ? from[place] : place;
        to[starts[pairs[index].key >> shift & mask]++] = index;
    }
}

// The passes alternate between the two halves of `near_order`, and the last writes the first half.
static bool sort_pairs(Simulation *simulation) {
    const NearPairs *near = &simulation->near;
    if (!ARRAY_RESERVE_SCRATCH(&simulation->near_order, 2 * near->count + 1)) {
        return false;
    }
    uint32_t *halves[] = {simulation->near_order.items, simulation->near_order.items + near->count};
    halves[0][0] = 0;
    int bits = 32 - __builtin_clz((uint32_t)simulation->bodies->records.count);
    int digits = (bits + MOST_DIGIT_BITS - 1) / MOST_DIGIT_BITS;
    int digit_bits = (bits + digits - 1) / digits;
    for (int pass = 0; pass < 2 * digits && near->count > 1; pass++) {
        sort_by_digit(near, 32 * (pass / digits) + digit_bits * (pass % digits), digit_bits,
                      pass > 0 ? halves[pass % 2] : NULL, halves[1 - pass % 2]);
    }
    return true;
}

bool near_pairs_finish(Simulation *simulation) {
    return allocated(simulation, add_convex_pairs(simulation) && sort_pairs(simulation));
}
