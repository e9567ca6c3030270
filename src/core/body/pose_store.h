// The poses of a world's bodies, by slot. They are kept in columns, in blocks of four bodies, so
// that arrays can move four bodies with each store. The rules of pose_history.h apply to them.
#pragma once

#include "core/base/array.h"
#include "core/base/simd.h"
#include "core/body/pose_history.h"

typedef struct {
    double x[LANES];
    double y[LANES];
    double angle[LANES];
} FourPoses;

// The two poses of each body's Motion.
typedef struct {
    FourPoses latest;
    FourPoses earlier;
} PoseBlock;

// A block that arrays move is packed into floats, which hold its poses exactly. It has two sides,
// and a move overwrites the earlier one. That makes a quarter of the traffic to memory.
typedef struct {
    float x[LANES];
    float y[LANES];
    float angle[LANES];
} PackedPoses;

enum { UNPACKED = 2 };

// The two times of a Motion.
typedef struct {
    double latest;
    double earlier;
} PoseTimes;

// A history is first written for a burst, a jump or a sweep, so most bodies never touch theirs.
// Until then, no burst is under way.
enum {
    HISTORY_NONE,      // There is nothing to sweep from.
    HISTORY_AT_LATEST, // The path starts at the latest pose, which the simulation has set.
    HISTORY_WRITTEN,
};

// Bodies that arrays move together have the same times, which their group then keeps for them.
// Functions here take those as `shared`.
typedef struct {
    ARRAY(PoseBlock) blocks;
    ARRAY(PackedPoses) sides[2];
    ARRAY(uint8_t) latest_sides; // of each block, or UNPACKED
    ARRAY(bool) shares_times;
    ARRAY(PoseTimes) times; // of the bodies that do not share them
    ARRAY(uint8_t) history_states;
    ARRAY(MotionHistory) histories;
} PoseStore;

static inline Pose four_poses_get(const FourPoses *four, size_t lane) {
    return (Pose){{four->x[lane], four->y[lane]}, four->angle[lane]};
}

static inline void four_poses_set(FourPoses *four, size_t lane, Pose pose) {
    four->x[lane] = pose.position.x;
    four->y[lane] = pose.position.y;
    four->angle[lane] = pose.angle;
}

static inline Pose packed_pose(const PoseStore *store, unsigned side, size_t slot) {
    const PackedPoses *four = &store->sides[side].items[slot / LANES];
    return (Pose){{four->x[slot % LANES], four->y[slot % LANES]}, four->angle[slot % LANES]};
}

static inline Pose pose_store_latest(const PoseStore *store, size_t slot) {
    unsigned side = store->latest_sides.items[slot / LANES];
    return side == UNPACKED
               ? four_poses_get(&store->blocks.items[slot / LANES].latest, slot % LANES)
               : packed_pose(store, side, slot);
}

static inline Pose pose_store_earlier(const PoseStore *store, size_t slot) {
    unsigned side = store->latest_sides.items[slot / LANES];
    return side == UNPACKED
               ? four_poses_get(&store->blocks.items[slot / LANES].earlier, slot % LANES)
               : packed_pose(store, !side, slot);
}

bool pose_store_reserve(PoseStore *store, size_t slot_count);
void pose_store_free(PoseStore *store);

// Packs the latest poses of a block on one side. Its earlier ones are lost. Returns false if
// floats cannot hold them, and both poses then stay as they were.
bool pose_store_pack(PoseStore *store, size_t block, unsigned side);

void pose_store_unpack(PoseStore *store, size_t block);

// The block of a slot, for writing.
static inline PoseBlock *pose_store_block(PoseStore *store, size_t slot) {
    if (store->latest_sides.items[slot / LANES] != UNPACKED) {
        pose_store_unpack(store, slot / LANES);
    }
    return &store->blocks.items[slot / LANES];
}

static inline PoseTimes pose_store_times(const PoseStore *store, size_t slot,
                                         const PoseTimes *shared) {
    return store->shares_times.items[slot] ? *shared : store->times.items[slot];
}

static inline Motion pose_store_get(const PoseStore *store, size_t slot, const PoseTimes *shared) {
    PoseTimes times = pose_store_times(store, slot, shared);
    return (Motion){{pose_store_latest(store, slot), times.latest},
                    {pose_store_earlier(store, slot), times.earlier}};
}

static inline void pose_store_own_times(PoseStore *store, size_t slot, PoseTimes times) {
    store->times.items[slot] = times;
    store->shares_times.items[slot] = false;
}

// Stores a motion. The body then has times of its own.
static inline void pose_store_set(PoseStore *store, size_t slot, const Motion *motion) {
    PoseBlock *block = pose_store_block(store, slot);
    four_poses_set(&block->latest, slot % LANES, motion->latest.pose);
    four_poses_set(&block->earlier, slot % LANES, motion->earlier.pose);
    pose_store_own_times(store, slot, (PoseTimes){motion->latest.time, motion->earlier.time});
}

// Puts a new body at rest, with no path to sweep.
static inline void pose_store_start(PoseStore *store, size_t slot, TimedPose sample) {
    pose_store_set(store, slot, &(Motion){sample, sample});
    store->history_states.items[slot] = HISTORY_NONE;
}

// Makes the latest pose the earlier one and stores a new one, as motion_advance does, but leaves
// the times alone. It returns whether the body moved.
static inline bool pose_store_advance(PoseStore *store, size_t slot, Pose pose) {
    PoseBlock *block = pose_store_block(store, slot);
    Pose last = four_poses_get(&block->latest, slot % LANES);
    four_poses_set(&block->earlier, slot % LANES, last);
    four_poses_set(&block->latest, slot % LANES, pose);
    return !pose_equal(pose, last);
}
