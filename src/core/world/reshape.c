// Gives a body a new geometry. In a group that morphs, this is also how its surface moves.
#include "core/world/body_poses.h"

static bool morphs_into(const World *world, uint32_t slot, const Geometry *geometry) {
    const Body *body = &world->bodies.records.items[slot];
    return materials_of(world->simulation.materials, body->group)->morphs && !body->has_velocity &&
           body->geometry->form != FORM_EMPTY && geometry->form != FORM_EMPTY;
}

// Paths are not kept up to date unless some pair is swept.
static Pose tested_pose(const World *world, uint32_t slot) {
    return world_tracks_paths(world)
               ? bodies_path(&world->bodies, slot, &world->settings.torus).start
               : bodies_pose(&world->bodies, slot);
}

// A repeated outline stops the surface, unless a step has yet to sweep it there.
static void repeat_outline(World *world, uint32_t slot) {
    Morph *morph = morphs_find(&world->morphs, slot);
    if (morph && !morph->base) {
        morph->interval = 0;
    }
}

bool world_reshape(World *world, uint32_t slot, const Shape *shape, double now, Problem *problem) {
    Bodies *bodies = &world->bodies;
    Morph *morph = NULL;
    bool morphs = morphs_into(world, slot, shape->geometry);
    // A jump takes away a morphing surface's speed, but not its sweep.
    if (geometry_equal(bodies->records.items[slot].geometry, shape->geometry) &&
        !(morphs && bodies_will_jump(bodies, slot))) {
        repeat_outline(world, slot);
    } else if (morphs) {
        morph =
            morphs_prepare(&world->morphs, bodies, slot, tested_pose(world, slot), shape->geometry);
        if (!morph) {
            return FAIL_MEMORY(problem);
        }
        bodies_set_geometry(bodies, slot, shape->geometry);
    } else {
        morphs_remove(&world->morphs, slot);
        bodies_set_geometry(bodies, slot, shape->geometry);
    }
    // An empty body is solid to nothing, and a point not to another point.
    world->simulation.has_new_roles |= shape->geometry->size == 0 &&
                                       bodies_have(bodies, slot, BODY_DIRTY) &&
                                       bodies->records.items[slot].first_link != NO_INDEX &&
                                       bodies->records.items[slot].has_rigid_body;
    world_move_slot(world, slot, (TimedPose){shape->pose, now});
    if (morph) {
        morph_follow(morph, bodies, &world->settings.torus, now);
    }
    world->revision++;
    return true;
}

// `rider` is the other body's geometry if the pair is solid, and otherwise NULL.
static void add_surface_speed(const World *world, const Morph *morph, BodySnapshot *body,
                              Vector arm, Vector normal, const Geometry *rider) {
    Rotation rotation = body->transform.rotation;
    Vector move = morph_move_at(morph, body->geometry, rotation_undo(rotation, arm));
    double speed = morph_speed(morph, vector_dot(rotation_apply(rotation, move), normal), rider);
    body->velocity =
        (Velocity){vector_scale(normal, world->timescale > 0 ? speed / world->timescale : 0), 0};
}

void world_add_surface_speeds(const World *world, SlotPair pair, double now,
                              ContactSnapshot *snapshot) {
    bool is_solid = world->simulation.filter->bounce_count > 0 &&
                    world_rule(world, pair).response == RESPONSE_BOUNCE;
    const ContactPoint *touch = &snapshot->touch;
    const Morph *a = morphs_find(&world->morphs, pair.a);
    const Morph *b = morphs_find(&world->morphs, pair.b);
    if (a && morph_is_moving(a, now)) {
        add_surface_speed(world, a, &snapshot->a, touch->arm_a, touch->normal,
                          is_solid ? snapshot->b.geometry : NULL);
    }
    if (b && morph_is_moving(b, now)) {
        add_surface_speed(world, b, &snapshot->b, touch->arm_b, touch->normal,
                          is_solid ? snapshot->a.geometry : NULL);
    }
    if (is_solid) {
        const Body *records = world->bodies.records.items;
        double belt_speed =
            materials_of(world->simulation.materials, records[pair.a].group)->belt_speed +
            materials_of(world->simulation.materials, records[pair.b].group)->belt_speed;
        snapshot->a.velocity.linear =
            vector_add_scaled(snapshot->a.velocity.linear, vector_left(touch->normal), belt_speed);
    }
}
