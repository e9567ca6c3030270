// Says how the world moves each body: freely, by a motor, or in a hand.
#include "core/world/body_poses.h"

static DynamicBody *make_dynamic(World *world, uint32_t slot, double now) {
    return dynamic_bodies_add(&world->dynamic_bodies, &world->bodies, slot, now);
}

static bool set_motion(World *world, BodyKey selector, const Velocity *velocity, bool is_motor,
                       double now, Problem *problem) {
    const Slots *selected = world_select_existing(world, selector, problem);
    if (!selected) {
        return false;
    }
    size_t most_dynamic = world->dynamic_bodies.count + selected->count;
    if (velocity && !ARRAY_RESERVE(&world->dynamic_bodies, most_dynamic)) {
        return FAIL_MEMORY(problem);
    }
    for (size_t place = 0; place < selected->count; place++) {
        if (velocity) {
            DynamicBody *dynamic = make_dynamic(world, selected->items[place], now);
            dynamic->velocity = *velocity;
            dynamic->is_motor = is_motor;
        } else {
            dynamic_bodies_remove(&world->dynamic_bodies, &world->bodies, selected->items[place]);
        }
    }
    return true;
}

bool world_set_velocity(World *world, BodyKey selector, const Velocity *velocity, double now,
                        Problem *problem) {
    return set_motion(world, selector, velocity, false, now, problem);
}

bool world_set_motor(World *world, BodyKey selector, Velocity velocity, double now,
                     Problem *problem) {
    return set_motion(world, selector, &velocity, true, now, problem);
}

// Returns NULL if there is no such body, or if it has no velocity of its own.
static DynamicBody *find_dynamic(const World *world, BodyKey key) {
    uint32_t slot = bodies_find(&world->bodies, key);
    if (slot == NO_INDEX || world->bodies.records.items[slot].dynamic_index == NO_INDEX) {
        return NULL;
    }
    return dynamic_bodies_at(&world->dynamic_bodies, &world->bodies, slot);
}

bool world_is_motor(const World *world, BodyKey key) {
    const DynamicBody *dynamic = find_dynamic(world, key);
    return dynamic && dynamic->is_motor;
}

void world_hold(World *world, BodyKey key, bool held, double now) {
    uint32_t slot = bodies_find(&world->bodies, key);
    if (slot == NO_INDEX) {
        return;
    }
    Body *body = &world->bodies.records.items[slot];
    if (held) {
        body->grab_count++;
        world->bodies.flags.items[slot] &= (uint8_t)~BODY_DYNAMIC;
    } else if (body->grab_count > 0 && --body->grab_count == 0 && body->dynamic_index != NO_INDEX) {
        make_dynamic(world, slot, now)->since = now;
    }
}

bool world_grasp(World *world, BodyKey key, double now, Problem *problem) {
    uint32_t slot = bodies_find(&world->bodies, key);
    if (slot == NO_INDEX) {
        return true;
    }
    if (!ARRAY_RESERVE(&world->dynamic_bodies, world->dynamic_bodies.count + 1)) {
        return FAIL_MEMORY(problem);
    }
    HandSample body = {bodies_pose(&world->bodies, slot).position, now};
    hand_grasp(&make_dynamic(world, slot, now)->hand, body);
    return true;
}

void world_pull(World *world, BodyKey key, Vector target, double now) {
    DynamicBody *dynamic = find_dynamic(world, key);
    if (dynamic && dynamic->hand.grasp_count > 0) {
        hand_pull(&dynamic->hand, (HandSample){target, now});
    }
}

// Converts a velocity from the caller's time to the world's. Nothing has speed during a pause.
static Velocity in_world_time(const World *world, Velocity velocity) {
    double factor = world->timescale > 0 ? 1 / world->timescale : 0;
    return (Velocity){vector_scale(velocity.linear, factor), velocity.spin * factor};
}

// A motor goes back to its own pace.
void world_throw(World *world, BodyKey key, double now) {
    DynamicBody *dynamic = find_dynamic(world, key);
    if (dynamic && dynamic->hand.grasp_count > 0 && --dynamic->hand.grasp_count == 0 &&
        !dynamic->is_motor) {
        Vector velocity = hand_velocity(&dynamic->hand, &world->settings.torus, now);
        dynamic->velocity = in_world_time(world, (Velocity){velocity, 0});
    }
}

static Velocity own_velocity(const World *world, uint32_t slot, double now) {
    const Bodies *bodies = &world->bodies;
    const DynamicBody *dynamic = dynamic_bodies_find(&world->dynamic_bodies, bodies, slot);
    if (dynamic) {
        return dynamic->velocity;
    }
    return in_world_time(world,
                         bodies_estimated_velocity(bodies, slot, &world->settings.torus, now));
}

Velocity world_slot_velocity(const World *world, uint32_t slot, double now) {
    const Bodies *bodies = &world->bodies;
    const DynamicBody *dynamic = dynamic_bodies_find(&world->dynamic_bodies, bodies, slot);
    Velocity velocity = own_velocity(world, slot, now);
    if (dynamic && !dynamic->is_motor && !vector_is_zero(dynamic->shape.centroid) &&
        materials_can_turn(&world->materials, bodies->records.items[slot].group)) {
        Rotation rotation = rotation_from_degrees(bodies_pose(bodies, slot).angle);
        Vector arm = rotation_apply(rotation, dynamic->shape.centroid);
        velocity.linear = velocity_at(velocity, vector_negate(arm));
    }
    return velocity;
}

Velocity world_velocity(const World *world, BodyKey key, double now) {
    uint32_t slot = bodies_find(&world->bodies, key);
    return slot == NO_INDEX ? (Velocity){{0, 0}, 0} : own_velocity(world, slot, now);
}
