// The bodies of a world and their groups. A body keeps one slot for life. The data that each step
// reads is kept in compact parallel arrays, indexed by slot.
#pragma once

#include "core/base/array.h"
#include "core/base/hash_table.h"
#include "core/body/proxy.h"
#include "core/contact/pose_history.h"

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
    uint32_t dynamic_index;  // in the world's DynamicBodies, or NO_INDEX
    uint32_t first_link;     // of its open contacts, or NO_INDEX
    uint32_t grab_count;
    MotionHistory history;
} Body;

// The poses of a group's parked bodies, by id. For other bodies x is NAN. See world/bulk_poses.h.
typedef struct {
    ARRAY(float) xs;
    ARRAY(float) ys;
    ARRAY(float) angles;
    size_t count;
    double latest_time; // when arrays last moved the group, and the time before
    double earlier_time;
} Parking;

// The bodies that share a name. Groups are few and small, so they are never removed.
typedef struct {
    const char *name;
    Slots members;
    Slots by_id; // a cache for moves from arrays; emptied when the members change
    Parking parking;
    double timeout;
    double timeout_since;
    uint64_t revision; // changes when a member is added, removed, moved or reshaped; 0 at first
    size_t incoming;   // the number of bodies that a scene being loaded will add
} Group;

typedef struct {
    ARRAY(Body) records; // its count is the number of slots, vacant ones included
    ARRAY(Motion) motions;
    ARRAY(Proxy) proxies;
    ARRAY(uint8_t) flags;
    ARRAY(bool) is_listed; // scratch, and false between uses
    Slots dirty;
    Slots stale_proxies;
    Slots selection; // scratch, with room for every body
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

// The slot of each of the group's first `count` ids, or NO_INDEX. NULL when memory runs out.
const uint32_t *bodies_by_id(Bodies *bodies, uint32_t group, size_t count);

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
    return bodies->motions.items[slot].latest.pose;
}

static inline Placed bodies_placed(const Bodies *bodies, uint32_t slot) {
    return placed_at(bodies->records.items[slot].geometry, bodies_pose(bodies, slot));
}

// The offset between the two poses from which the velocity is estimated.
static inline Vector bodies_last_move(const Bodies *bodies, uint32_t slot) {
    const Motion *motion = &bodies->motions.items[slot];
    return vector_subtract(motion->latest.pose.position, motion->earlier.pose.position);
}

static inline Group *bodies_group_of(const Bodies *bodies, uint32_t slot) {
    return &bodies->groups.items[bodies->records.items[slot].group];
}

static inline void bodies_mark_proxy_stale(Bodies *bodies, uint32_t slot) {
    if (!(bodies->flags.items[slot] & BODY_PROXY_STALE)) {
        ARRAY_APPEND(&bodies->stale_proxies, slot);
        bodies->flags.items[slot] |= BODY_PROXY_STALE;
    }
}

static inline void bodies_mark_dirty(Bodies *bodies, uint32_t slot) {
    if (!(bodies->flags.items[slot] & BODY_DIRTY)) {
        ARRAY_APPEND(&bodies->dirty, slot);
        bodies->flags.items[slot] |= BODY_DIRTY;
    }
    bodies_mark_proxy_stale(bodies, slot);
}

// Stores a pose that the dynamics computed, and keeps a pending jump. It returns whether the body
// moved.
static inline bool bodies_set_simulated_pose(Bodies *bodies, uint32_t slot, TimedPose sample) {
    Motion *motion = &bodies->motions.items[slot];
    if (pose_equal(sample.pose, motion->latest.pose)) {
        return false;
    }
    bool will_jump = motion_will_jump(motion);
    motion_start(motion, &bodies->records.items[slot].history, sample);
    if (will_jump) {
        motion_jump(motion);
    }
    bodies_mark_proxy_stale(bodies, slot);
    bodies_group_of(bodies, slot)->revision++;
    return true;
}

// The path from the pose at the last test to the latest pose.
static inline Path bodies_path(const Bodies *bodies, uint32_t slot, const Torus *torus) {
    const Body *body = &bodies->records.items[slot];
    return motion_path(&bodies->motions.items[slot], &body->history, body->geometry, torus);
}

// The velocity estimated from the poses that the body was given.
static inline Velocity bodies_estimated_velocity(const Bodies *bodies, uint32_t slot,
                                                 const Torus *torus, double now) {
    return motion_velocity(&bodies->motions.items[slot], torus,
                           bodies_have(bodies, slot, BODY_FRESH), now);
}

// The milliseconds over which that velocity is estimated, or 0.
static inline double bodies_pose_interval(const Bodies *bodies, uint32_t slot) {
    return motion_interval(&bodies->motions.items[slot]);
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
