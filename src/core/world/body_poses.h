// Gives a body a new pose. Shapes, `pos` messages and arrays all use this.
#pragma once

#include "core/world/world_internal.h"

static inline void world_move_slot(World *world, uint32_t slot, TimedPose sample) {
    Bodies *bodies = &world->bodies;
    // Only a jump resets the time from which a dynamic body is integrated, so an ordinary move
    // loses no travel.
    if (bodies_have(bodies, slot, BODY_DYNAMIC)) {
        bodies->records.items[slot].refreshed = sample.time;
        if (bodies_will_jump(bodies, slot)) {
            rigid_at(&world->simulation, slot)->since = sample.time;
            bodies_mark_dirty(bodies, slot);
        }
    }
    bodies_move(bodies, slot, sample);
}

// A body with any of these flags needs its proxy made anew when it moves.
static inline unsigned world_flags_needing_new_proxy(const World *world) {
    return world_tracks_paths(world) ? BODY_PRESENT
                                     : BODY_PROXY_STALE | BODY_OFF_CENTER | BODY_DYNAMIC;
}

// Marks any other body as moved, and copies its pose into its proxy. If it returns false, the body
// may have left its skin circle, and the caller must pass it to broad_phase_check.
static inline bool world_move_proxy(World *world, uint32_t slot) {
    Bodies *bodies = &world->bodies;
    Pose pose = bodies_pose(bodies, slot);
    Proxy *proxy = &bodies->proxies.items[slot];
    proxy->x = (float)pose.position.x;
    proxy->y = (float)pose.position.y;
    proxy->angle = (float)pose.angle;
    if (!bodies_have(bodies, slot, BODY_DIRTY)) {
        ARRAY_APPEND(&bodies->dirty, slot);
    }
    bodies->flags.items[slot] |= BODY_DIRTY | BODY_FRESH;
    const Skins *skins = &world->broad.skins;
    return skin_holds(skins, slot, proxy->x - skins->x.items[slot],
                      proxy->y - skins->y.items[slot]);
}

// Returns the selected slots. It fails with NULL when the selector names one body that does not
// exist.
const Slots *world_select_existing(World *world, BodyKey selector, Problem *problem);

static inline Pose world_wrapped_pose(const World *world, uint32_t slot) {
    Pose pose = bodies_pose(&world->bodies, slot);
    return (Pose){torus_wrap(&world->settings.torus, pose.position), pose.angle};
}
