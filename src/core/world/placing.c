// Gives each unplaced body a spot that covers all of it that the step will look at.
#include "core/world/world_internal.h"

static Pose center_of(const Geometry *geometry, Pose pose) {
    return (Pose){transform_apply(transform_from_pose(pose), bounds_center(geometry->bounds)),
                  pose.angle};
}

// How far a turn can carry a point of the geometry.
static double swing(const Geometry *geometry, double degrees) {
    double arm = geometry->bounding_radius + vector_length(bounds_center(geometry->bounds));
    return arm * lesser(fabs(degrees) * RADIANS_PER_DEGREE, 2);
}

static void place_body(World *world, uint32_t slot) {
    const Body *body = &world->bodies.records.items[slot];
    Pose pose = bodies_pose(&world->bodies, slot);
    double slop = 0;
    // Between steps there are no legs, and a driven body stands at its pose like any other.
    if (bodies_have(&world->bodies, slot, BODY_DYNAMIC) && world->trajectories.legs.count > 0) {
        const DynamicBody *drive = &world->trajectories.drives.items[body->drive];
        const TrajectorySegment *leg = &world->trajectories.legs.items[drive->first_leg];
        slop = drive->motion_margin + swing(body->geometry, leg->path.rotation);
    } else if (world_tracks_paths(world)) {
        Path path = motion_path(&world->bodies.motions.items[slot], &body->history, body->geometry,
                                &world->settings.torus);
        // From the latest pose, which may lie far outside the area, where rounding is coarser.
        pose.position = vector_add_scaled(pose.position, path.displacement, -0.5);
        pose.angle -= path.rotation / 2;
        slop = vector_length(path.displacement) / 2 + swing(body->geometry, path.rotation / 2);
    }
    if (bodies_have(&world->bodies, slot, BODY_OFF_CENTER)) {
        slop += 2 * PROXY_ROUNDING * vector_length(bounds_center(body->geometry->bounds));
        pose = center_of(body->geometry, pose);
    }
    Proxy proxy = proxy_from(body->geometry, pose, slop);
    broad_phase_place(&world->broad, &world->bodies, &world->space, slot, &proxy);
}

bool world_update_proxies(World *world, Problem *problem) {
    Bodies *bodies = &world->bodies;
    for (size_t place = 0; place < bodies->unplaced.count; place++) {
        uint32_t slot = bodies->unplaced.items[place];
        bodies->flags.items[slot] &= (uint8_t)~BODY_UNPLACED;
        if (bodies_have(bodies, slot, BODY_PRESENT)) {
            place_body(world, slot);
        }
    }
    bodies->unplaced.count = 0;
    return broad_phase_update(&world->broad, bodies, &world->rules, &world->space, problem);
}
