// The bodies of a world and their groups. A body keeps one slot for life. The data that each step
// reads is kept in compact parallel arrays, indexed by slot.
#pragma once

#include "core/base/array.h"
#include "core/base/hash_table.h"
#include "core/body/body_key.h"
#include "core/body/pose_store.h"
#include "core/body/proxy.h"

enum {
    BODY_PRESENT = 1,
    BODY_DIRTY = 2,         // its pairs need testing; it is listed in `dirty`
    BODY_FRESH = 4,         // its latest pose has not been tested
    BODY_OFF_CENTER = 8,    // its bounds are not centred on its position
    BODY_DYNAMIC = 16,      // it has a velocity and is not grabbed
    BODY_IN_MAIN_LIST = 32, // these two belong to the broad phase
    BODY_IN_ESCAPEE_LIST = 64,
    BODY_PROXY_STALE = 128, // it is listed in `stale_proxies`
};

typedef ARRAY(uint32_t) Slots;

typedef struct {
    uint32_t group;
    int32_t id;
    Geometry *geometry;
    uint64_t serial;
    double refreshed;
    uint32_t place_in_group; // in a vacant slot, the next vacant one
    uint32_t first_link;     // of its open contacts, or NO_INDEX
    uint32_t grab_count;
    bool has_velocity;   // The world moves it, whenever it is not grabbed.
    bool has_rigid_body; // The simulation has an entry for it.
} Body;

// When a body will time out, unless it is refreshed first.
typedef struct {
    double time;
    uint32_t slot;
} Expiry;

// Consecutive ids whose bodies have consecutive slots.
typedef struct {
    uint32_t first_id;
    uint32_t first_slot;
    uint32_t count;
} IdRun;

// The bodies that share a name. Groups are few and small, so they are never removed.
typedef struct {
    const char *name;
    Slots members;
    ARRAY(IdRun) runs; // the members with ids from 0 to under `run_ids`, for moves from arrays
    size_t run_ids;    // 0 when the members have changed since
    PoseTimes times;   // of the last two moves from arrays
    size_t array_size; // in the last of them
    double timeout;
    double timeout_since;
    double next_scan;       // when a member that is not in `expiries` may first time out
    ARRAY(Expiry) expiries; // the latest first
    uint64_t revision; // changes when a member is added, removed, moved or reshaped; 0 at first
    uint32_t rank;     // Scratch for sorting by name, and 0 between uses.
    size_t incoming;   // the number of bodies that a scene being loaded will add
} Group;

typedef struct {
    ARRAY(Body) records; // its count is the number of slots, vacant ones included
    PoseStore poses;
    ARRAY(Proxy) proxies;
    ARRAY(uint8_t) flags;
    ARRAY(bool) is_listed; // scratch, and false between uses
    Slots dirty;
    Slots stale_proxies;
    Slots selection; // scratch, with room for every body
    Slots by_id;     // scratch
    ARRAY(Group) groups;
    HashTable groups_by_name;
    HashTable slots_by_key;
    size_t count;
    uint32_t first_vacant; // meaningful while there are more slots than bodies
    uint64_t serial;
    double default_timeout;
} Bodies;

// These return NO_INDEX when there is no such group or body.
uint32_t bodies_find_group(const Bodies *bodies, const char *name);
uint32_t bodies_find(const Bodies *bodies, BodyKey key);

// Finds or makes a group. NO_INDEX when memory runs out.
uint32_t bodies_make_group(Bodies *bodies, const char *name);

// Makes room for `total` bodies in all. Groups' members are reserved separately.
bool bodies_reserve(Bodies *bodies, size_t total);

// Adds a body with no geometry yet, in reserved room, and returns its slot.
uint32_t bodies_add(Bodies *bodies, uint32_t group, int32_t id, TimedPose sample);

void bodies_set_geometry(Bodies *bodies, uint32_t slot, Geometry *geometry);
void bodies_remove(Bodies *bodies, uint32_t slot);

// The selected bodies' slots, valid until the next selection. Never allocates.
const Slots *bodies_select(Bodies *bodies, BodyKey selector);

// The number of bodies that bodies_select would list.
size_t bodies_count_selected(const Bodies *bodies, BodyKey selector);

// Brings the group's `runs` up to date for its first `count` ids. False when memory runs out.
bool bodies_find_runs(Bodies *bodies, Group *group, size_t count);

// Gives a body a pose, and marks it if it moved.
void bodies_move(Bodies *bodies, uint32_t slot, TimedPose sample);

// The body's next move will have no speed and no sweep.
void bodies_jump(Bodies *bodies, uint32_t slot);

// Ends a step: no body is dirty, and every path starts at the latest pose.
void bodies_mark_tested(Bodies *bodies, bool tracks_paths);

void bodies_free(Bodies *bodies);

static inline bool bodies_have(const Bodies *bodies, uint32_t slot, unsigned flag) {
    assert(slot < bodies->records.count);
    return (bodies->flags.items[slot] & flag) != 0;
}

static inline BodyKey bodies_key(const Bodies *bodies, uint32_t slot) {
    const Body *body = &bodies->records.items[slot];
    return (BodyKey){bodies->groups.items[body->group].name, body->id};
}

static inline Pose bodies_pose(const Bodies *bodies, uint32_t slot) {
    return pose_store_latest(&bodies->poses, slot);
}

static inline Placed bodies_placed(const Bodies *bodies, uint32_t slot) {
    return placed_at(bodies->records.items[slot].geometry, bodies_pose(bodies, slot));
}

// The offset between the two poses from which the velocity is estimated.
static inline Vector bodies_last_move(const Bodies *bodies, uint32_t slot) {
    return vector_subtract(bodies_pose(bodies, slot).position,
                           pose_store_earlier(&bodies->poses, slot).position);
}

static inline Group *bodies_group_of(const Bodies *bodies, uint32_t slot) {
    return &bodies->groups.items[bodies->records.items[slot].group];
}

static inline PoseTimes bodies_pose_times(const Bodies *bodies, uint32_t slot) {
    return pose_store_times(&bodies->poses, slot, &bodies_group_of(bodies, slot)->times);
}

static inline Motion bodies_motion(const Bodies *bodies, uint32_t slot) {
    return pose_store_get(&bodies->poses, slot, &bodies_group_of(bodies, slot)->times);
}

static inline bool bodies_will_jump(const Bodies *bodies, uint32_t slot) {
    PoseTimes times = bodies_pose_times(bodies, slot);
    return times.earlier > times.latest;
}

// Writes the history, if it has not been written yet.
static inline MotionHistory *bodies_history(Bodies *bodies, uint32_t slot) {
    MotionHistory *history = &bodies->poses.histories.items[slot];
    uint8_t *state = &bodies->poses.history_states.items[slot];
    if (*state != HISTORY_WRITTEN) {
        TimedPose latest = bodies_motion(bodies, slot).latest;
        *history =
            (MotionHistory){latest, *state == HISTORY_NONE ? (Pose){.angle = NAN} : latest.pose};
        *state = HISTORY_WRITTEN;
    }
    return history;
}

// Makes the body's path start at its latest pose.
static inline void bodies_start_path(Bodies *bodies, uint32_t slot) {
    if (bodies->poses.history_states.items[slot] != HISTORY_AT_LATEST) {
        bodies_history(bodies, slot)->tested = bodies_pose(bodies, slot);
    }
}

static inline void bodies_mark_proxy_stale(Bodies *bodies, uint32_t slot) {
    if (!(bodies->flags.items[slot] & BODY_PROXY_STALE)) {
        ARRAY_APPEND(&bodies->stale_proxies, slot);
        bodies->flags.items[slot] |= BODY_PROXY_STALE;
    }
}

// The caller sees to the body's proxy.
static inline void bodies_mark_for_test(Bodies *bodies, uint32_t slot) {
    if (!(bodies->flags.items[slot] & BODY_DIRTY)) {
        ARRAY_APPEND(&bodies->dirty, slot);
        bodies->flags.items[slot] |= BODY_DIRTY;
    }
}

// Takes back the marks that were made after the first so many.
static inline void bodies_unmark_from(Bodies *bodies, size_t count) {
    while (bodies->dirty.count > count) {
        bodies->flags.items[bodies->dirty.items[--bodies->dirty.count]] &= (uint8_t)~BODY_DIRTY;
    }
}

static inline void bodies_mark_dirty(Bodies *bodies, uint32_t slot) {
    bodies_mark_for_test(bodies, slot);
    bodies_mark_proxy_stale(bodies, slot);
}

static inline void bodies_mark_moved(Bodies *bodies, uint32_t slot) {
    bodies_mark_dirty(bodies, slot);
    bodies->flags.items[slot] |= BODY_FRESH;
}

// Call this before a body stops sharing its group's times, which say when arrays last moved it.
static inline void bodies_keep_refresh_time(Bodies *bodies, uint32_t slot) {
    if (bodies->poses.shares_times.items[slot]) {
        Body *record = &bodies->records.items[slot];
        record->refreshed = greater(record->refreshed, bodies_group_of(bodies, slot)->times.latest);
    }
}

// Stores a pose that the dynamics computed, and keeps a pending jump. It returns whether the body
// moved. The caller sees to the body's proxy, and to the revision of its group.
static inline bool bodies_set_simulated_pose(Bodies *bodies, uint32_t slot, TimedPose sample) {
    PoseStore *poses = &bodies->poses;
    if (RARELY(poses->shares_times.items[slot] ||
               poses->latest_sides.items[slot / LANES] != UNPACKED)) {
        if (pose_equal(sample.pose, bodies_pose(bodies, slot))) {
            return false;
        }
        bodies_keep_refresh_time(bodies, slot);
        pose_store_block(poses, slot);
        pose_store_own_times(poses, slot, bodies_pose_times(bodies, slot));
    }
    PoseBlock *block = &poses->blocks.items[slot / LANES];
    // Comparing x first spares nearly every body the reading of its whole pose.
    if (RARELY(sample.pose.position.x == block->latest.x[slot % LANES]) &&
        pose_equal(sample.pose, four_poses_get(&block->latest, slot % LANES))) {
        return false;
    }
    PoseTimes *times = &poses->times.items[slot];
    bool will_jump = times->earlier > times->latest;
    *times = (PoseTimes){sample.time, sample.time};
    if (RARELY(will_jump)) {
        times->earlier = INFINITY;
    }
    four_poses_set(&block->latest, slot % LANES, sample.pose);
    four_poses_set(&block->earlier, slot % LANES, sample.pose);
    poses->history_states.items[slot] = HISTORY_AT_LATEST;
    return true;
}

// The path from the pose at the last test to the latest pose.
static inline Path bodies_path(const Bodies *bodies, uint32_t slot, const Torus *torus) {
    Motion motion = {.latest.pose = bodies_pose(bodies, slot)};
    static const MotionHistory none = {.tested.angle = NAN};
    const PoseStore *poses = &bodies->poses;
    return motion_path(&motion,
                       poses->history_states.items[slot] == HISTORY_WRITTEN
                           ? &poses->histories.items[slot]
                           : &none,
                       bodies->records.items[slot].geometry, torus);
}

// The velocity estimated from the poses that the body was given.
static inline Velocity bodies_estimated_velocity(const Bodies *bodies, uint32_t slot,
                                                 const Torus *torus, double now) {
    Motion motion = bodies_motion(bodies, slot);
    return motion_velocity(&motion, torus, bodies_have(bodies, slot, BODY_FRESH), now);
}

// The milliseconds over which that velocity is estimated, or 0.
static inline double bodies_pose_interval(const Bodies *bodies, uint32_t slot) {
    Motion motion = bodies_motion(bodies, slot);
    return motion_interval(&motion);
}

// Whether one body of the pair is in each selection.
static inline bool bodies_pair_is_selected(const Bodies *bodies, SlotPair pair, BodyKey a,
                                           BodyKey b) {
    BodyKey first = bodies_key(bodies, pair.a);
    BodyKey second = bodies_key(bodies, pair.b);
    return (key_selects(a, first) && key_selects(b, second)) ||
           (key_selects(a, second) && key_selects(b, first));
}

// Returns the pair in reporting order, with A first.
static inline SlotPair bodies_order(const Bodies *bodies, SlotPair pair) {
    bool is_ordered = key_compare(bodies_key(bodies, pair.a), bodies_key(bodies, pair.b)) < 0;
    return is_ordered ? pair : (SlotPair){pair.b, pair.a};
}
