// Gives each dirty body a spot that covers all of it that the step will look at.
#include "core/world/world_state.h"

static Pose center_of(const Geometry *geometry, Pose pose) {
    return (Pose){frame_apply(frame_from_pose(pose), bounds_center(geometry->bounds)), pose.angle};
}

// How far a turn can carry a point of the geometry.
static double swing(const Geometry *geometry, double degrees) {
    double arm = geometry->reach + vector_length(bounds_center(geometry->bounds));
    return arm * lesser(fabs(degrees) * RADIANS_PER_DEGREE, 2);
}

static void place_body(World *world, uint32_t slot) {
    if (!bodies_have(&world->bodies, slot, BODY_PRESENT)) {
        return;
    }
    const Body *body = &world->bodies.records.items[slot];
    Pose pose = bodies_pose(&world->bodies, slot);
    double slop = 0;
    // Between steps there are no legs, and a driven body stands at its pose like any other.
    if (bodies_have(&world->bodies, slot, BODY_DRIVEN) && world->journeys.legs.count > 0) {
        const Drive *drive = &world->journeys.drives.items[body->drive];
        const Leg *leg = &world->journeys.legs.items[drive->first_leg];
        slop = drive->roam + swing(body->geometry, leg->path.turn);
    } else if (world_tracks_paths(world)) {
        Path path = motion_path(&world->bodies.motions.items[slot], &body->history, body->geometry,
                                &world->settings.torus);
        // From the latest pose, which may lie far outside the area, where rounding is coarser.
        pose.position = vector_add_scaled(pose.position, path.travel, -0.5);
        pose.angle -= path.turn / 2;
        slop = vector_length(path.travel) / 2 + swing(body->geometry, path.turn / 2);
    }
    if (bodies_have(&world->bodies, slot, BODY_OFF_CENTER)) {
        slop += 2 * SPOT_ROUNDING * vector_length(bounds_center(body->geometry->bounds));
        pose = center_of(body->geometry, pose);
    }
    world->bodies.flags.items[slot] &= (uint8_t)~BODY_RESHAPED;
    broad_phase_place(&world->broad, &world->bodies, &world->space, slot,
                      spot_from(body->geometry, pose, slop));
}

// The usual case, with no call and nothing but the hot arrays: a centred body that is not swept
// has moved a little.
static void place_nearby(World *world) {
    const unsigned telling = BODY_PRESENT | BODY_DRIVEN | BODY_OFF_CENTER | BODY_RESHAPED;
    const uint8_t *flags = world->bodies.flags.items;
    const Motion *motions = world->bodies.motions.items;
    const Circle *leashes = world->broad.leashes.items;
    Spot *spots = world->bodies.spots.items;
    const uint32_t *end = world->bodies.dirty.items + world->bodies.dirty.count;
    for (const uint32_t *dirty = world->bodies.dirty.items; dirty < end; dirty++) {
        size_t slot = *dirty;
        const Pose *pose = &motions[slot].latest.pose;
        float x = (float)pose->position.x;
        float y = (float)pose->position.y;
        if ((flags[slot] & telling) != BODY_PRESENT) {
            place_body(world, *dirty);
        } else if (leash_holds(&leashes[slot], spots[slot].radius, x - leashes[slot].x,
                               y - leashes[slot].y)) {
            spots[slot].x = x;
            spots[slot].y = y;
            spots[slot].angle = (float)pose->angle;
        } else {
            Spot moved = spots[slot];
            moved.x = x;
            moved.y = y;
            moved.angle = (float)pose->angle;
            broad_phase_place(&world->broad, &world->bodies, &world->space, *dirty, moved);
        }
    }
}

bool world_place_spots(World *world, Problem *problem) {
    if (world_tracks_paths(world)) {
        for (size_t place = 0; place < world->bodies.dirty.count; place++) {
            place_body(world, world->bodies.dirty.items[place]);
        }
    } else if (world->bodies.dirty.count > 0) {
        place_nearby(world);
    }
    return broad_phase_update(&world->broad, &world->bodies, &world->space, problem);
}
