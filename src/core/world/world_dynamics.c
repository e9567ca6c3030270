// Says how the world moves each body: freely, by a motor, or in a hand.
#include "core/dynamics/body_store.h"
#include "core/world/body_poses.h"

// Building the solid shapes now keeps that work out of the step.
bool world_prepare_to_move(World *world, const Slots *slots, Problem *problem) {
    for (size_t place = 0; place < slots->count; place++) {
        const Geometry *geometry = world->bodies.records.items[slots->items[place]].geometry;
        if (geometry->form != FORM_EMPTY && !solid_shape_of(geometry)) {
            return FAIL_MEMORY(problem);
        }
    }
    return store_reserve(&world->simulation, 0) || FAIL_MEMORY(problem);
}

// A pair ceases to be solid when neither of its bodies is free any more.
static void note_new_role(World *world, uint32_t slot) {
    world->simulation.has_new_roles |= world->bodies.records.items[slot].first_link != NO_INDEX &&
                                       bodies_have(&world->bodies, slot, BODY_DYNAMIC);
}

void world_start_slot(World *world, uint32_t slot, Velocity velocity, bool is_motor, double now) {
    if (is_motor && !world_slot_is_motor(world, slot)) {
        note_new_role(world, slot);
    }
    bool was_moving = bodies_have(&world->bodies, slot, BODY_DYNAMIC);
    Twist twist = twist_from(velocity);
    // A message that repeats a motor's velocity disturbs nothing.
    if (was_moving && is_motor && world_slot_is_motor(world, slot)) {
        const RigidBody *motor = rigid_at(&world->simulation, slot);
        if (vector_equal(motor->given.linear, twist.linear) &&
            motor->given.angular == twist.angular) {
            return;
        }
    }
    RigidBody *body = store_make_dynamic(&world->simulation, slot, now);
    body->given = twist;
    body->is_motor = is_motor;
}

void world_stop_slot(World *world, uint32_t slot) {
    note_new_role(world, slot);
    store_stop(&world->simulation, slot, true);
}

static bool set_motion(World *world, BodyKey selector, const Velocity *velocity, bool is_motor,
                       double now, Problem *problem) {
    const Slots *selected = world_select_existing(world, selector, problem);
    if (!selected || (velocity && !world_prepare_to_move(world, selected, problem))) {
        return false;
    }
    for (size_t place = 0; place < selected->count; place++) {
        if (velocity) {
            world_start_slot(world, selected->items[place], *velocity, is_motor, now);
        } else {
            world_stop_slot(world, selected->items[place]);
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

static bool is_free(const World *world, uint32_t slot) {
    return world->bodies.records.items[slot].has_velocity && !world_slot_is_motor(world, slot);
}

// A wildcard passes over the bodies that are not free.
bool world_push(World *world, BodyKey selector, Velocity change, double now, Problem *problem) {
    const Slots *selected = world_select_existing(world, selector, problem);
    if (!selected) {
        return false;
    }
    if (selector.name != ANY_NAME && selector.id != ANY_ID && !is_free(world, selected->items[0])) {
        return FAIL(problem, "%s %d is not free: send it a velocity first", selector.name,
                    (int)selector.id);
    }
    for (size_t place = 0; place < selected->count; place++) {
        uint32_t slot = selected->items[place];
        if (is_free(world, slot)) {
            Velocity velocity = twist_velocity(rigid_at(&world->simulation, slot)->given);
            velocity = (Velocity){limited(vector_add(velocity.linear, change.linear), LIMIT_NUMBER),
                                  clamp(velocity.spin + change.spin, -LIMIT_NUMBER, LIMIT_NUMBER)};
            world_start_slot(world, slot, velocity, false, now);
        }
    }
    return true;
}

bool world_is_motor(const World *world, BodyKey key) {
    uint32_t slot = bodies_find(&world->bodies, key);
    return slot != NO_INDEX && world_slot_is_motor(world, slot);
}

void world_hold(World *world, BodyKey key, bool held, double now) {
    uint32_t slot = bodies_find(&world->bodies, key);
    if (slot == NO_INDEX) {
        return;
    }
    Body *body = &world->bodies.records.items[slot];
    if (held) {
        body->grab_count++;
        note_new_role(world, slot);
        store_stop(&world->simulation, slot, false);
    } else if (body->grab_count > 0 && --body->grab_count == 0 && body->has_velocity) {
        store_make_dynamic(&world->simulation, slot, now);
    }
}

// Returns NULL if there is no such body, or if no hand holds it.
static RigidBody *find_held(const World *world, BodyKey key) {
    uint32_t slot = bodies_find(&world->bodies, key);
    RigidBody *body = slot != NO_INDEX && world->bodies.records.items[slot].has_velocity
                          ? rigid_at(&world->simulation, slot)
                          : NULL;
    return body && body->hand ? body : NULL;
}

bool world_grasp(World *world, BodyKey key, Vector point, double now, Problem *problem) {
    uint32_t slot = bodies_find(&world->bodies, key);
    if (slot == NO_INDEX) {
        return true;
    }
    if (!world_prepare_to_move(world, &(Slots){&slot, 1, 1}, problem)) {
        return false;
    }
    const RigidBody *held = find_held(world, key);
    Hand *hand = held ? held->hand : calloc(1, sizeof *hand);
    if (!hand) {
        return FAIL_MEMORY(problem);
    }
    world->simulation.hand_count += !held;
    store_make_dynamic(&world->simulation, slot, now)->hand = hand;
    Pose pose = bodies_pose(&world->bodies, slot);
    Vector reach = torus_shortest(&world->settings.torus, vector_subtract(point, pose.position));
    hand_grasp(hand, pose, vector_add(pose.position, reach), now);
    return true;
}

void world_pull(World *world, BodyKey key, Vector target, double now) {
    const RigidBody *body = find_held(world, key);
    if (!body) {
        return;
    }
    hand_pull(body->hand, (HandSample){target, now});
    if (world->timescale == 0) {
        bodies_mark_dirty(&world->bodies, slot_of(&world->simulation, body));
    }
}

// Converts a velocity from the caller's time to the world's. Nothing has speed during a pause.
static Velocity in_world_time(const World *world, Velocity velocity) {
    double factor = world->timescale > 0 ? 1 / world->timescale : 0;
    return (Velocity){limited(vector_scale(velocity.linear, factor), LIMIT_NUMBER),
                      clamp(velocity.spin * factor, -LIMIT_NUMBER, LIMIT_NUMBER)};
}

// A motor goes back to its own pace, and a jointed body keeps the velocity that its joints allowed.
void world_throw(World *world, BodyKey key, double now) {
    RigidBody *body = find_held(world, key);
    if (!body || --body->hand->grasp_count > 0) {
        return;
    }
    uint32_t slot = slot_of(&world->simulation, body);
    if (body->is_motor) {
        note_new_role(world, slot);
    } else if (!is_jointed(&world->simulation, slot)) {
        Vector velocity = hand_velocity(body->hand, &world->settings.torus, now);
        body->given = twist_from(in_world_time(world, (Velocity){velocity, 0}));
    }
    store_drop_hand(&world->simulation, body);
    bodies_mark_dirty(&world->bodies, slot);
}

static Velocity own_velocity(const World *world, uint32_t slot, double now) {
    const Bodies *bodies = &world->bodies;
    if (bodies_have(bodies, slot, BODY_DYNAMIC)) {
        return twist_velocity(rigid_at(&world->simulation, slot)->given);
    }
    return in_world_time(world,
                         bodies_estimated_velocity(bodies, slot, &world->settings.torus, now));
}

Velocity world_slot_velocity(const World *world, uint32_t slot, double now) {
    Velocity velocity = own_velocity(world, slot, now);
    if (bodies_have(&world->bodies, slot, BODY_DYNAMIC) && velocity.spin != 0) {
        Vector pivot = store_pivot(&world->simulation, slot);
        Rotation rotation = rotation_from_degrees(
            vector_is_zero(pivot) ? 0 : bodies_pose(&world->bodies, slot).angle);
        velocity.linear = velocity_at(velocity, vector_negate(rotation_apply(rotation, pivot)));
    }
    return velocity;
}

Velocity world_velocity(const World *world, BodyKey key, double now) {
    uint32_t slot = bodies_find(&world->bodies, key);
    return slot == NO_INDEX ? (Velocity){{0, 0}, 0} : own_velocity(world, slot, now);
}

double world_timescale(const World *world) {
    return world->timescale;
}

void world_set_timescale(World *world, double timescale) {
    world->timescale = timescale;
}

DynamicsWork world_dynamics_work(const World *world) {
    return world->simulation.work;
}
