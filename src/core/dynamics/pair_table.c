// A merge join of two sorted lists of pairs. Impulses pass from the old manifolds to the nearest
// points of the new ones, for warm starting.
#include "core/dynamics/pair_table.h"

#include "core/dynamics/pair_events.h"

// These are shares of the pair's scale.
#define CROWDING_OVERLAP 1e-3 // Flight cannot start from a deeper overlap.
#define RESTING_OVERLAP 0.02  // Bodies at rest overlap by less.
#define CRUSHING_OVERLAP 0.25 // So do bodies under a load.

// Two bodies keep still if they move by less than this share of the scale in a second.
#define STILL_RATE 1e-4

// A body spins if it turns by this many radians in an epoch.
#define SPINNING 0.2

enum {
    CROWDING_DEGREE = 4,
    // Bodies that are made on one spot are parted a few pairs at a time, to bound the work.
    MOST_DEGREE = 24,
    SHORT_DEGREE = 6, // when the budget runs short
    PAIR_WORK = 12,
    HULL_WORK = 100,    // the least that a pair of polygons costs
    MANIFOLD_WORK = 30, // for packing it and reading it back
};

// What a pair remembers from the last epoch, or from before it slept.
typedef struct {
    const ManifoldMemory *items;
    int count;
} Memories;

// An overlap that a message has made is undone with no speed, unless the pair comes to carry a
// load. Any other is left to the soft contact, since a heap whose contacts gave way would collapse.
static inline void update_separating(SolidPair *pair, const RigidBody *a, const RigidBody *b,
                                     double scale) {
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
static bool is_overlapping(const SolidPair *pair, double scale) {
    return pair->material.restitution < 1 ? pair->gap < -CROWDING_OVERLAP * scale
                                          : pair->is_separating;
}

// An elastic pair needs far more neighbours, since a gas never jams and keeps its energy best in
// flight.
static inline void count_neighbours(Simulation *simulation, const SolidPair *pair, RigidBody *a,
                                    RigidBody *b, bool is_crowding) {
    a->degree++;
    b->degree++;
    if (a->is_crowded & b->is_crowded) {
        return;
    }
    uint32_t least = pair->material.restitution < 1 ? CROWDING_DEGREE : MOST_DEGREE / 2;
    if (a->degree >= least || is_crowding) {
        store_make_crowded(simulation, a);
    }
    if (b->degree >= least || is_crowding) {
        store_make_crowded(simulation, b);
    }
}

static void add_discs(Simulation *simulation, SolidPair *pair, RigidBody *a, RigidBody *b,
                      Memories old) {
    Vector offset = offset_between(simulation, b->position, a->position);
    float scale = a->radius < b->radius ? a->radius : b->radius;
    pair->offset[0] = (float)offset.x;
    pair->offset[1] = (float)offset.y;
    pair->gap = sqrtf(pair->offset[0] * pair->offset[0] + pair->offset[1] * pair->offset[1]) -
                (a->radius + b->radius);
    pair->count = 1;
    PairTable *table = simulation->table;
    table->memories.items[table->memories.count++].warm =
        old.count == 1 ? old.items->warm : (WarmStart){{0, 0}, 0, 0};
    update_separating(pair, a, b, scale);
    // The contact of two discs must not fight a rod between their centres.
    pair->is_separating |= simulation->joints.list.count > 0 && pair->gap < 0 &&
                           joints_fix_distance(&simulation->joints, (SlotPair){pair->a, pair->b});
    count_neighbours(simulation, pair, a, b, is_overlapping(pair, scale));
}

// Adds an old point's impulse to the nearest new point that faces the same way, and returns the
// memory that holds that.
static ManifoldMemory *pass_on(const ManifoldMemory *old, int old_point, ManifoldMemory *memories,
                               const Manifolds *found) {
    ManifoldMemory *nearest = NULL;
    int nearest_point = 0;
    float least = INFINITY;
    for (int index = 0; index < found->count; index++) {
        ManifoldMemory *memory = &memories[index];
        float cosine =
            memory->direction[0] * old->direction[0] + memory->direction[1] * old->direction[1];
        for (int point = 0; point < found->items[index].count && cosine >= SAME_DIRECTION;
             point++) {
            float x = memory->arms[point][0] - old->arms[old_point][0];
            float y = memory->arms[point][1] - old->arms[old_point][1];
            if (x * x + y * y < least) {
                least = x * x + y * y;
                nearest = memory;
                nearest_point = point;
            }
        }
    }
    if (nearest) {
        nearest->warm.normal[nearest_point] += old->warm.normal[old_point];
    }
    return nearest;
}

static void remember(ManifoldMemory *memories, const Manifolds *found, Memories old, double scale) {
    for (int index = 0; index < found->count; index++) {
        const Manifold *manifold = &found->items[index];
        Vector direction = manifold_direction(manifold);
        memories[index] = (ManifoldMemory){.direction = {(float)direction.x, (float)direction.y}};
        for (int point = 0; point < manifold->count; point++) {
            Vector arm = manifold_point(manifold, point);
            memories[index].arms[point][0] = (float)arm.x;
            memories[index].arms[point][1] = (float)arm.y;
            memories[index].touches[point] =
                is_touching_place(old.items, old.count, arm, direction, scale);
        }
    }
    for (const ManifoldMemory *each = old.items; old.count > 0 && each < old.items + old.count;
         each++) {
        int heavier = each->warm.normal[1] > each->warm.normal[0];
        ManifoldMemory *heir =
            each->warm.normal[heavier] > 0 ? pass_on(each, heavier, memories, found) : NULL;
        if (heir) {
            heir->warm.tangent += each->warm.tangent;
            heir->warm.rolling += each->warm.rolling;
        }
        if (each->warm.normal[!heavier] > 0) {
            pass_on(each, !heavier, memories, found);
        }
    }
}

// Whether some point is pressed against the other body, and could only hop too briefly to bounce.
static bool is_settling(const Simulation *simulation, const PairFrame *frame,
                        const Manifolds *found) {
    for (const Manifold *manifold = found->items; manifold < found->items + found->count;
         manifold++) {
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
// like a long bat. Such a point meets the body's bounding circle instead.
static void round_off(const PairFrame *frame, double span, Manifold *manifold) {
    const RigidBody *reference = manifold->a_is_reference ? frame->a : frame->b;
    if (fabs(body_visible_spin(reference)) * span < SPINNING) {
        return;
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
    for (int index = 0; index < found.count; index++) {
        round_off(&frame, simulation->epoch_end - frame.time, &found.items[index]);
    }
    PairTable *table = simulation->table;
    remember(table->memories.items + table->memories.count, &found, old, frame.scale);
    table->memories.count += (size_t)found.count;
    pair->first_manifold = (uint32_t)simulation->manifolds.count;
    for (int index = 0; index < found.count; index++) {
        ARRAY_APPEND(&simulation->manifolds, found.items[index]);
    }
    pair->count = (uint8_t)found.count;
    simulation->budget.left -= MANIFOLD_WORK * found.count;
    simulation->reserved_work += 2 * ROW_WORK * simulation->substeps * found.count;
    pair->offset[0] = (float)-frame.offset.x;
    pair->offset[1] = (float)-frame.offset.y;
    pair->gap = (float)manifold_gap(manifolds_nearest(&found));
    update_separating(pair, a, b, frame.scale);
    pair_mover(a, b)->is_buried |= has_wall && (found.is_deep || pair->is_separating ||
                                                pair->gap < -CRUSHING_OVERLAP * frame.scale);
    count_neighbours(simulation, pair, a, b,
                     a->is_crowded || b->is_crowded || a->is_displacing || b->is_displacing ||
                         is_overlapping(pair, frame.scale) ||
                         is_settling(simulation, &frame, &found));
}

static bool make_room(Simulation *simulation) {
    PairTable *table = simulation->table;
    return allocated(
        simulation,
        ARRAY_RESERVE(&table->memories, table->memories.count + MOST_MANIFOLDS) &&
            ARRAY_RESERVE(&simulation->manifolds, simulation->manifolds.count + MOST_MANIFOLDS));
}

static SolidPair *add_entry(Simulation *simulation, const SolidPair *from) {
    PairTable *table = simulation->table;
    SolidPair *pair = &table->pairs.items[table->pairs.count++];
    uint32_t begin = simulation->epoch == simulation->first_epoch ? NO_INDEX : from->begin;
    *pair = *from;
    pair->first_memory = (uint32_t)table->memories.count;
    pair->begin = begin;
    pair->count = 0;
    pair->is_crowded = false;
    return pair;
}

// Two discs keep the order of their slots, and any other pair that of their sizes.
static void add_near_pair(Simulation *simulation, uint64_t key, const SolidPair *previous,
                          const PairTable *last) {
    SlotPair slots = {(uint32_t)(key >> 32), (uint32_t)key};
    RigidBody *a = rigid_at(simulation, slots.a);
    RigidBody *b = rigid_at(simulation, slots.b);
    bool is_discs = pair_is_discs(simulation, a, b, simulation->epoch_start);
    slots = is_discs ? slots : pair_order(simulation, slots);
    const ContactMemory *parked = NULL;
    SolidPair fresh;
    if (!previous) {
        fresh = pair_start(simulation, slots, &parked);
    }
    SolidPair *pair = add_entry(simulation, previous ? previous : &fresh);
    Memories old = {NULL, 0};
    if (previous && previous->a == slots.a && previous->is_discs == is_discs &&
        previous->count > 0) {
        old = (Memories){last->memories.items + previous->first_memory, previous->count};
    } else if (parked && parked->a == slots.a && parked->is_discs == is_discs) {
        old = (Memories){parked->manifolds, parked->count};
        pair->force = parked->force;
    }
    pair->a = slots.a;
    pair->b = slots.b;
    pair->is_discs = is_discs;
    pair->material = pair_rule(simulation, slots)->material;
    a = rigid_at(simulation, slots.a);
    b = rigid_at(simulation, slots.b);
    uint32_t most = is_short_of_work(simulation) ? SHORT_DEGREE : MOST_DEGREE;
    if (a->degree >= most && b->degree >= most / 2 && !pair_is_guarded(a, b)) {
        return;
    }
    if (is_discs) {
        add_discs(simulation, pair, a, b, old);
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

void table_copy(Simulation *simulation) {
    const PairTable *last = simulation->table;
    PairTable *table = take_spare_table(simulation);
    table->pairs.count = table->memories.count = 0;
    if (!allocated(simulation, ARRAY_RESERVE(&table->pairs, last->pairs.count) &&
                                   ARRAY_RESERVE(&table->memories, last->memories.count))) {
        return;
    }
    for (size_t place = 0; place < last->pairs.count; place++) {
        table->pairs.items[place] = last->pairs.items[place];
        table->pairs.items[place].begin = NO_INDEX;
    }
    for (size_t place = 0; place < last->memories.count; place++) {
        table->memories.items[place] = last->memories.items[place];
    }
    table->pairs.count = last->pairs.count;
    table->memories.count = last->memories.count;
}

// An open contact stays in the table even if it is not near, until the step decides its end.
void table_merge(Simulation *simulation) {
    const PairTable *last = simulation->table;
    const PairKeys *keys = simulation->keys;
    PairTable *table = take_spare_table(simulation);
    table->pairs.count = table->memories.count = simulation->manifolds.count = 0;
    if (!allocated(simulation, ARRAY_RESERVE(&table->pairs, keys->count + last->pairs.count))) {
        return;
    }
    simulation->reserved_work = HULL_WORK * (int64_t)keys->count;
    size_t old = 0;
    for (size_t place = 0; place <= keys->count && make_room(simulation); place++) {
        uint64_t key = place < keys->count ? keys->items[place] : UINT64_MAX;
        for (; old < last->pairs.count && last->pairs.items[old].key < key; old++) {
            if (last->pairs.items[old].is_open) {
                add_entry(simulation, &last->pairs.items[old]);
            }
        }
        bool is_old = old < last->pairs.count && last->pairs.items[old].key == key;
        const SolidPair *previous = is_old ? &last->pairs.items[old++] : NULL;
        if (place < keys->count) {
            simulation->reserved_work -= HULL_WORK;
            add_near_pair(simulation, key, previous && previous->a != NO_INDEX ? previous : NULL,
                          last);
        }
    }
    simulation->budget.left -= PAIR_WORK * (int64_t)table->pairs.count;
    simulation->reserved_work = 0;
}

static bool is_undecided(const Simulation *simulation, const SolidPair *pair) {
    const RigidBody *a = rigid_at(simulation, pair->a);
    const RigidBody *b = rigid_at(simulation, pair->b);
    return !(a->is_crowded & b->is_crowded) && pair->count > 0 && a->is_free && b->is_free;
}

// The pairs that do not have two crowded bodies yet are joined into disjoint sets, whose roots are
// crowded if any member is.
static void spread_crowding(Simulation *simulation) {
    const PairTable *table = simulation->table;
    PairKeys *undecided = &simulation->keys[1];
    undecided->count = 0;
    for (size_t place = 0; place < table->pairs.count; place++) {
        const SolidPair *pair = &table->pairs.items[place];
        if (is_undecided(simulation, pair)) {
            ARRAY_APPEND(undecided, pair->key);
            rigid_at(simulation, pair->a)->index = pair->a;
            rigid_at(simulation, pair->b)->index = pair->b;
        }
    }
    for (size_t place = 0; place < undecided->count; place++) {
        RigidBody *a =
            set_root(simulation, rigid_at(simulation, (uint32_t)(undecided->items[place] >> 32)));
        RigidBody *b =
            set_root(simulation, rigid_at(simulation, (uint32_t)undecided->items[place]));
        (a->is_crowded ? b : a)->index = a->is_crowded ? a->index : b->index;
    }
    for (size_t place = 0; place < undecided->count; place++) {
        RigidBody *a = rigid_at(simulation, (uint32_t)(undecided->items[place] >> 32));
        if (set_root(simulation, a)->is_crowded) {
            store_make_crowded(simulation, a);
            store_make_crowded(simulation, rigid_at(simulation, (uint32_t)undecided->items[place]));
        }
    }
}

void table_classify(Simulation *simulation) {
    PairTable *table = simulation->table;
    if (simulation->crowd.count == 0 || simulation->has_failed) {
        return;
    }
    if (is_paused(simulation)) {
        for (size_t place = 0; place < simulation->crowd.count; place++) {
            rigid_at(simulation, simulation->crowd.items[place])->is_crowded = false;
        }
        simulation->crowd.count = 0;
        return;
    }
    if (simulation->crowd.count < simulation->awake.count) {
        spread_crowding(simulation);
    }
    for (size_t place = 0; place < table->pairs.count; place++) {
        SolidPair *pair = &table->pairs.items[place];
        pair->is_crowded = pair->count > 0 && (rigid_at(simulation, pair->a)->is_crowded ||
                                               rigid_at(simulation, pair->b)->is_crowded);
    }
}
