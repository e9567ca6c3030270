// Moving a whole group from arrays.
#include "core/world/lanes.h"
#include "core/world/moves.h"

// Pd's elements on a 64-bit machine: a float, and as many bytes again that mean nothing.
enum { WORD_STRIDE = 8 };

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

// How many elements from the start are known to be good after a quick look: most of them, or none.
static size_t skim_column(Column column, size_t count) {
    const float *floats = column.first;
    size_t skimmed = holds_words(column) ? count - count % LANES : 0;
    Masks good = {-1, -1, -1, -1};
#pragma GCC unroll 4
    for (size_t index = 0; index < skimmed; index += LANES) {
        Floats values = SHUFFLE(lanes_load(&floats[2 * index]),
                                lanes_load(&floats[2 * index + LANES]), 0, 2, 4, 6);
        good &= lanes_absolute(values) <= (float)LIMIT_NUMBER;
    }
    return good[0] && good[1] && good[2] && good[3] ? skimmed : 0;
}

static bool check_column(Column column, size_t count, const char *what, Problem *problem) {
    for (size_t index = skim_column(column, count); index < count; index++) {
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
    world_move_slot(world, slot, (Sample){pose, columns->now});
}

// The usual move, with no call and no branch that is hard to predict: that of a centred body, not
// in a bunch and not a jump. It stops at the first move that is not like that, and returns that id.
// Bodies that may have left their leashes are added to `strays`.
__attribute__((noinline)) static size_t move_run(World *world, const uint32_t *slots,
                                                 const PoseColumns *columns, size_t id,
                                                 Slots *strays) {
    const float *xs = columns->xs.first;
    const float *ys = columns->ys.first;
    const float *angles = columns->angles.first;
    const size_t count = columns->count;
    const double now = columns->now;
    const double regular_until = motion_regular_until(now);
    const Leash *leashes = world->broad.leashes.items;
    Motion *motions = world->bodies.motions.items;
    Spot *spots = world->bodies.spots.items;
    uint8_t *flags = world->bodies.flags.items;
    uint32_t *dirty_end = world->bodies.dirty.items + world->bodies.dirty.count;
    uint32_t *strays_end = strays->items + strays->count;
    for (; id < count && slots[id] != NO_INDEX; id++) {
        size_t slot = slots[id];
        unsigned before = flags[slot];
        if (RARELY((before & (BODY_UNPLACED | BODY_OFF_CENTER)) ||
                   !motion_is_regular(&motions[slot], regular_until))) {
            break;
        }
        float x = xs[2 * id];
        float y = ys[2 * id];
        const Pose *last = &motions[slot].latest.pose;
        Pose pose = {{x, y}, angles ? angles[2 * id] : last->angle};
        bool rests = RARELY(x == last->position.x) && pose_equal(pose, *last);
        motion_advance(&motions[slot], (Sample){pose, now});
        if (rests) {
            continue;
        }
        *strays_end = (uint32_t)slot;
        strays_end += !leash_reaches(&leashes[slot], x - leashes[slot].x, y - leashes[slot].y);
        spots[slot].x = x;
        spots[slot].y = y;
        spots[slot].angle = (float)pose.angle;
        flags[slot] = (uint8_t)(before | BODY_DIRTY | BODY_FRESH);
        if (!RARELY(before & BODY_DIRTY)) {
            *dirty_end++ = (uint32_t)slot;
        }
    }
    world->bodies.dirty.count = (size_t)(dirty_end - world->bodies.dirty.items);
    strays->count = (size_t)(strays_end - strays->items);
    return id;
}

static void move_group(World *world, const uint32_t *slots, const PoseColumns *columns) {
    bool may_run = !world_tracks_paths(world) && holds_words(columns->xs) &&
                   holds_words(columns->ys) &&
                   (!columns->angles.first || holds_words(columns->angles));
    Slots *strays = &world->bodies.selection;
    strays->count = 0;
    for (size_t id = 0; id < columns->count; id++) {
        id = may_run ? move_run(world, slots, columns, id, strays) : id;
        if (id < columns->count && slots[id] != NO_INDEX) {
            move_one(world, slots[id], columns, id);
        }
    }
    broad_phase_check(&world->broad, &world->bodies, &world->space, strays->items, strays->count);
}

bool world_move_all(World *world, const char *name, Column xs, Column ys, const Column *angles,
                    size_t count, double now, Problem *problem) {
    if (!check_column(xs, count, "x array", problem) ||
        !check_column(ys, count, "y array", problem) ||
        (angles && !check_column(*angles, count, "angle array", problem))) {
        return false;
    }
    uint32_t group = bodies_find_group(&world->bodies, name);
    if (count == 0 || group == NO_INDEX || world->bodies.count == 0) {
        return true;
    }
    const uint32_t *slots = bodies_by_id(&world->bodies, group, count);
    if (!slots) {
        return FAIL_MEMORY(problem);
    }
    move_group(world, slots, &(PoseColumns){xs, ys, angles ? *angles : (Column){0}, count, now});
    world->revision++;
    return true;
}
