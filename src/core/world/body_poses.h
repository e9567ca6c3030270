// Gives a body a new pose. Shapes, `pos` messages and arrays all use this.
#pragma once

#include "core/world/bulk_poses.h"
#include "core/world/world_internal.h"

static inline void world_move_slot(World *world, uint32_t slot, TimedPose sample) {
    Bodies *bodies = &world->bodies;
    parking_release(bodies, slot);
    Motion *motion = &bodies->motions.items[slot];
    bool has_moved = !pose_equal(motion->latest.pose, sample.pose);
    // Only a jump resets the time from which a dynamic body is integrated, so an ordinary move
    // loses no travel.
    if (motion_will_jump(motion) && bodies_have(bodies, slot, BODY_DYNAMIC)) {
        dynamic_bodies_at(&world->dynamic_bodies, bodies, slot)->since = sample.time;
    }
    motion_move(motion, &bodies->records.items[slot].history, sample);
    if (has_moved) {
        bodies_mark_dirty(bodies, slot);
        bodies->flags.items[slot] |= BODY_FRESH;
        bodies_group_of(bodies, slot)->revision++;
    }
}

// Returns the selected slots. It fails with NULL when the selector names one body that does not
// exist.
const Slots *world_select_existing(World *world, BodyKey selector, Problem *problem);

static inline Pose world_wrapped_pose(const World *world, uint32_t slot) {
    Pose pose = bodies_pose(&world->bodies, slot);
    return (Pose){torus_wrap(&world->settings.torus, pose.position), pose.angle};
}
