// Each call first plans its bodies in `made`, which does not touch the world, and then adds them.
#include "core/emit/emitter.h"

#include "core/world/world_dynamics.h"

// A body or an expiry that is due within this many milliseconds counts as due, in spite of
// rounding.
#define DUE_SLACK 1e-4

enum { WORD_BITS = 64 };

// Finds the lowest id that the group does not use. The world is asked about each candidate, and a
// long run of the ids of others is walked only once. Returns false when memory runs out.
static bool id_search_lowest(IdSearch *search, const World *world, const char *name, int32_t *id) {
    for (;; search->first_open++) {
        if (search->first_open == search->used.count && !ARRAY_PUSH(&search->used, 0)) {
            return false;
        }
        uint64_t *word = &search->used.items[search->first_open];
        while (*word != UINT64_MAX) {
            int bit = __builtin_ctzll(~*word);
            BodyState unused;
            *id = (int32_t)search->first_open * WORD_BITS + bit;
            if (!world_find(world, (BodyKey){name, *id}, &unused)) {
                return true;
            }
            *word |= UINT64_C(1) << bit;
        }
    }
}

static void id_search_note_removal(IdSearch *search, int32_t id) {
    size_t word = (size_t)id / WORD_BITS;
    if (id >= 0 && word < search->used.count) {
        search->used.items[word] &= ~(UINT64_C(1) << id % WORD_BITS);
        search->first_open = word < search->first_open ? word : search->first_open;
    }
}

static void id_search_free(IdSearch *search) {
    ARRAY_FREE(&search->used);
    search->first_open = 0;
}

void emitter_note_removal(Emitter *emitter, BodyKey key) {
    if (key.name != emitter->name) {
        return;
    }
    id_search_note_removal(&emitter->ids, key.id);
    uint32_t id = (uint32_t)key.id;
    if (id < emitter->by_age.links.count && index_queue_has(&emitter->by_age, id)) {
        index_queue_remove(&emitter->by_age, id);
        emitter->count--;
    }
}

static void remove_oldest(Emitter *emitter, World *world, double now) {
    uint32_t oldest = index_queue_first(&emitter->by_age);
    world_remove(world, (BodyKey){emitter->name, (int32_t)oldest}, now);
    assert(index_queue_first(&emitter->by_age) != oldest);
}

static void keep_newest(Emitter *emitter, World *world, size_t count, double now) {
    while (emitter->count > count) {
        remove_oldest(emitter, world, now);
    }
}

void emitter_clear(Emitter *emitter, World *world, double now) {
    keep_newest(emitter, world, 0, now);
}

static double clock_at(const Emitter *emitter, const World *world, double now) {
    return emitter->clock + (now - emitter->advanced) * world_timescale(world);
}

// Lists `count` shapes with their sizes, but with no ids or positions yet.
static bool plan(Emitter *emitter, const World *world, size_t count, Problem *problem) {
    emitter->made.count = 0;
    if (!ARRAY_RESERVE(&emitter->made, count)) {
        return FAIL_MEMORY(problem);
    }
    for (size_t index = 0; index < count; index++) {
        Shape shape = {.key.name = emitter->name,
                       .geometry = size_range_pick(&emitter->sizes, &emitter->random, problem)};
        if (!shape.geometry || !world_check_copies(world, shape.geometry, shape.pose, problem)) {
            return false;
        }
        emitter->made.items[index] = shape;
    }
    emitter->made.count = count;
    return true;
}

// The random part is spread evenly over a disc.
static Velocity random_velocity(Emitter *emitter) {
    double speed = emitter->spread * sqrt(random_between(&emitter->random, 0, 1));
    Rotation turn = rotation_from_degrees(random_between(&emitter->random, 0, 360));
    return (Velocity){vector_add(emitter->velocity, rotation_apply(turn, (Vector){speed, 0})), 0};
}

// The oldest body goes first, so that ids stay below `most`. The new one then needs no memory.
static bool add_body(Emitter *emitter, World *world, Shape *shape, double now, Problem *problem) {
    keep_newest(emitter, world, emitter->most - 1, now);
    if (!id_search_lowest(&emitter->ids, world, emitter->name, &shape->key.id) ||
        !ARRAY_RESERVE(&emitter->births, shape->key.id + 1) ||
        !index_queue_reserve(&emitter->by_age, shape->key.id + 1)) {
        return FAIL_MEMORY(problem);
    }
    if (!world_set_shape(world, *shape, now, problem)) {
        return false;
    }
    Velocity velocity = random_velocity(emitter);
    if (!world_set_velocity(world, shape->key, &velocity, now, problem)) {
        world_remove(world, shape->key, now);
        return false;
    }
    emitter->births.items[shape->key.id] = clock_at(emitter, world, now);
    index_queue_append(&emitter->by_age, (uint32_t)shape->key.id);
    emitter->count++;
    return true;
}

void emitter_take_back(Emitter *emitter, World *world, double now) {
    for (size_t index = 0; index < emitter->made.count; index++) {
        world_remove(world, emitter->made.items[index].key, now);
    }
    emitter->made.count = 0;
}

static bool add_planned(Emitter *emitter, World *world, double now, Problem *problem) {
    assert(emitter->made.count <= emitter->most);
    for (size_t index = 0; index < emitter->made.count; index++) {
        if (!add_body(emitter, world, &emitter->made.items[index], now, problem)) {
            emitter->made.count = index;
            emitter_take_back(emitter, world, now);
            return false;
        }
    }
    return true;
}

static bool emit_several(Emitter *emitter, World *world, size_t count, Bounds area, double now,
                         Problem *problem) {
    if (!plan(emitter, world, count, problem)) {
        return false;
    }
    for (size_t index = 0; index < count; index++) {
        emitter->made.items[index].pose.position = random_point(&emitter->random, area);
    }
    return add_planned(emitter, world, now, problem);
}

bool emitter_emit(Emitter *emitter, World *world, const Vector *position, double now,
                  Problem *problem) {
    Bounds area = position ? (Bounds){*position, *position} : emitter->from;
    return emit_several(emitter, world, 1, area, now, problem);
}

bool emitter_fill(Emitter *emitter, World *world, size_t count, Names containers, double now,
                  Problem *problem) {
    if (!plan(emitter, world, count < emitter->most ? count : emitter->most, problem)) {
        return false;
    }
    PackingRegion region = {containers, emitter->from};
    if (count > 0 && !pack_shapes(world, region, &emitter->made, &emitter->random, problem)) {
        emitter->made.count = 0;
        return false;
    }
    return add_planned(emitter, world, now, problem);
}

static bool join_made(Emitter *emitter, World *world, Vector start, double now, Problem *problem) {
    JointSpec rod = {.kind = JOINT_ROD, .anchor_a = start};
    for (size_t index = 0; index < emitter->made.count; index++) {
        const Shape *link = &emitter->made.items[index];
        rod.b = rod.a;
        rod.anchor_b = rod.anchor_a;
        rod.a = link->key;
        rod.anchor_a = link->pose.position;
        if (!world_add_joint(world, &rod, now, problem)) {
            emitter_take_back(emitter, world, now);
            return false;
        }
    }
    return true;
}

bool emitter_chain(Emitter *emitter, World *world, size_t count, Edge line, double now,
                   Problem *problem) {
    if (count > emitter->most) {
        return FAIL(problem, "N is %d, but max allows only %d bodies", (int)count,
                    (int)emitter->most);
    }
    if (vector_equal(line.from, line.to)) {
        return FAIL(problem, "the chain has no length: X1 Y1 must differ from X0 Y0");
    }
    if (world_joint_count(world) + count > LIMIT_JOINTS) {
        return FAIL(problem, "too many joints: the limit is %d in one world", LIMIT_JOINTS);
    }
    if (!plan(emitter, world, count, problem)) {
        return false;
    }
    for (size_t index = 0; index < count; index++) {
        double fraction = (double)(index + 1) / (double)count;
        emitter->made.items[index].pose.position = edge_point(line, fraction);
    }
    return add_planned(emitter, world, now, problem) &&
           join_made(emitter, world, line.from, now, problem);
}

// In the time of `clock`.
static double next_expiry(const Emitter *emitter) {
    return emitter->life > 0 && emitter->count > 0
               ? emitter->births.items[index_queue_first(&emitter->by_age)] + emitter->life
               : INFINITY;
}

// In bodies for each of the caller's milliseconds.
static double actual_rate(const Emitter *emitter, const World *world) {
    return lesser(emitter->rate * world_timescale(world), HIGHEST_EMISSION_RATE) / 1000;
}

bool emitter_advance(Emitter *emitter, World *world, double now, Problem *problem) {
    double rate = actual_rate(emitter, world);
    emitter->owed += rate * (now - emitter->advanced);
    emitter->clock = clock_at(emitter, world, now);
    emitter->advanced = now;
    keep_newest(emitter, world, emitter->most, now);
    while (next_expiry(emitter) <= clock_at(emitter, world, now + DUE_SLACK)) {
        remove_oldest(emitter, world, now);
    }
    double due = greater(floor(emitter->owed + rate * DUE_SLACK), 0);
    emitter->owed -= due;
    size_t count = (size_t)lesser(due, (double)emitter->most);
    return emit_several(emitter, world, count, emitter->from, now, problem);
}

double emitter_next_due(const Emitter *emitter, const World *world) {
    double timescale = world_timescale(world);
    double rate = actual_rate(emitter, world);
    double until_body = rate > 0 ? (1 - emitter->owed) / rate : INFINITY;
    double until_expiry =
        timescale > 0 ? (next_expiry(emitter) - emitter->clock) / timescale : INFINITY;
    return emitter->advanced + lesser(until_body, until_expiry);
}

void emitter_restart(Emitter *emitter, double now) {
    id_search_free(&emitter->ids);
    index_queue_free(&emitter->by_age);
    emitter->by_age = (IndexQueue){0};
    emitter->count = 0;
    emitter->advanced = now;
}

void emitter_free(Emitter *emitter) {
    emitter_restart(emitter, 0);
    size_range_free(&emitter->sizes);
    ARRAY_FREE(&emitter->made);
    ARRAY_FREE(&emitter->births);
}
