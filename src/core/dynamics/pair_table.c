// Builds each epoch's table of solid pairs from the last one's.
//
// A merge join of two sorted lists of pairs. Impulses pass from the old manifolds to the nearest
// points of the new ones, for warm starting.
#include "core/dynamics/pair_search.h"

#include "core/dynamics/pair_events.h"

#include <string.h>

// These are shares of the pair's scale.
#define CROWDING_OVERLAP 1e-3 // Flight cannot start from a deeper overlap.
#define RESTING_OVERLAP 0.02  // Bodies at rest overlap by less.
#define CRUSHING_OVERLAP 0.25 // So do bodies under a load.

// A pair is far ahead if its gap is more than this many times its scale.
#define FAR_GAP 2.0F

// Two bodies keep still if they move by less than this share of the scale in a second.
#define STILL_RATE 1e-4

// A body slides if it moves by more than so many times its scale in a second.
#define SLIDING_RATE 2.0F

enum {
    // A pair adds so much to its bodies' `crowding`. An elastic pair adds less, since a gas never
    // jams and keeps its energy best in flight.
    ELASTIC_CROWDING = 1,
    USUAL_CROWDING = 3,
    // Bodies that are made on one spot are parted a few pairs at a time, to bound the work.
    MOST_DEGREE = 24,
    SHORT_DEGREE = 6,   // when the budget runs short
    CONCAVE_WORK = 500, // what a pair of concave bodies usually costs
    PAIR_WORK = 6,
    HULL_WORK = 100,    // the least that a pair of polygons costs
    MANIFOLD_WORK = 12, // for packing it and reading it back
};

// What a pair remembers from the last epoch, or from before it slept.
typedef struct {
    const ManifoldMemory *items;
    int count;
} Memories;

// An overlap that a message has made is undone with no speed, unless the pair comes to carry a
// load. Any other is left to the soft contact, since a heap whose contacts gave way would collapse.
static void update_separating(SolidPair *pair, const RigidBody *a, const RigidBody *b) {
    double scale = pair->scale;
    // Bodies that overlap with no force and no motion were put there when others were parted.
    bool is_still = vector_square(vector_subtract(a->velocity, b->velocity)) <
                    STILL_RATE * STILL_RATE * scale * scale;
    bool is_idle = pair->force == 0 && (pair->is_separating || is_still);
    double depth = is_idle ? 0 : pair->is_open ? CRUSHING_OVERLAP : RESTING_OVERLAP;
    pair->is_separating = pair->gap < -depth * scale &&
                          (is_idle || (!pair->is_separating && (a->is_changed || b->is_changed)));
}

// For any other pair, which is nearly all, update_separating would change nothing.
static inline bool may_separate(const SolidPair *pair, const RigidBody *a, const RigidBody *b) {
    return RARELY(pair->is_separating || a->is_changed || b->is_changed ||
                  fabs(a->velocity.x - b->velocity.x) < STILL_RATE * pair->scale);
}

// A wall or an elastic partner that is far ahead is better met in flight, which keeps the energy at
// any speed. Inelastic bodies that are thrown together will soon be a crowd. An overlap makes a
// crowd at once, but an elastic pair bounces out of a slight one by itself.
static inline int32_t crowding_of(const SolidPair *pair, bool has_wall, bool needs_solver) {
    bool is_far = pair->gap > FAR_GAP * pair->scale;
    if (pair->row.material.restitution >= 1) {
        return ELASTIC_CROWDING * !is_far + CROWDED * (needs_solver | pair->is_separating);
    }
    bool overlaps = pair->gap < (float)-CROWDING_OVERLAP * pair->scale;
    return USUAL_CROWDING * !(has_wall & is_far) + CROWDED * (needs_solver | overlaps);
}

static inline void count_neighbour(Simulation *simulation, RigidBody *body, int32_t crowding) {
    body->degree++;
    if (RARELY((body->crowding += crowding) >= CROWDED)) {
        store_make_crowded(simulation, body);
    }
}

static inline void add_discs(const Simulation *simulation, SolidPair *pair, const RigidBody *a,
                             const RigidBody *b, const float offset[2]) {
    pair->scale = lesser_float(a->radius, b->radius);
    pair->trembles = false;
    pair->gap = sqrtf(offset[0] * offset[0] + offset[1] * offset[1]) - (a->radius + b->radius);
    pair->count = 1;
    pair->row.warm.normal[1] = 0;
    if (may_separate(pair, a, b) || RARELY(simulation->joints.list.count > 0)) {
        update_separating(pair, a, b);
        // The contact of two discs must not fight a rod between their centres.
        pair->is_separating |=
            pair->gap < 0 && joints_fix_distance(&simulation->joints, (SlotPair){pair->a, pair->b});
        pair->row.warm.normal[1] = pair->is_separating ? -pair->gap : 0;
    }
}

// The squares of the distances from an old manifold's points to a new one's: first both to the new
// first point, and then both to the second.
static inline Floats square_distances(const ManifoldMemory *old, const ManifoldMemory *memory) {
    Floats before = lanes_load(old->arms);
    Floats after = lanes_load(memory->arms);
    Floats x = SHUFFLE(before, before, 0, 2, 0, 2) - SHUFFLE(after, after, 0, 0, 2, 2);
    Floats y = SHUFFLE(before, before, 1, 3, 1, 3) - SHUFFLE(after, after, 1, 1, 3, 3);
    return x * x + y * y;
}

// An old manifold's forces go to the nearest new one that faces the same way, each to the nearer
// point. Any new point that is near a touching one counts as touching.
WIDE_INLINE void pass_on(const ManifoldMemory *old, ManifoldMemory *memories, int count,
                         float scale) {
    ManifoldMemory *heir = NULL;
    float least = INFINITY;
    unsigned to_second = 0;
    for (ManifoldMemory *memory = memories; memory < memories + count; memory++) {
        if (!(memory->direction[0] * old->direction[0] + memory->direction[1] * old->direction[1] >=
              (float)SAME_DIRECTION)) {
            continue;
        }
        Floats squares = square_distances(old, memory);
        unsigned near = lanes_bits(squares < scale * scale) & (old->touches | old->touches << 2);
        memory->touches |= (uint8_t)(((near & 3) != 0) | (near > 3) << 1);
        Floats swapped = SHUFFLE(squares, squares, 2, 3, 0, 1);
        Floats nearer = lanes_lesser(squares, swapped);
        if (!heir || nearer[0] + nearer[1] < least) {
            heir = memory;
            least = nearer[0] + nearer[1];
            to_second = lanes_bits(swapped < squares);
        }
    }
    if (heir) {
        heir->warm.normal[to_second & 1] += old->warm.normal[0];
        heir->warm.normal[to_second >> 1 & 1] += old->warm.normal[1];
        heir->warm.tangent += old->warm.tangent;
        heir->warm.rolling += old->warm.rolling * (float)(old->sign * heir->sign);
    }
}

// Gives a pair the memories of its manifolds, and its gap.
WIDE_INLINE void remember(Simulation *simulation, SolidPair *pair, uint32_t first, int count,
                          Memories old) {
    PairTable *table = simulation->table;
    const PackedManifold *manifolds = &simulation->manifolds.items[first];
    ManifoldMemory *memories = &table->memories.items[table->memories.count];
    float gap = INFINITY;
    pair->first_manifold = first;
    pair->count = (uint8_t)count;
    pair->first_memory = (uint32_t)table->memories.count;
    table->memories.count += (size_t)count;
    for (int index = 0; index < count; index++) {
        memories[index] = (ManifoldMemory){.sign = (int8_t)manifolds[index].sign};
        memcpy(memories[index].arms, manifolds[index].arms, sizeof memories->arms);
        memcpy(memories[index].direction, manifolds[index].direction, sizeof memories->direction);
        gap = lesser_float(gap, packed_gap(&manifolds[index]));
    }
    pair->gap = gap;
    for (int index = 0; index < old.count; index++) {
        pass_on(&old.items[index], memories, count, pair->scale);
    }
    simulation->budget.left -= MANIFOLD_WORK * count;
    simulation->reserved_work += 2 * ROW_WORK * simulation->substeps * count;
}

// Few of a pile's pairs get manifolds, so room is made for one pair at a time. There is also room
// for the one memory of each pair that SIMD has measured.
static bool make_room_for_manifolds(Simulation *simulation) {
    const size_t *counts = simulation->near_counts;
    PairTable *table = simulation->table;
    return allocated(
        simulation,
        ARRAY_RESERVE(&simulation->manifolds, simulation->manifolds.count + MOST_MANIFOLDS) &&
            ARRAY_RESERVE(&table->memories, table->memories.count + MOST_MANIFOLDS +
                                                counts[NEAR_CONVEX] + counts[NEAR_CONCAVE]));
}

// A sliding body may pass onto an edge of an outline for which it has no manifold: because there
// were too many, or because the edge was not yet under its corner. The second cause adds so little
// energy that any friction makes up for it.
static bool may_lack_faces(const SolidPair *pair, const RigidBody *a, const RigidBody *b,
                           int count) {
    bool slides_freely = count > 1 && !a->is_disc && pair->row.material.friction == 0;
    return (count == MOST_MANIFOLDS || slides_freely) && pair_uses_edges(a, b) &&
           speed_of_outline(a) > SLIDING_RATE * a->scale;
}

// This and add_convex return whether the pair needs the solver for a reason other than an overlap.
static bool add_manifolds(Simulation *simulation, SolidPair *pair, RigidBody *a, RigidBody *b,
                          Memories old) {
    if (!make_room_for_manifolds(simulation)) {
        return false;
    }
    uint32_t first = (uint32_t)simulation->manifolds.count;
    EpochManifolds found = epoch_manifolds_find(simulation, a, b, pair->is_open);
    if (found.count == 0) {
        return false;
    }
    pair->scale = simulation->manifolds.items[first].scale;
    pair->trembles = b->material->morphs;
    simulation->lacks_faces |= may_lack_faces(pair, a, b, found.count);
    remember(simulation, pair, first, found.count, old);
    update_separating(pair, a, b);
    pair_mover(a, b)->is_buried |=
        (!a->is_free || !b->is_free) &&
        (found.is_deep || pair->is_separating || pair->gap < -CRUSHING_OVERLAP * pair->scale);
    return found.needs_solver;
}

static inline bool add_convex(Simulation *simulation, SolidPair *pair, RigidBody *a, RigidBody *b,
                              uint32_t manifold, Memories old) {
    PackedManifold *packed = &simulation->manifolds.items[manifold];
    double span = simulation->epoch_end - simulation->epoch_start;
    bool may_round_off = greater(fabs(a->spin), fabs(b->spin)) * span >= SPINNING &&
                         packed_gap(packed) > (float)MARGIN * packed->scale;
    bool may_settle = !(a->is_crowded | b->is_crowded) &&
                      (!b->is_free || !vector_equal(a->acceleration, b->acceleration));
    bool is_settled =
        (may_round_off || may_settle) && epoch_manifold_refine(simulation, a, b, packed);
    pair->scale = packed->scale;
    remember(simulation, pair, manifold, 1, old);
    if (may_separate(pair, a, b)) {
        update_separating(pair, a, b);
    }
    if (!b->is_free) {
        double depth = DEEP * greater(a->shape->core_radius, DEEP * pair->scale);
        a->is_buried |=
            pair->is_separating || pair->gap < -lesser(depth, CRUSHING_OVERLAP * pair->scale);
        pair->trembles = b->material->morphs;
    }
    return is_settled | b->is_displacing;
}

typedef struct {
    RigidBody *rigid;
    const ManifoldMemory *old_memories;
    // This has all bits in the first epoch, so that a new step forgets each `begin`.
    uint32_t no_begin;
    uint16_t most_degree;
    bool has_many_concave; // The budget would not last for their pairs.
} Merge;

static inline void copy_entry(const Merge *merge, const SolidPair *previous, SolidPair *pair) {
    *pair = *previous;
    pair->begin |= merge->no_begin;
    pair->count = 0;
    pair->is_crowded = false;
}

// Starts the entry of a pair that was not in the last table.
static Memories start_entry(Simulation *simulation, const NearPair *near, SolidPair *pair) {
    const ContactMemory *parked =
        pair_start(simulation, (SlotPair){near->bodies.a, near->bodies.b}, pair);
    pair->is_discs = near->kind == NEAR_DISCS;
    if (!parked || parked->a != pair->a || parked->is_discs != pair->is_discs ||
        parked->count == 0) {
        return (Memories){NULL, 0};
    }
    pair->row.warm = parked->manifolds->warm;
    pair->force = parked->force;
    return (Memories){parked->manifolds, parked->count};
}

// What a pair remembers holds only if its bodies still have the same parts in it.
static inline Memories continue_entry(const Merge *merge, const NearPair *near,
                                      const SolidPair *previous, SolidPair *pair, bool is_discs) {
    copy_entry(merge, previous, pair);
    if (RARELY(previous->a != near->bodies.a || previous->is_discs != is_discs ||
               previous->count == 0)) {
        pair->a = near->bodies.a;
        pair->b = near->bodies.b;
        pair->is_discs = is_discs;
        pair->row.warm = (WarmStart){{0, 0}, 0, 0};
        return (Memories){NULL, 0};
    }
    return is_discs ? (Memories){NULL, 0}
                    : (Memories){merge->old_memories + previous->first_memory, previous->count};
}

// The hulls of concave bodies stand in when the budget runs short. If it would not last for all
// such pairs, those that are listed only for their speed get their hulls from the start.
static inline bool hulls_will_do(const Simulation *simulation, const Merge *merge,
                                 const NearPair *near) {
    const PackedManifold *hulls = &simulation->manifolds.items[near->manifold];
    return is_short_of_work(simulation) ||
           (merge->has_many_concave && packed_gap(hulls) > 2 * (float)MARGIN * hulls->scale);
}

static inline uint16_t most_degree(const Simulation *simulation) {
    return is_short_of_work(simulation) || is_pile(simulation, simulation->near.count)
               ? SHORT_DEGREE
               : MOST_DEGREE;
}

// Fills in the entry of a near pair, whose count stays 0 if it has no manifold. `previous` is its
// entry in the last table, or NULL. Returns whether the pair counts and has a body that is not
// crowded so far.
WIDE_INLINE bool enter_pair(Simulation *simulation, Merge *merge, const NearPair *near,
                            const SolidPair *previous, SolidPair *pair, bool is_discs) {
    Memories old = RARELY(!previous) ? start_entry(simulation, near, pair)
                                     : continue_entry(merge, near, previous, pair, is_discs);
    RigidBody *a = &merge->rigid[near->bodies.a];
    RigidBody *b = &merge->rigid[near->bodies.b];
    memcpy(pair->row.offset, near->bodies.offset, sizeof pair->row.offset);
    pair->row.material = rule_of_groups(simulation, a->group, b->group)->material;
    if (!is_discs && near->kind == NEAR_OTHER) {
        simulation->reserved_work -= HULL_WORK;
    }
    if (RARELY(a->degree >= merge->most_degree) && b->degree >= merge->most_degree / 2 &&
        !pair_is_guarded(a, b)) {
        return false;
    }
    bool needs_solver = false;
    if (is_discs) {
        add_discs(simulation, pair, a, b, near->bodies.offset);
    } else {
        needs_solver = near->kind == NEAR_CONVEX || (near->kind == NEAR_CONCAVE &&
                                                     hulls_will_do(simulation, merge, near))
                           ? add_convex(simulation, pair, a, b, near->manifold, old)
                           : add_manifolds(simulation, pair, a, b, old);
        merge->most_degree = most_degree(simulation);
        if (pair->count == 0) {
            return false;
        }
    }
    int32_t crowding = crowding_of(pair, !is_discs && !(a->is_free & b->is_free), needs_solver);
    pair->is_crowded = true;
    count_neighbour(simulation, a, crowding);
    count_neighbour(simulation, b, crowding);
    return (a->crowding & b->crowding) >= 0;
}

// This is kept out of the loop, which would otherwise run out of registers for the discs.
__attribute__((noinline)) static bool enter_other_pair(Simulation *simulation, Merge *merge,
                                                       const NearPair *near,
                                                       const SolidPair *previous, SolidPair *pair) {
    return enter_pair(simulation, merge, near, previous, pair, false);
}

static void take_spare_table(Simulation *simulation) {
    PairTable *table = simulation->tables;
    while (table == simulation->table || table == simulation->committed) {
        table++;
    }
    simulation->table = table;
}

// Makes room for the pairs of the merge, and for a sentinel after the last table. The memories get
// twice what SIMD has measured, so that make_room_for_manifolds seldom has to copy them.
static bool make_room(Simulation *simulation, PairTable *last) {
    const size_t *counts = simulation->near_counts;
    PairTable *table = simulation->table;
    table->pairs.count = table->memories.count = 0;
    return ARRAY_RESERVE(&last->pairs, last->pairs.count + 1) &&
           ARRAY_RESERVE_SCRATCH(&table->pairs, simulation->near.count + last->pairs.count + 1) &&
           ARRAY_RESERVE_SCRATCH(&table->memories,
                                 2 * (counts[NEAR_CONVEX] + counts[NEAR_CONCAVE])) &&
           ARRAY_RESERVE(&simulation->listed_pairs, simulation->near.count + 1);
}

// Passes the old entries that come before a key. An open contact stays in the table even if it is
// not near, until the step decides its end.
static inline void skip_to(const Merge *merge, uint64_t key, const SolidPair **old,
                           SolidPair **end) {
    for (; (*old)->key < key; ++*old) {
        if ((*old)->is_open) {
            copy_entry(merge, *old, (*end)++);
        }
    }
}

// A pair that is not open stays only if it has a manifold. The pairs that have a sparse body are
// listed, for table_classify.
static void join(Simulation *simulation, Merge merge, const SolidPair *old) {
    const NearPair *all = simulation->near.items;
    const uint32_t *order = simulation->near_order.items;
    SolidPair *first = simulation->table->pairs.items;
    SolidPair *end = first;
    uint32_t *listed = simulation->listed_pairs.items;
    for (size_t place = 0, count = simulation->near.count; place < count; place++) {
        const NearPair *near = &all[order[place]];
        skip_to(&merge, near->key, &old, &end);
        const SolidPair *previous = old->key == near->key && old->a != NO_INDEX ? old++ : NULL;
        *listed = (uint32_t)(end - first);
        listed += near->kind == NEAR_DISCS
                      ? enter_pair(simulation, &merge, near, previous, end, true)
                      : enter_other_pair(simulation, &merge, near, previous, end);
        if (!RARELY(end->count == 0) || end->is_open) {
            end++;
        }
    }
    skip_to(&merge, UINT64_MAX, &old, &end);
    simulation->table->pairs.count = (size_t)(end - first);
    simulation->listed_pairs.count = (size_t)(listed - simulation->listed_pairs.items);
}

void table_merge(Simulation *simulation) {
    PairTable *last = simulation->table;
    const size_t *counts = simulation->near_counts;
    take_spare_table(simulation);
    simulation->lacks_faces = false;
    if (!allocated(simulation, make_room(simulation, last))) {
        return;
    }
    last->pairs.items[last->pairs.count].key = UINT64_MAX;
    simulation->reserved_work = HULL_WORK * (int64_t)counts[NEAR_OTHER];
    join(simulation,
         (Merge){simulation->rigid.items, last->memories.items,
                 simulation->epoch == simulation->first_epoch ? NO_INDEX : 0,
                 most_degree(simulation),
                 CONCAVE_WORK * (int64_t)counts[NEAR_CONCAVE] > simulation->budget.left},
         last->pairs.items);
    simulation->budget.left -= PAIR_WORK * (int64_t)simulation->near.count;
    simulation->reserved_work = 0;
}
