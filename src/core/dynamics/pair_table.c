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

// Two bodies keep still if they move by less than this share of the scale in a second.
#define STILL_RATE 1e-4

// A body sinks onto a trembling outline with this time constant.
#define TREMOR_SECONDS 2.0F

// A body spins if it turns by this many radians in an epoch.
#define SPINNING 0.2

enum {
    // A pair adds so much to its bodies' `crowding`. An elastic pair adds less, since a gas never
    // jams and keeps its energy best in flight.
    ELASTIC_CROWDING = 1,
    USUAL_CROWDING = 3,
    // Bodies that are made on one spot are parted a few pairs at a time, to bound the work.
    MOST_DEGREE = 24,
    SHORT_DEGREE = 6,   // when the budget runs short
    CONCAVE_WORK = 500, // what a pair of concave bodies usually costs
    BUSY_DEGREES = 8,   // Two bodies with so many pairs could soon use up the solver's colours.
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
static inline void update_separating(SolidPair *pair, const RigidBody *a, const RigidBody *b) {
    double scale = pair->scale;
    // Bodies that overlap with no force and no motion were put there when others were parted.
    bool is_still = vector_square(vector_subtract(a->velocity, b->velocity)) <
                    STILL_RATE * STILL_RATE * scale * scale;
    if (!(is_still | pair->is_separating | a->is_changed | b->is_changed)) {
        return;
    }
    bool is_idle = pair->force == 0 && (pair->is_separating || is_still);
    double depth = is_idle ? 0 : pair->is_open ? CRUSHING_OVERLAP : RESTING_OVERLAP;
    pair->is_separating = pair->gap < -depth * scale &&
                          (is_idle || (!pair->is_separating && (a->is_changed || b->is_changed)));
}

// An elastic pair bounces out of a slight overlap by itself.
static inline bool is_overlapping(const SolidPair *pair) {
    return pair->row.material.restitution < 1 ? pair->gap < (float)-CROWDING_OVERLAP * pair->scale
                                              : pair->is_separating;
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
    update_separating(pair, a, b);
    // The contact of two discs must not fight a rod between their centres.
    if (RARELY(simulation->joints.list.count > 0) && pair->gap < 0) {
        pair->is_separating |=
            joints_fix_distance(&simulation->joints, (SlotPair){pair->a, pair->b});
    }
    pair->row.warm.normal[1] = pair->is_separating ? -pair->gap : 0;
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

// Whether some point is pressed against the other body, and could only hop too briefly to bounce.
static bool is_settling(const Simulation *simulation, const PairFrame *frame,
                        const Manifold *manifolds, int count) {
    for (const Manifold *manifold = manifolds; manifold < manifolds + count; manifold++) {
        for (int point = 0; point < manifold->count; point++) {
            PointMotion motion = point_motion(simulation, frame, manifold, point);
            double square = motion.closing * motion.closing +
                            2 * greater(motion.pressing, 0) * greater(motion.gap, 0);
            if (square < motion.least_hop * motion.least_hop) {
                return true;
            }
        }
    }
    return false;
}

// The solver takes a face to be endless, so that of a spinning body would strike a distant point
// like a long bat. Such a point meets the body's bounding circle instead. Returns whether it does.
static bool round_off(const PairFrame *frame, double span, Manifold *manifold) {
    const RigidBody *reference = manifold->a_is_reference ? frame->a : frame->b;
    if (fabs(body_visible_spin(reference)) * span < SPINNING) {
        return false;
    }
    Vector pivot =
        manifold->a_is_reference ? (Vector){0, 0} : vector_add(frame->offset, manifold->shift);
    Vector arms[] = {vector_subtract(manifold->anchors[0], pivot),
                     vector_subtract(manifold->anchors[manifold->count - 1], pivot)};
    int nearer = vector_square(arms[1]) < vector_square(arms[0]);
    double distance = vector_length(arms[nearer]);
    double gap = distance - reference->radius - manifold->radius;
    if (gap > MARGIN * frame->scale) {
        manifold->normal = manifold->face_normal = vector_scale(arms[nearer], 1 / distance);
        manifold->anchors[0] = manifold->anchors[1] = manifold->anchors[nearer];
        manifold->gaps[0] = gap;
        manifold->height = manifold->distance = distance;
        manifold->low = manifold->high = 0;
        manifold->count = 1;
    }
    return gap > MARGIN * frame->scale;
}

static inline float narrowed_gap(float gap, float band, float share) {
    return gap - (1 - share) * clamp_float(gap, 0, band);
}

// A body that lay on a noisy outline would drop into each dip and be knocked out of it again. So a
// small gap counts for only a share of itself, and the body rides on the peaks of the noise, as an
// envelope follower does.
static void ride_tremor(const Morph *morph, const Geometry *rider, float span,
                        PackedManifold *packed) {
    float band = (float)lesser(morph_tremor(rider), morph->longest_move);
    float share = lesser_float(span / TREMOR_SECONDS, 1);
    float nearest = packed_gap(packed);
    packed->sweep_speed = (narrowed_gap(nearest, band, share) -
                           narrowed_gap(nearest - packed->sweep_speed * span, band, share)) /
                          span;
    float first = narrowed_gap(packed->gaps[0], band, share);
    packed->standoff += packed->gaps[0] - first;
    packed->gaps[0] = first;
    packed->gaps[1] = narrowed_gap(packed->gaps[1], band, share);
}

// Of the manifolds that are listed only for the pair's speed, this keeps the nearest at most.
static void drop_far_manifolds(Manifolds *found, double scale) {
    double most = greater(manifold_gap(manifolds_nearest(found)), 2 * MARGIN * scale);
    for (int index = found->count; index-- > 0;) {
        if (manifold_gap(&found->items[index]) > most) {
            found->items[index] = found->items[--found->count];
        }
    }
}

// This and add_convex return whether the pair needs the solver for a reason other than an overlap.
static bool add_manifolds(Simulation *simulation, SolidPair *pair, RigidBody *a, RigidBody *b,
                          Memories old) {
    PairFrame frame = pair_frame(simulation, a, b, simulation->epoch_start);
    bool has_wall = !a->is_free || !b->is_free;
    double margin =
        has_wall ? a->leeway + b->leeway + pair_mover(a, b)->margin : a->margin + b->margin;
    Manifolds found;
    pair_manifolds(simulation, &frame, simulation->epoch_end - frame.time,
                   greater(margin, MARGIN * frame.scale), &found);
    if (found.count == 0) {
        return false;
    }
    if (!pair_is_guarded(a, b) && a->degree + b->degree >= BUSY_DEGREES) {
        drop_far_manifolds(&found, frame.scale);
    }
    uint32_t first = (uint32_t)simulation->manifolds.count;
    pair->scale = (float)frame.scale;
    pair->trembles = b->material->morphs;
    for (Manifold *manifold = found.items; manifold < found.items + found.count; manifold++) {
        round_off(&frame, simulation->epoch_end - frame.time, manifold);
        PackedManifold *packed = &simulation->manifolds.items[simulation->manifolds.count++];
        manifold_pack(manifold, frame.offset, frame.scale, packed);
        if (b->morph) {
            packed->advance = (float)-vector_dot(manifold->flow, manifold_direction(manifold));
            packed->flow_speed = (float)manifold_flow_speed(simulation, &frame, manifold);
            packed->sweep_speed = (float)manifold_sweep_speed(simulation, b, manifold);
            if (pair->is_open) {
                ride_tremor(b->morph, a->geometry, (float)(simulation->epoch_end - frame.time),
                            packed);
            }
        }
    }
    remember(simulation, pair, first, found.count, old);
    update_separating(pair, a, b);
    pair_mover(a, b)->is_buried |= has_wall && (found.is_deep || pair->is_separating ||
                                                pair->gap < -CRUSHING_OVERLAP * frame.scale);
    return a->is_crowded || b->is_crowded || a->is_displacing || b->is_displacing ||
           is_settling(simulation, &frame, found.items, found.count);
}

// Most manifolds that SIMD has found need neither of the two functions above. Returns whether the
// pair is settling.
static bool refine_convex(Simulation *simulation, RigidBody *a, RigidBody *b,
                          PackedManifold *packed) {
    PairFrame frame = pair_frame(simulation, a, b, simulation->epoch_start);
    Manifold manifold = manifold_unpack(packed, frame.offset, (Vector){0, 0});
    if (round_off(&frame, simulation->epoch_end - frame.time, &manifold)) {
        manifold_pack(&manifold, frame.offset, frame.scale, packed);
    }
    return is_settling(simulation, &frame, &manifold, 1);
}

static inline bool add_convex(Simulation *simulation, SolidPair *pair, RigidBody *a, RigidBody *b,
                              uint32_t manifold, Memories old) {
    PackedManifold *packed = &simulation->manifolds.items[manifold];
    double span = simulation->epoch_end - simulation->epoch_start;
    bool may_round_off = greater(fabs(a->spin), fabs(b->spin)) * span >= SPINNING &&
                         packed_gap(packed) > (float)MARGIN * packed->scale;
    bool may_settle = !(a->is_crowded | b->is_crowded) &&
                      (!b->is_free || !vector_equal(a->acceleration, b->acceleration));
    bool is_settled = (may_round_off || may_settle) && refine_convex(simulation, a, b, packed);
    pair->scale = packed->scale;
    remember(simulation, pair, manifold, 1, old);
    update_separating(pair, a, b);
    if (!b->is_free) {
        double depth = DEEP * greater(a->shape->core_radius, DEEP * pair->scale);
        a->is_buried |=
            pair->is_separating || pair->gap < -lesser(depth, CRUSHING_OVERLAP * pair->scale);
        pair->trembles = b->material->morphs;
    }
    return is_settled | b->is_displacing;
}

// What a merge has at hand. No store can change a local copy, so the compiler keeps it in
// registers.
typedef struct {
    RigidBody *rigid;
    const ManifoldMemory *old_memories;
    uint32_t no_begin; // This is ORed into each `begin`, so that a new step forgets them.
    uint32_t most_degree;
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
                                      const SolidPair *previous, SolidPair *pair) {
    copy_entry(merge, previous, pair);
    bool is_discs = near->kind == NEAR_DISCS;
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

static inline uint32_t most_degree(const Simulation *simulation) {
    return is_short_of_work(simulation) ? SHORT_DEGREE : MOST_DEGREE;
}

// Returns whether the pair counts and has a body that is not crowded so far.
static inline bool measure_entry(Simulation *simulation, Merge *merge, const NearPair *near,
                                 SolidPair *pair, Memories old) {
    RigidBody *a = &merge->rigid[near->bodies.a];
    RigidBody *b = &merge->rigid[near->bodies.b];
    memcpy(pair->row.offset, near->bodies.offset, sizeof pair->row.offset);
    pair->row.material = rule_of_groups(simulation, a->group, b->group)->material;
    if (RARELY(a->degree >= merge->most_degree) && b->degree >= merge->most_degree / 2 &&
        !pair_is_guarded(a, b)) {
        simulation->reserved_work -= near->kind == NEAR_OTHER ? HULL_WORK : 0;
        return false;
    }
    bool needs_solver = false;
    if (near->kind == NEAR_DISCS) {
        add_discs(simulation, pair, a, b, near->bodies.offset);
    } else {
        simulation->reserved_work -= near->kind == NEAR_OTHER ? HULL_WORK : 0;
        needs_solver = near->kind == NEAR_CONVEX || (near->kind == NEAR_CONCAVE &&
                                                     hulls_will_do(simulation, merge, near))
                           ? add_convex(simulation, pair, a, b, near->manifold, old)
                           : add_manifolds(simulation, pair, a, b, old);
        merge->most_degree = most_degree(simulation);
        if (pair->count == 0) {
            return false;
        }
    }
    int32_t usual = pair->row.material.restitution < 1 ? USUAL_CROWDING : ELASTIC_CROWDING;
    int32_t crowding = usual + CROWDED * (needs_solver | is_overlapping(pair));
    pair->is_crowded = true;
    count_neighbour(simulation, a, crowding);
    count_neighbour(simulation, b, crowding);
    return (a->crowding & b->crowding) >= 0;
}

static void take_spare_table(Simulation *simulation) {
    PairTable *table = simulation->tables;
    while (table == simulation->table || table == simulation->committed) {
        table++;
    }
    simulation->table = table;
}

// Makes room for the most that the merge can add.
static bool make_room(Simulation *simulation, size_t old_count) {
    const size_t *counts = simulation->near_counts;
    PairTable *table = simulation->table;
    size_t others = MOST_MANIFOLDS * (counts[NEAR_CONCAVE] + counts[NEAR_OTHER]);
    table->pairs.count = table->memories.count = 0;
    return ARRAY_RESERVE_SCRATCH(&table->pairs, simulation->near->count + old_count) &&
           ARRAY_RESERVE_SCRATCH(&table->memories, counts[NEAR_CONVEX] + others) &&
           ARRAY_RESERVE(&simulation->manifolds, simulation->manifolds.count + others) &&
           ARRAY_RESERVE(&simulation->listed_pairs, simulation->near->count + 1);
}

static inline uint64_t key_or_last(const SolidPair *pair, const SolidPair *end) {
    return pair != end ? pair->key : UINT64_MAX;
}

// An open contact stays in the table even if it is not near, until the step decides its end. The
// pairs that have a sparse body are listed, for table_classify.
static void join(Simulation *simulation, Merge merge, const PairTable *last) {
    const SolidPair *old = last->pairs.items;
    const SolidPair *old_end = table_end(last);
    SolidPair *pairs = simulation->table->pairs.items;
    uint32_t *listed = simulation->listed_pairs.items;
    uint32_t count = 0;
    for (size_t place = 0, total = simulation->near->count;; place++) {
        const NearPair *near = &simulation->near->items[place];
        uint64_t key = place < total ? near->key : UINT64_MAX;
        uint64_t old_key = 0;
        for (; (old_key = key_or_last(old, old_end)) < key; old++) {
            if (old->is_open) {
                copy_entry(&merge, old, &pairs[count++]);
            }
        }
        if (key == UINT64_MAX) {
            break;
        }
        SolidPair *pair = &pairs[count];
        Memories memories = old_key == key && old->a != NO_INDEX
                                ? continue_entry(&merge, near, old++, pair)
                                : start_entry(simulation, near, pair);
        *listed = count++;
        listed += measure_entry(simulation, &merge, near, pair, memories);
    }
    simulation->table->pairs.count = count;
    simulation->listed_pairs.count = (size_t)(listed - simulation->listed_pairs.items);
}

void table_merge(Simulation *simulation) {
    const PairTable *last = simulation->table;
    const size_t *counts = simulation->near_counts;
    take_spare_table(simulation);
    if (!allocated(simulation, make_room(simulation, last->pairs.count))) {
        return;
    }
    simulation->reserved_work = HULL_WORK * (int64_t)counts[NEAR_OTHER];
    join(simulation,
         (Merge){simulation->rigid.items, last->memories.items,
                 simulation->epoch == simulation->first_epoch ? NO_INDEX : 0,
                 most_degree(simulation),
                 CONCAVE_WORK * (int64_t)counts[NEAR_CONCAVE] > simulation->budget.left},
         last);
    simulation->budget.left -= PAIR_WORK * (int64_t)simulation->table->pairs.count;
    simulation->reserved_work = 0;
}

static SolidPair *listed_pair(const Simulation *simulation, size_t place) {
    return &simulation->table->pairs.items[simulation->listed_pairs.items[place]];
}

// Keeps the listed pairs that have a sparse body.
static void keep_sparse(Simulation *simulation) {
    Slots *listed = &simulation->listed_pairs;
    size_t kept = 0;
    for (size_t place = 0; place < listed->count; place++) {
        const SolidPair *pair = listed_pair(simulation, place);
        listed->items[kept] = listed->items[place];
        kept += (rigid_at(simulation, pair->a)->crowding &
                 rigid_at(simulation, pair->b)->crowding) >= 0;
    }
    listed->count = kept;
}

// The free bodies of the listed pairs are joined into disjoint sets, whose roots are crowded if any
// member is.
static void spread_crowding(Simulation *simulation) {
    size_t count = simulation->listed_pairs.count;
    for (size_t place = 0; place < count; place++) {
        const SolidPair *pair = listed_pair(simulation, place);
        rigid_at(simulation, pair->a)->parent = pair->a;
        rigid_at(simulation, pair->b)->parent = pair->b;
    }
    for (size_t place = 0; place < count; place++) {
        const SolidPair *pair = listed_pair(simulation, place);
        RigidBody *a = set_root(simulation, rigid_at(simulation, pair->a));
        RigidBody *b = set_root(simulation, rigid_at(simulation, pair->b));
        if (a->is_free & b->is_free) {
            (a->is_crowded ? b : a)->parent = a->is_crowded ? a->parent : b->parent;
        }
    }
    for (size_t place = 0; place < count; place++) {
        const SolidPair *pair = listed_pair(simulation, place);
        if (set_root(simulation, rigid_at(simulation, pair->a))->is_crowded) {
            store_make_crowded(simulation, rigid_at(simulation, pair->a));
            store_make_crowded(simulation, rigid_at(simulation, pair->b));
        }
    }
}

// Nothing is crowded during a pause.
static void disperse(Simulation *simulation) {
    for (size_t place = 0; place < simulation->crowd.count; place++) {
        rigid_at(simulation, simulation->crowd.items[place])->is_crowded = false;
    }
    for (size_t place = 0; place < simulation->table->pairs.count; place++) {
        simulation->table->pairs.items[place].is_crowded = false;
    }
    simulation->crowd.count = 0;
}

void table_classify(Simulation *simulation) {
    if (simulation->has_failed) {
        return;
    }
    if (is_paused(simulation)) {
        disperse(simulation);
    }
    if (simulation->crowd.count > 0) {
        keep_sparse(simulation);
        spread_crowding(simulation);
        keep_sparse(simulation);
    }
    for (size_t place = 0; place < simulation->listed_pairs.count; place++) {
        listed_pair(simulation, place)->is_crowded = false;
    }
}
