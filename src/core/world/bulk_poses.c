// Moves a whole group from arrays, for the `poses` message. Bodies that arrays keep moving share
// their group's times, so only their poses need storing, and that is done four bodies at a time.
#include "core/broad_phase/pair_batch.h"
#include "core/world/body_poses.h"

// On a 64-bit machine, each element of a Pd array is a float followed by four unused bytes.
enum { WORD_STRIDE = 8 };

// Multiplying a byte by this repeats it for four bodies.
#define EACH_BYTE UINT32_C(0x01010101)

typedef struct {
    Column xs;
    Column ys;
    Column angles; // `first` is NULL when each body keeps its own
    size_t count;
    double now;
} PoseColumns;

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

// The state of moving one group.
typedef struct {
    World *world;
    const PoseColumns *columns;
    PoseTimes times; // that the group will have
    unsigned remade; // the flags of the bodies whose proxies are made anew
    Slots *escapees; // the bodies that may have left their skin circles
} GroupMove;

// Marks a body whose new pose has been stored, and sees to its proxy.
static inline void mark_one(const GroupMove *move, uint32_t slot) {
    if (bodies_have(&move->world->bodies, slot, move->remade)) {
        bodies_mark_moved(&move->world->bodies, slot);
    } else if (!world_move_proxy(move->world, slot)) {
        ARRAY_APPEND(move->escapees, slot);
    }
}

// A body with times of its own takes the group's as soon as the two are equal.
static void move_and_join(const GroupMove *move, uint32_t slot, Pose pose) {
    PoseStore *poses = &move->world->bodies.poses;
    world_move_slot(move->world, slot, (TimedPose){pose, move->times.latest});
    poses->shares_times.items[slot] = poses->times.items[slot].earlier == move->times.earlier;
}

static inline void move_one(const GroupMove *move, uint32_t slot, size_t id) {
    Bodies *bodies = &move->world->bodies;
    const PoseColumns *columns = move->columns;
    double angle =
        columns->angles.first ? column_at(columns->angles, id) : bodies_pose(bodies, slot).angle;
    Pose pose = {{column_at(columns->xs, id), column_at(columns->ys, id)}, angle};
    if (!bodies->poses.shares_times.items[slot]) {
        move_and_join(move, slot, pose);
    } else if (pose_store_advance(&bodies->poses, slot, pose)) {
        mark_one(move, slot);
    }
}

static inline uint32_t load_bytes(const void *four_bytes) {
    uint32_t loaded = 0;
    memcpy(&loaded, four_bytes, sizeof loaded);
    return loaded;
}

static inline void copy_to_proxies(Proxy proxies[LANES], Floats x, Floats y, Floats angle) {
    const Floats positions[] = {SHUFFLE(x, y, 0, 4, 1, 5), SHUFFLE(x, y, 2, 6, 3, 7)};
    for (int lane = 0; lane < LANES; lane++) {
        memcpy(&proxies[lane], (const float *)positions + 2 * (size_t)lane, 2 * sizeof(float));
        proxies[lane].angle = angle[lane];
    }
}

// These two are not inlined, which leaves the registers to the loop of move_blocks.
__attribute__((noinline)) static void mark_lanes(const GroupMove *move, size_t first,
                                                 unsigned lanes) {
    for (; lanes != 0; lanes &= lanes - 1) {
        mark_one(move, (uint32_t)first + (uint32_t)__builtin_ctz(lanes));
    }
}

__attribute__((noinline)) static void list_lanes(Slots *list, size_t first, unsigned lanes) {
    for (; lanes != 0; lanes &= lanes - 1) {
        ARRAY_APPEND(list, (uint32_t)first + (uint32_t)__builtin_ctz(lanes));
    }
}

// Returns the bodies that have moved, as bits.
static inline unsigned advance_block(const PackedPoses *last, PackedPoses *next, Floats x, Floats y,
                                     Floats angle) {
    Masks moved = (x != lanes_load(last->x)) | (y != lanes_load(last->y)) |
                  (angle != lanes_load(last->angle));
    memcpy(next->x, &x, sizeof x);
    memcpy(next->y, &y, sizeof y);
    memcpy(next->angle, &angle, sizeof angle);
    return lanes_bits(moved);
}

// Does what move_one does to whole blocks of bodies, for as long as they share the group's times
// and can be packed on this side. It returns the slot at which it stopped. The arrays are named
// here, because every store of a flag would otherwise have their addresses read again.
__attribute__((noinline)) static size_t move_blocks(const GroupMove *move, size_t slot, size_t end,
                                                    size_t id, unsigned side) {
    Bodies *bodies = &move->world->bodies;
    const float *xs = move->columns->xs.first;
    const float *ys = move->columns->ys.first;
    const float *angles = move->columns->angles.first;
    const uint32_t unusual = EACH_BYTE * (move->remade | BODY_DIRTY);
    const bool *shares_times = bodies->poses.shares_times.items;
    const Skins skins = move->world->broad.skins;
    uint8_t *flags = bodies->flags.items;
    Proxy *proxies = bodies->proxies.items;
    uint8_t *latest_sides = bodies->poses.latest_sides.items;
    const PackedPoses *last = bodies->poses.sides[side].items;
    PackedPoses *next = bodies->poses.sides[!side].items;
    uint32_t *dirty = bodies->dirty.items + bodies->dirty.count;
    for (end -= end % LANES; slot < end && load_bytes(&shares_times[slot]) == EACH_BYTE;
         slot += LANES, id += LANES) {
        size_t block = slot / LANES;
        if (RARELY(latest_sides[block] != side) && !pose_store_pack(&bodies->poses, block, side)) {
            break;
        }
        Floats x = load_words(xs, id);
        Floats y = load_words(ys, id);
        Floats angle = angles ? load_words(angles, id) : lanes_load(last[block].angle);
        unsigned moved = advance_block(&last[block], &next[block], x, y, angle);
        latest_sides[block] = !side;
        uint32_t four_flags = load_bytes(&flags[slot]);
        if (RARELY(moved != ALL_LANES || (four_flags & unusual))) {
            bodies->dirty.count = (size_t)(dirty - bodies->dirty.items);
            mark_lanes(move, slot, moved);
            dirty = bodies->dirty.items + bodies->dirty.count;
            continue;
        }
        four_flags |= EACH_BYTE * (BODY_DIRTY | BODY_FRESH);
        memcpy(&flags[slot], &four_flags, sizeof four_flags);
        Masks slots = (Masks){0, 1, 2, 3} + (int32_t)slot;
        memcpy(dirty, &slots, sizeof slots);
        dirty += LANES;
        copy_to_proxies(&proxies[slot], x, y, angle);
        unsigned held = lanes_bits(skins_hold(&skins, slot, x, y));
        if (RARELY(held != ALL_LANES)) {
            list_lanes(move->escapees, slot, held ^ ALL_LANES);
        }
    }
    bodies->dirty.count = (size_t)(dirty - bodies->dirty.items);
    return slot;
}

static void move_run(const GroupMove *move, IdRun run, bool are_words) {
    size_t end = (size_t)run.first_slot + run.count;
    for (size_t slot = run.first_slot; slot < end; slot++) {
        if (are_words && slot % LANES == 0 && slot + LANES <= end) {
            unsigned side = move->world->bodies.poses.latest_sides.items[slot / LANES] == 1;
            slot = move_blocks(move, slot, end, run.first_id + (slot - run.first_slot), side);
        }
        if (slot < end) {
            move_one(move, (uint32_t)slot, run.first_id + (slot - run.first_slot));
        }
    }
}

// The group's times can only follow regular moves that reach every body that shares them.
static void stop_sharing_times(Bodies *bodies, const Group *group) {
    for (size_t place = 0; place < group->members.count; place++) {
        uint32_t slot = group->members.items[place];
        bodies_keep_refresh_time(bodies, slot);
        pose_store_own_times(&bodies->poses, slot,
                             pose_store_times(&bodies->poses, slot, &group->times));
    }
}

static void move_group(World *world, Group *group, const PoseColumns *columns) {
    if (columns->count < group->array_size ||
        group->times.latest > motion_regular_until(columns->now)) {
        stop_sharing_times(&world->bodies, group);
    }
    GroupMove move = {world,
                      columns,
                      {columns->now, group->times.latest},
                      world_flags_needing_new_proxy(world),
                      &world->bodies.selection};
    bool are_words = holds_words(columns->xs) && holds_words(columns->ys) &&
                     (!columns->angles.first || holds_words(columns->angles));
    move.escapees->count = 0;
    for (size_t index = 0; index < group->runs.count; index++) {
        move_run(&move, group->runs.items[index], are_words);
    }
    group->times = move.times;
    group->array_size = columns->count;
    group->revision += group->runs.count > 0;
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
        if (!bodies_find_runs(bodies, &bodies->groups.items[group], count)) {
            return FAIL_MEMORY(problem);
        }
    }
    for (uint32_t group = first; group < end; group++) {
        move_group(world, &bodies->groups.items[group], &columns);
    }
    world->revision++;
    return true;
}
