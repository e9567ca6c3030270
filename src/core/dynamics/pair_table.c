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

// A pair that still has a sparse body is listed, for table_classify.
static inline void count_neighbours(Simulation *simulation, SolidPair *pair, RigidBody *a,
                                    RigidBody *b, bool is_crowding) {
    int32_t usual = pair->row.material.restitution < 1 ? USUAL_CROWDING : ELASTIC_CROWDING;
    int32_t added = usual + CROWDED * is_crowding;
    a->degree++;
    b->degree++;
    if ((a->crowding += added) >= CROWDED) {
        store_make_crowded(simulation, a);
    }
    if ((b->crowding += added) >= CROWDED) {
        store_make_crowded(simulation, b);
    }
    Slots *listed = &simulation->listed_pairs;
    listed->items[listed->count] = (uint32_t)(pair - simulation->table->pairs.items);
    listed->count += (a->crowding & b->crowding) >= 0;
    pair->is_crowded = true;
}

static inline void add_discs(Simulation *simulation, SolidPair *pair, RigidBody *a, RigidBody *b,
                             const float offset[2]) {
    pair->scale = lesser_float(a->radius, b->radius);
    pair->trembles = false;
    pair->gap = sqrtf(offset[0] * offset[0] + offset[1] * offset[1]) - (a->radius + b->radius);
    pair->count = 1;
    update_separating(pair, a, b);
    // The contact of two discs must not fight a rod between their centres.
    if (simulation->joints.list.count > 0 && pair->gap < 0) {
        pair->is_separating |=
            joints_fix_distance(&simulation->joints, (SlotPair){pair->a, pair->b});
    }
    pair->row.warm.normal[1] = pair->is_separating ? -pair->gap : 0;
    count_neighbours(simulation, pair, a, b, is_overlapping(pair));
}

// The squares of the distances from an old manifold's points to a new one's: first both to the new
// first point, and then both to the second. They are infinite if the two face different ways.
static inline Floats square_distances(const ManifoldMemory *old, const ManifoldMemory *memory) {
    Floats before = lanes_load(old->arms);
    Floats after = lanes_load(memory->arms);
    Floats x = SHUFFLE(before, before, 0, 2, 0, 2) - SHUFFLE(after, after, 0, 0, 2, 2);
    Floats y = SHUFFLE(before, before, 1, 3, 1, 3) - SHUFFLE(after, after, 1, 1, 3, 3);
    float cosine =
        memory->direction[0] * old->direction[0] + memory->direction[1] * old->direction[1];
    return cosine >= (float)SAME_DIRECTION ? x * x + y * y : lanes_all(INFINITY);
}

// Each old point's impulse goes to the nearest new point. The friction goes with the heavier one.
static inline void pass_on(const ManifoldMemory *old, ManifoldMemory *memories, int count,
                           float scale) {
    float least[] = {INFINITY, INFINITY};
    WarmStart lost = {{0, 0}, 0, 0};
    WarmStart *heirs[] = {&lost, &lost};
    int points[] = {0, 0};
    unsigned touching = (unsigned)old->touches[0] | (unsigned)old->touches[1] << 1;
    for (ManifoldMemory *memory = memories; memory < memories + count; memory++) {
        Floats squares = square_distances(old, memory);
        unsigned near = lanes_bits(squares < scale * scale);
        memory->touches[0] |= (near & touching) != 0;
        memory->touches[1] |= (near >> 2 & touching) != 0;
        for (int point = 0; point < 2; point++) {
            float square = lesser_float(squares[point], squares[point + 2]);
            if (square < least[point]) {
                least[point] = square;
                heirs[point] = &memory->warm;
                points[point] = squares[point + 2] < squares[point];
            }
        }
    }
    heirs[0]->normal[points[0]] += old->warm.normal[0];
    heirs[1]->normal[points[1]] += old->warm.normal[1];
    WarmStart *heir = heirs[old->warm.normal[1] > old->warm.normal[0]];
    heir->tangent += old->warm.tangent;
    heir->rolling += old->warm.rolling;
}

// Gives a pair the memories of its manifolds, and its gap.
static inline void remember(Simulation *simulation, SolidPair *pair, Memories old) {
    PairTable *table = simulation->table;
    const PackedManifold *manifolds = &simulation->manifolds.items[pair->first_manifold];
    ManifoldMemory *memories = &table->memories.items[table->memories.count];
    int count = pair->count;
    float gap = INFINITY;
    pair->first_memory = (uint32_t)table->memories.count;
    table->memories.count += (size_t)count;
    for (int index = 0; index < count; index++) {
        memories[index] = (ManifoldMemory){.row = 0};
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

// Of the manifolds that are listed only for the pair's speed, this keeps the nearest at most.
static void drop_far_manifolds(Manifolds *found, double scale) {
    double most = greater(manifold_gap(manifolds_nearest(found)), 2 * MARGIN * scale);
    for (int index = found->count; index-- > 0;) {
        if (manifold_gap(&found->items[index]) > most) {
            found->items[index] = found->items[--found->count];
        }
    }
}

static void add_manifolds(Simulation *simulation, SolidPair *pair, RigidBody *a, RigidBody *b,
                          Memories old) {
    PairFrame frame = pair_frame(simulation, a, b, simulation->epoch_start);
    bool has_wall = !a->is_free || !b->is_free;
    double margin =
        has_wall ? a->leeway + b->leeway + pair_mover(a, b)->margin : a->margin + b->margin;
    Manifolds found;
    pair_manifolds(simulation, &frame, simulation->epoch_end - frame.time,
                   greater(margin, MARGIN * frame.scale), &found);
    if (found.count == 0) {
        return;
    }
    if (!pair_is_guarded(a, b) && a->degree + b->degree >= BUSY_DEGREES) {
        drop_far_manifolds(&found, frame.scale);
    }
    pair->first_manifold = (uint32_t)simulation->manifolds.count;
    pair->count = (uint8_t)found.count;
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
        }
    }
    remember(simulation, pair, old);
    update_separating(pair, a, b);
    pair_mover(a, b)->is_buried |= has_wall && (found.is_deep || pair->is_separating ||
                                                pair->gap < -CRUSHING_OVERLAP * frame.scale);
    count_neighbours(simulation, pair, a, b,
                     a->is_crowded || b->is_crowded || a->is_displacing || b->is_displacing ||
                         is_overlapping(pair) ||
                         is_settling(simulation, &frame, found.items, found.count));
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

static inline void add_convex(Simulation *simulation, SolidPair *pair, RigidBody *a, RigidBody *b,
                              uint32_t manifold, Memories old) {
    PackedManifold *packed = &simulation->manifolds.items[manifold];
    double span = simulation->epoch_end - simulation->epoch_start;
    bool may_round_off = greater(fabs(a->spin), fabs(b->spin)) * span >= SPINNING &&
                         packed_gap(packed) > (float)MARGIN * packed->scale;
    bool may_settle = !(a->is_crowded | b->is_crowded) &&
                      (!b->is_free || !vector_equal(a->acceleration, b->acceleration));
    bool is_settled = (may_round_off || may_settle) && refine_convex(simulation, a, b, packed);
    pair->first_manifold = manifold;
    pair->count = 1;
    pair->scale = packed->scale;
    remember(simulation, pair, old);
    update_separating(pair, a, b);
    if (!b->is_free) {
        double depth = DEEP * greater(a->shape->core_radius, DEEP * pair->scale);
        a->is_buried |=
            pair->is_separating || pair->gap < -lesser(depth, CRUSHING_OVERLAP * pair->scale);
        pair->trembles = b->material->morphs;
    }
    count_neighbours(simulation, pair, a, b, is_settled | b->is_displacing | is_overlapping(pair));
}

static inline SolidPair *add_entry(Simulation *simulation, const SolidPair *from) {
    PairTable *table = simulation->table;
    SolidPair *pair = &table->pairs.items[table->pairs.count++];
    *pair = *from;
    pair->begin = simulation->epoch == simulation->first_epoch ? NO_INDEX : from->begin;
    pair->count = 0;
    pair->is_crowded = false;
    return pair;
}

// Starts the entry of a pair that was not in the last table.
static SolidPair *add_new_entry(Simulation *simulation, const NearPair *near, Memories *old) {
    PairTable *table = simulation->table;
    SolidPair *pair = &table->pairs.items[table->pairs.count++];
    const ContactMemory *parked =
        pair_start(simulation, (SlotPair){near->bodies.a, near->bodies.b}, pair);
    pair->is_discs = near->kind == NEAR_DISCS;
    if (parked && parked->a == pair->a && parked->is_discs == pair->is_discs && parked->count > 0) {
        *old = (Memories){parked->manifolds, parked->count};
        pair->row.warm = parked->manifolds->warm;
        pair->force = parked->force;
    }
    return pair;
}

// What a pair remembers holds only if its bodies still have the same parts in it.
static inline SolidPair *continue_entry(Simulation *simulation, const NearPair *near,
                                        const SolidPair *previous, const PairTable *last,
                                        Memories *old) {
    SolidPair *pair = add_entry(simulation, previous);
    bool is_discs = near->kind == NEAR_DISCS;
    if ((previous->a != near->bodies.a) | (previous->is_discs != is_discs) |
        (previous->count == 0)) {
        pair->a = near->bodies.a;
        pair->b = near->bodies.b;
        pair->is_discs = is_discs;
        pair->row.warm = (WarmStart){{0, 0}, 0, 0};
    } else if (!is_discs) {
        *old = (Memories){last->memories.items + previous->first_memory, previous->count};
    }
    return pair;
}

// The hulls of concave bodies stand in when the budget runs short. If it would not last for all
// such pairs, those that are listed only for their speed get their hulls from the start.
static bool hulls_will_do(const Simulation *simulation, const NearPair *near) {
    const PackedManifold *hulls = &simulation->manifolds.items[near->manifold];
    return is_short_of_work(simulation) ||
           (simulation->has_many_concave && packed_gap(hulls) > 2 * (float)MARGIN * hulls->scale);
}

static inline void add_near_pair(Simulation *simulation, const NearPair *near,
                                 const SolidPair *previous, const PairTable *last) {
    RigidBody *a = rigid_at(simulation, near->bodies.a);
    RigidBody *b = rigid_at(simulation, near->bodies.b);
    Memories old = {NULL, 0};
    SolidPair *pair = previous ? continue_entry(simulation, near, previous, last, &old)
                               : add_new_entry(simulation, near, &old);
    memcpy(pair->row.offset, near->bodies.offset, sizeof pair->row.offset);
    pair->row.material = rule_of_groups(simulation, a->group, b->group)->material;
    simulation->reserved_work -= near->kind == NEAR_OTHER ? HULL_WORK : 0;
    uint32_t most = is_short_of_work(simulation) ? SHORT_DEGREE : MOST_DEGREE;
    if (a->degree >= most && b->degree >= most / 2 && !pair_is_guarded(a, b)) {
        return;
    }
    if (near->kind == NEAR_DISCS) {
        add_discs(simulation, pair, a, b, near->bodies.offset);
    } else if (near->kind == NEAR_CONVEX ||
               (near->kind == NEAR_CONCAVE && hulls_will_do(simulation, near))) {
        add_convex(simulation, pair, a, b, near->manifold, old);
    } else {
        add_manifolds(simulation, pair, a, b, old);
    }
}

static PairTable *take_spare_table(Simulation *simulation) {
    PairTable *table = simulation->tables;
    while (table == simulation->table || table == simulation->committed) {
        table++;
    }
    return simulation->table = table;
}

// Makes room for the most that the merge can add.
static bool make_room(Simulation *simulation, size_t old_count) {
    const NearPairs *near = simulation->near;
    PairTable *table = simulation->table;
    size_t convex = 0;
    size_t concave = 0;
    size_t other = 0;
    for (size_t place = 0; place < near->count; place++) {
        convex += near->items[place].kind == NEAR_CONVEX;
        concave += near->items[place].kind == NEAR_CONCAVE;
        other += near->items[place].kind == NEAR_OTHER;
    }
    simulation->has_many_concave = CONCAVE_WORK * (int64_t)concave > simulation->budget.left;
    size_t others = MOST_MANIFOLDS * (concave + other);
    simulation->reserved_work = HULL_WORK * (int64_t)other;
    table->pairs.count = table->memories.count = simulation->listed_pairs.count = 0;
    return ARRAY_RESERVE(&table->pairs, near->count + old_count) &&
           ARRAY_RESERVE(&table->memories, convex + others) &&
           ARRAY_RESERVE(&simulation->manifolds, simulation->manifolds.count + others) &&
           ARRAY_RESERVE(&simulation->listed_pairs, near->count + 1);
}

// An open contact stays in the table even if it is not near, until the step decides its end.
void table_merge(Simulation *simulation) {
    const PairTable *last = simulation->table;
    PairTable *table = take_spare_table(simulation);
    if (!allocated(simulation, make_room(simulation, last->pairs.count))) {
        return;
    }
    const SolidPair *olds = last->pairs.items;
    const size_t old_count = last->pairs.count;
    size_t old = 0;
    for (const NearPair *near = simulation->near->items, *end = near + simulation->near->count;;
         near++) {
        uint64_t key = near < end ? near->key : UINT64_MAX;
        for (; old < old_count && olds[old].key < key; old++) {
            if (olds[old].is_open) {
                add_entry(simulation, &olds[old]);
            }
        }
        if (near == end) {
            break;
        }
        const SolidPair *previous = old < old_count && olds[old].key == key ? &olds[old++] : NULL;
        add_near_pair(simulation, near, previous && previous->a != NO_INDEX ? previous : NULL,
                      last);
    }
    simulation->budget.left -= PAIR_WORK * (int64_t)table->pairs.count;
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
