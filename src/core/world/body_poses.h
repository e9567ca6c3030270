// Gives a body a new pose. Shapes, `pos` messages and arrays all use this.
#pragma once

#include "core/world/world_internal.h"

static inline void world_move_slot(World *world, uint32_t slot, TimedPose sample) {
    Bodies *bodies = &world->bodies;
    // Only a jump resets the time from which a dynamic body is integrated, so an ordinary move
    // loses no travel.
    if (bodies_have(bodies, slot, BODY_DYNAMIC) && bodies_will_jump(bodies, slot)) {
        dynamic_bodies_at(&world->dynamic_bodies, bodies, slot)->since = sample.time;
    }
    bodies_move(bodies, slot, sample);
}

// Returns the selected slots. It fails with NULL when the selector names one body that does not
// exist.
const Slots *world_select_existing(World *world, BodyKey selector, Problem *problem);

static inline Pose world_wrapped_pose(const World *world, uint32_t slot) {
    Pose pose = bodies_pose(&world->bodies, slot);
    return (Pose){torus_wrap(&world->settings.torus, pose.position), pose.angle};
}
