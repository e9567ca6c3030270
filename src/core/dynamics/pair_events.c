// A pair's begins and ends are recorded as changes, which the world applies after the step.
#include "core/dynamics/pair_events.h"

SolidHit hit_at(const Simulation *simulation, const PairFrame *frame, Vector arm_a, Vector arm_b,
                Vector normal, double gap) {
    const RigidBody *a = frame->a;
    const RigidBody *b = frame->b;
    SolidHit hit = {.pair = {slot_of(simulation, a), slot_of(simulation, b)},
                    .time = frame->time,
                    .point = vector_add(body_position_at(a, frame->time), arm_a),
                    .normal = normal,
                    .gap = gap,
                    .arms = {arm_a, arm_b},
                    .angles = {body_angle_at(a, frame->time), body_angle_at(b, frame->time)}};
    if (!vector_is_zero(a->pivot)) {
        hit.arms[0] = vector_add(arm_a, rotation_apply(body_rotation_at(a, frame->time), a->pivot));
    }
    if (!vector_is_zero(b->pivot)) {
        hit.arms[1] = vector_add(arm_b, rotation_apply(body_rotation_at(b, frame->time), b->pivot));
    }
    return hit;
}

// A pair's changes are sorted by their fractions, so each must come after the last. In a crowd it
// is enough that it comes after the start of the epoch. In flight, the last one cannot be later
// than the latest change of either body.
static double next_fraction(Simulation *simulation, const SolidPair *pair, double time) {
    double length = step_length(simulation);
    double fraction =
        clamp(time, simulation->epoch_start * (1 + 1e-9), simulation->epoch_end) / length;
    if (pair->is_crowded) {
        return fraction;
    }
    RigidBody *a = rigid_at(simulation, pair->a);
    RigidBody *b = rigid_at(simulation, pair->b);
    double latest = lesser(a->latest_event, b->latest_event);
    fraction = fraction > latest ? fraction : latest * (1 + DBL_EPSILON) + DBL_MIN;
    a->latest_event = greater(a->latest_event, fraction);
    b->latest_event = greater(b->latest_event, fraction);
    return fraction;
}

PointMotion contact_motion(const Simulation *simulation, const PairFrame *frame,
                           const Manifold *manifold, int point) {
    PointMotion motion = point_motion(simulation, frame, manifold, point);
    if (manifold->count == 2 &&
        fabs(manifold->gaps[0] - manifold->gaps[1]) <= BEGIN_GAP * frame->scale) {
        Vector across = vector_subtract(manifold->anchors[!point], manifold->anchors[point]);
        motion.arm_a = vector_add_scaled(motion.arm_a, across, 0.5);
        motion.arm_b = vector_add_scaled(motion.arm_b, across, 0.5);
    }
    return motion;
}

bool is_touching_place(const ManifoldMemory *memories, int count, Vector arm, Vector direction,
                       double scale) {
    for (int index = 0; index < count; index++) {
        const ManifoldMemory *memory = &memories[index];
        if (memory->direction[0] * direction.x + memory->direction[1] * direction.y <
            SAME_DIRECTION) {
            continue;
        }
        for (int point = 0; point < 2; point++) {
            Vector offset = {memory->arms[point][0] - arm.x, memory->arms[point][1] - arm.y};
            if (memory->touches >> point & 1 && vector_square(offset) < scale * scale) {
                return true;
            }
        }
    }
    return false;
}

static uint32_t add_change(Simulation *simulation, const SolidPair *pair, PendingChange change) {
    change.pair = bodies_order(simulation->bodies, (SlotPair){pair->a, pair->b});
    simulation->has_failed =
        simulation->has_failed || !changes_add(simulation->changes, change, simulation->problem);
    return simulation->has_failed ? NO_INDEX : (uint32_t)simulation->changes->list.count - 1;
}

static uint32_t add_hit(Simulation *simulation, const SolidHit *hit) {
    return allocated(simulation, ARRAY_PUSH(&simulation->hits, *hit))
               ? (uint32_t)simulation->hits.count - 1
               : NO_INDEX;
}

static void begin(Simulation *simulation, SolidPair *pair, uint32_t hit, double fraction) {
    PendingChange change = {.fraction = fraction,
                            .kind = EVENT_BEGIN,
                            .first_touch = hit,
                            .is_solid = true,
                            .renews = pair->is_open};
    pair->begin = add_change(simulation, pair, change);
    pair->is_open = true;
}

void pair_hit(Simulation *simulation, SolidPair *pair, const SolidHit *hit, HitPlace place,
              bool may_be_replaced) {
    PendingChange *earlier = may_be_replaced && pair->begin != NO_INDEX
                                 ? &simulation->changes->list.items[pair->begin]
                                 : NULL;
    bool counts = earlier ? hit->speed > simulation->hits.items[earlier->first_touch].speed
                          : !pair->is_open || place == HIT_ELSEWHERE;
    uint32_t index =
        counts || simulation->step.lists_all_hits ? add_hit(simulation, hit) : NO_INDEX;
    if (!counts || index == NO_INDEX) {
        return;
    }
    double fraction = next_fraction(simulation, pair, hit->time);
    if (earlier) {
        earlier->first_touch = index;
        earlier->fraction = fraction;
    } else {
        begin(simulation, pair, index, fraction);
    }
}

void pair_begin_at_rest(Simulation *simulation, SolidPair *pair, const PairFrame *frame,
                        const Manifold *manifold) {
    int nearer = manifold->count == 2 && manifold->gaps[1] < manifold->gaps[0];
    PointMotion motion = contact_motion(simulation, frame, manifold, nearer);
    SolidHit hit =
        hit_at(simulation, frame, motion.arm_a, motion.arm_b, motion.normal, lesser(motion.gap, 0));
    hit.speed = is_paused(simulation) ? 0 : greater(motion.speed, 0);
    hit.slide = fabs(motion.slip);
    uint32_t index = add_hit(simulation, &hit);
    if (index != NO_INDEX) {
        begin(simulation, pair, index,
              frame->time == 0 ? SUDDEN : next_fraction(simulation, pair, frame->time));
    }
}

// A contact that begins and ends at one moment need not enter the world's set.
void pair_end(Simulation *simulation, SolidPair *pair, double time) {
    assert(pair->is_open);
    PendingChange end = {.kind = EVENT_END, .first_touch = NO_INDEX, .is_solid = true};
    if (pair->begin != NO_INDEX) {
        PendingChange *begun = &simulation->changes->list.items[pair->begin];
        end.fraction = begun->fraction;
        end.is_brief = begun->is_brief = true;
    } else {
        end.fraction = next_fraction(simulation, pair, time);
    }
    add_change(simulation, pair, end);
    pair->is_open = pair->touches = false;
    pair->begin = NO_INDEX;
}

// A contact that is awake, or was adopted earlier in the step, has an entry for as long as it is
// open. So if it has none, it has ended in this step.
const ContactMemory *pair_start(Simulation *simulation, SlotPair slots, SolidPair *pair) {
    static const SolidPair blank = {.begin = NO_INDEX};
    *pair = blank;
    pair->key = pair_key(slots);
    pair->a = slots.a;
    pair->b = slots.b;
    pair->trembles = rigid_at(simulation, slots.b)->material->morphs;
    ContactSet *contacts = simulation->contacts;
    Contact *contact = contacts_find(contacts, slots);
    if (!contact || contact->is_awake || *contacts_examined(contacts, contact)) {
        return NULL;
    }
    *contacts_examined(contacts, contact) = true;
    allocated(simulation,
              ARRAY_PUSH(&simulation->adopted, (uint32_t)(contact - contacts->list.items)));
    pair->is_open = pair->touches = true;
    return contacts_memory(contacts, contact);
}

size_t table_place(const PairTable *table, uint64_t key) {
    size_t low = 0;
    for (size_t high = table->pairs.count; low < high;) {
        size_t middle = (low + high) / 2;
        bool is_before = table->pairs.items[middle].key < key;
        low = is_before ? middle + 1 : low;
        high = is_before ? high : middle;
    }
    return low;
}

SolidPair *table_find(const PairTable *table, SlotPair slots) {
    size_t place = table_place(table, pair_key(slots));
    return place < table->pairs.count && table->pairs.items[place].key == pair_key(slots)
               ? &table->pairs.items[place]
               : NULL;
}

void table_restore(Simulation *simulation) {
    const PairTable *table = simulation->committed;
    for (size_t place = 0; place < table->pairs.count; place++) {
        SolidPair *pair = &table->pairs.items[place];
        const Contact *contact =
            pair->a == NO_INDEX ? NULL
                                : contacts_find(simulation->contacts, (SlotPair){pair->a, pair->b});
        pair->is_open = contact && contact->is_awake;
    }
}

static void park(Simulation *simulation, const SolidPair *pair) {
    Contact *contact = contacts_find(simulation->contacts, (SlotPair){pair->a, pair->b});
    assert(contact && contact->is_awake);
    ContactMemory *memory = contacts_make_memory(simulation->contacts, contact);
    *memory = (ContactMemory){
        .a = pair->a, .is_discs = pair->is_discs, .count = pair->count, .force = pair->force};
    memory->manifolds->warm = pair->row.warm;
    for (int index = 0; index < pair->count && !pair->is_discs; index++) {
        memory->manifolds[index] =
            simulation->committed->memories.items[pair->first_memory + index];
    }
    contact->is_awake = false;
}

void table_park(Simulation *simulation, bool parks_all) {
    PairTable *table = simulation->committed;
    size_t kept = 0;
    for (size_t place = 0; place < table->pairs.count; place++) {
        const SolidPair *pair = &table->pairs.items[place];
        if (!parks_all && pair->a != NO_INDEX &&
            (is_awake_and_free(simulation, pair->a) || is_awake_and_free(simulation, pair->b))) {
            table->pairs.items[kept++] = *pair;
        } else if (pair->is_open) {
            park(simulation, pair);
        }
    }
    table->pairs.count = kept;
}

bool pair_measure_touch(Simulation *simulation, SolidPair *pair, double time) {
    SlotPair slots = pair_order(simulation, (SlotPair){pair->a, pair->b});
    if (simulation->has_failed) {
        return false;
    }
    PairFrame frame =
        pair_frame(simulation, rigid_at(simulation, slots.a), rigid_at(simulation, slots.b), time);
    double limit = touching_gap(pair, (float)frame.scale, release_of(simulation));
    Manifolds found;
    pair_manifolds(simulation, &frame, 0, limit, &found);
    const Manifold *nearest = manifolds_nearest(&found);
    pair->touches = nearest && manifold_gap(nearest) <= limit;
    if (pair->touches && !pair->is_open) {
        pair_begin_at_rest(simulation, pair, &frame, nearest);
    }
    return pair->touches;
}

// Returns the point that carries the most load, from A's pivot.
static Vector heaviest_point(const Simulation *simulation, const SolidPair *pair, Vector *normal) {
    const ManifoldMemory *heaviest = pair_memories(simulation, pair);
    for (const ManifoldMemory *other = heaviest + 1, *end = heaviest + pair->count; other < end;
         other++) {
        float load = other->warm.normal[0] + other->warm.normal[1];
        heaviest = load > heaviest->warm.normal[0] + heaviest->warm.normal[1] ? other : heaviest;
    }
    const float *arm = heaviest->arms[heaviest->warm.normal[1] > heaviest->warm.normal[0]];
    *normal = (Vector){heaviest->direction[0], heaviest->direction[1]};
    return (Vector){arm[0], arm[1]};
}

SolidHit pair_persistent_contact(const Simulation *simulation, const SolidPair *pair,
                                 double *rolling) {
    PairFrame frame = pair_frame(simulation, rigid_at(simulation, pair->a),
                                 rigid_at(simulation, pair->b), simulation->epoch_end);
    Vector normal = vector_unit(frame.offset, (Vector){1, 0});
    Vector arm = pair->is_discs ? vector_scale(normal, frame.a->radius)
                                : heaviest_point(simulation, pair, &normal);
    Vector arm_b = vector_subtract(arm, frame.offset);
    Twist of_a = body_surface_twist(frame.a, frame.time);
    Twist of_b = body_surface_twist(frame.b, frame.time);
    SolidHit hit = hit_at(simulation, &frame, arm, arm_b, normal, 0);
    hit.slide =
        fabs(vector_cross(normal, vector_subtract(twist_at(of_a, arm), twist_at(of_b, arm_b))) +
             pair->row.material.belt_speed);
    double radius = pair->is_discs
                        ? frame.a->radius * frame.b->radius / (frame.a->radius + frame.b->radius)
                        : frame.scale;
    *rolling = fabs(of_a.angular - of_b.angular) * radius;
    return hit;
}
