// Keeps the broad phase up to date with the bodies' poses and paths.
#include "core/world/world_internal.h"

static Pose center_of(const Geometry *geometry, Pose pose) {
    return (Pose){transform_apply(transform_from_pose(pose), bounds_center(geometry->bounds)),
                  pose.angle};
}

// An upper bound on how far a rotation moves any point of the geometry.
static double rotation_distance(const Geometry *geometry, double degrees) {
    double arm = geometry->bounding_radius + vector_length(bounds_center(geometry->bounds));
    return arm * lesser(fabs(degrees) * RADIANS_PER_DEGREE, 2);
}

// Gives a body a proxy that covers everywhere it may be during the step.
static void update_proxy(World *world, uint32_t slot) {
    const Body *body = &world->bodies.records.items[slot];
    Pose pose = bodies_pose(&world->bodies, slot);
    double slop = 0;
    if (world_tracks_paths(world)) {
        Path path = bodies_path(&world->bodies, slot, &world->settings.torus);
        // The midpoint is measured back from the latest pose, which may lie far outside the area,
        // where rounding is coarser.
        pose.position = vector_add_scaled(pose.position, path.displacement, -0.5);
        pose.angle -= path.rotation / 2;
        slop = vector_length(path.displacement) / 2 +
               rotation_distance(body->geometry, path.rotation / 2);
    }
    const Morph *morph = morphs_find(&world->morphs, slot);
    if (morph && morph->base) {
        slop += morph->longest_move;
    }
    if (bodies_have(&world->bodies, slot, BODY_OFF_CENTER)) {
        slop += 2 * PROXY_ROUNDING * vector_length(bounds_center(body->geometry->bounds));
        pose = center_of(body->geometry, pose);
    }
    broad_phase_store(&world->broad, &world->bodies, slot, proxy_from(body->geometry, pose, slop));
}

void world_update_proxies(World *world, bool skips_awake) {
    Bodies *bodies = &world->bodies;
    uint32_t *slots = bodies->stale_proxies.items;
    size_t updated = 0;
    for (size_t place = 0; place < bodies->stale_proxies.count; place++) {
        uint32_t slot = slots[place];
        bodies->flags.items[slot] &= (uint8_t)~BODY_PROXY_STALE;
        bool is_awake = bodies_have(bodies, slot, BODY_DYNAMIC) &&
                        !rigid_at(&world->simulation, slot)->is_asleep;
        if (bodies_have(bodies, slot, BODY_PRESENT) && !(skips_awake && is_awake)) {
            update_proxy(world, slot);
            slots[updated++] = slot;
        }
    }
    if (updated > 0) {
        broad_phase_refit(&world->broad, bodies, &world->space, slots, updated);
    }
    bodies->stale_proxies.count = 0;
}

bool world_prepare_search(World *world, Problem *problem) {
    world_update_proxies(world, false);
    return broad_phase_prepare_search(&world->broad, &world->bodies, &world->rules, &world->space,
                                      problem);
}
