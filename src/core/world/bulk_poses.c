// Moves a whole group from arrays, for the `poses` message. SIMD comparisons skip the bodies whose
// poses have not changed.
#include "core/broad_phase/pair_batch.h"
#include "core/world/body_poses.h"

// On a 64-bit machine, each element of a Pd array is a float followed by four unused bytes.
enum { WORD_STRIDE = 8 };

// Ids are compared with the parked poses one span at a time, and moved one batch at a time.
enum { SPAN = 6 * LANES, BATCH = 32 * SPAN };

typedef struct {
    Column xs;
    Column ys;
    Column angles; // `first` is NULL when each body keeps its own
    size_t count;
    double now;
} PoseColumns;

static inline double column_at(Column column, size_t index) {
    const void *element = (const char *)column.first + index * column.stride;
    return column.is_double ? *(const double *)element : *(const float *)element;
}

static bool holds_words(Column column) {
    return !column.is_double && column.stride == WORD_STRIDE;
}

static inline Floats load_words(const float *words, size_t index) {
    return SHUFFLE(lanes_load(&words[2 * index]), lanes_load(&words[2 * index + LANES]), 0, 2, 4,
                   6);
}

// Validates a column with SIMD. It returns how many leading elements are known to be valid, which
// is 0 if any fails.
static size_t count_valid_prefix(Column column, size_t count) {
    const float *floats = column.first;
    size_t checked = holds_words(column) ? count - count % LANES : 0;
    Masks good = {-1, -1, -1, -1};
#pragma GCC unroll 4
    for (size_t index = 0; index < checked; index += LANES) {
        good &= lanes_absolute(load_words(floats, index)) <= (float)LIMIT_NUMBER;
    }
    return good[0] && good[1] && good[2] && good[3] ? checked : 0;
}

static bool check_column(Column column, size_t count, const char *what, Problem *problem) {
    for (size_t index = count_valid_prefix(column, count); index < count; index++) {
        if (!(fabs(column_at(column, index)) <= LIMIT_NUMBER)) {
            return FAIL(problem, "element %lu of the %s is not a finite number up to 1e9 in size",
                        (unsigned long)index, what);
        }
    }
    return true;
}

static void move_one(World *world, uint32_t slot, const PoseColumns *columns, size_t id) {
    double angle = columns->angles.first ? column_at(columns->angles, id)
                                         : bodies_pose(&world->bodies, slot).angle;
    Pose pose = {{column_at(columns->xs, id), column_at(columns->ys, id)}, angle};
    world_move_slot(world, slot, (TimedPose){pose, columns->now});
}

// The state of moving one group.
typedef struct {
    const PoseColumns *columns;
    const uint32_t *slots; // by id
    Parking *parking;
    Slots *escapees; // the bodies that may have left their skin circles
} GroupMove;

// The fast path, with no calls or unpredictable branches. It handles centred kinematic bodies that
// are neither in a burst nor jumping, and parks those that have not moved. It returns the position
// of the first id that it cannot handle.
__attribute__((noinline)) static const uint32_t *
move_run(World *world, const GroupMove *move, const uint32_t *next, const uint32_t *end) {
    const float *xs = move->columns->xs.first;
    const float *ys = move->columns->ys.first;
    const float *angles = move->columns->angles.first;
    const uint32_t *slots = move->slots;
    const double now = move->columns->now;
    const double regular_until = motion_regular_until(now);
    const Skins *skins = &world->broad.skins;
    Motion *motions = world->bodies.motions.items;
    Proxy *proxies = world->bodies.proxies.items;
    uint8_t *flags = world->bodies.flags.items;
    uint32_t *dirty_end = world->bodies.dirty.items + world->bodies.dirty.count;
    uint32_t *escapees_end = move->escapees->items + move->escapees->count;
    for (; next < end && slots[*next] != NO_INDEX; next++) {
        size_t id = *next;
        size_t slot = slots[id];
        unsigned before = flags[slot];
        if (RARELY((before & (BODY_PROXY_STALE | BODY_OFF_CENTER | BODY_DYNAMIC)) ||
                   !motion_is_regular(&motions[slot], regular_until))) {
            break;
        }
        float x = xs[2 * id];
        float y = ys[2 * id];
        const Pose *last = &motions[slot].latest.pose;
        Pose pose = {{x, y}, angles ? angles[2 * id] : last->angle};
        bool rests = RARELY(x == last->position.x) && pose_equal(pose, *last);
        motion_advance(&motions[slot], (TimedPose){pose, now});
        if (rests) {
            parking_add(move->parking, id, x, y, angles ? angles[2 * id] : NAN);
            continue;
        }
        *escapees_end = (uint32_t)slot;
        escapees_end +=
            !skin_holds(skins, slot, x - skins->x.items[slot], y - skins->y.items[slot]);
        proxies[slot].x = x;
        proxies[slot].y = y;
        proxies[slot].angle = (float)pose.angle;
        flags[slot] = (uint8_t)(before | BODY_DIRTY | BODY_FRESH);
        if (!RARELY(before & BODY_DIRTY)) {
            *dirty_end++ = (uint32_t)slot;
        }
    }
    world->bodies.dirty.count = (size_t)(dirty_end - world->bodies.dirty.items);
    move->escapees->count = (size_t)(escapees_end - move->escapees->items);
    return next;
}

// Bit n is set when the body with id `first` + n is parked and stays so.
static inline uint32_t staying_bits(const GroupMove *move, size_t first) {
    const PoseColumns *columns = move->columns;
    const Parking *parking = move->parking;
    Masks bits = {0, 0, 0, 0};
    Masks weights = {1, 2, 4, 8};
    for (size_t id = first; id < first + SPAN; id += LANES) {
        Masks stays = (load_words(columns->xs.first, id) == lanes_load(&parking->xs.items[id])) &
                      (load_words(columns->ys.first, id) == lanes_load(&parking->ys.items[id]));
        if (columns->angles.first) {
            stays &=
                load_words(columns->angles.first, id) == lanes_load(&parking->angles.items[id]);
        }
        bits |= stays & weights;
        weights <<= LANES;
    }
    return (uint32_t)(bits[0] | bits[1] | bits[2] | bits[3]);
}

// Lists the ids from `first` up to `end` that do not stay parked, and releases those that were.
static uint32_t *list_unparked(World *world, const GroupMove *move, size_t first, size_t end,
                               uint32_t *listed) {
    for (; first < end; first += SPAN) {
        uint32_t moving = first + SPAN <= end ? staying_bits(move, first) ^ ((1U << SPAN) - 1)
                                              : (1U << (end - first)) - 1;
        for (; moving != 0; moving &= moving - 1) {
            uint32_t id = (uint32_t)first + (uint32_t)__builtin_ctz(moving);
            if (!isnan(move->parking->xs.items[id])) {
                parking_release(&world->bodies, move->slots[id]);
            }
            *listed++ = id;
        }
    }
    return listed;
}

static void move_batch(World *world, const GroupMove *move, size_t first, size_t end, bool runs) {
    uint32_t ids[BATCH];
    const uint32_t *listed = ids + (end - first);
    if (move->parking->count > 0) {
        listed = list_unparked(world, move, first, end, ids);
    } else {
        for (uint32_t place = 0; place < end - first; place++) {
            ids[place] = (uint32_t)first + place;
        }
    }
    for (const uint32_t *next = ids; next < listed; next++) {
        next = runs ? move_run(world, move, next, listed) : next;
        if (next == listed) {
            return;
        }
        if (move->slots[*next] != NO_INDEX) {
            move_one(world, move->slots[*next], move->columns, *next);
        }
    }
}

static bool may_run(const World *world, const PoseColumns *columns) {
    return !world_tracks_paths(world) && holds_words(columns->xs) && holds_words(columns->ys) &&
           (!columns->angles.first || holds_words(columns->angles));
}

// Sizes the parking arrays. A change of length or timing releases every parked body.
static bool parking_prepare(Bodies *bodies, Group *group, size_t count, bool may_park, double now) {
    Parking *parking = &group->parking;
    if (!ARRAY_RESERVE(&parking->xs, count) || !ARRAY_RESERVE(&parking->ys, count) ||
        !ARRAY_RESERVE(&parking->angles, count)) {
        return false;
    }
    if (!may_park || count != parking->xs.count ||
        parking->latest_time > motion_regular_until(now)) {
        for (size_t place = 0; parking->count > 0; place++) {
            parking_release(bodies, group->members.items[place]);
        }
    }
    for (size_t id = parking->xs.count; id < count; id++) {
        parking->xs.items[id] = NAN;
        parking->ys.items[id] = NAN;
        parking->angles.items[id] = NAN;
    }
    parking->xs.count = count;
    return true;
}

// Reserves all the memory that moving the group needs, so that the move cannot fail.
static bool prepare_group(World *world, uint32_t group, const PoseColumns *columns) {
    Bodies *bodies = &world->bodies;
    return bodies_by_id(bodies, group, columns->count) &&
           parking_prepare(bodies, &bodies->groups.items[group], columns->count,
                           may_run(world, columns), columns->now);
}

static void move_group(World *world, Group *group, const PoseColumns *columns) {
    GroupMove move = {columns, group->by_id.items, &group->parking, &world->bodies.selection};
    move.escapees->count = 0;
    for (size_t first = 0; first < columns->count; first += BATCH) {
        size_t end = first + BATCH < columns->count ? first + BATCH : columns->count;
        move_batch(world, &move, first, end, may_run(world, columns));
    }
    group->revision++;
    move.parking->earlier_time = move.parking->latest_time;
    move.parking->latest_time = columns->now;
    broad_phase_check(&world->broad, &world->bodies, &world->space, move.escapees->items,
                      move.escapees->count);
}

bool world_move_all(World *world, const char *name, Column xs, Column ys, const Column *angles,
                    size_t count, double now, Problem *problem) {
    if (!check_column(xs, count, "x array", problem) ||
        !check_column(ys, count, "y array", problem) ||
        (angles && !check_column(*angles, count, "angle array", problem))) {
        return false;
    }
    Bodies *bodies = &world->bodies;
    uint32_t first = name == ANY_NAME ? 0 : bodies_find_group(bodies, name);
    if (count == 0 || first == NO_INDEX || bodies->count == 0) {
        return true;
    }
    uint32_t end = name == ANY_NAME ? (uint32_t)bodies->groups.count : first + 1;
    PoseColumns columns = {xs, ys, angles ? *angles : (Column){0}, count, now};
    for (uint32_t group = first; group < end; group++) {
        if (!prepare_group(world, group, &columns)) {
            return FAIL_MEMORY(problem);
        }
    }
    for (uint32_t group = first; group < end; group++) {
        move_group(world, &bodies->groups.items[group], &columns);
    }
    world->revision++;
    return true;
}
