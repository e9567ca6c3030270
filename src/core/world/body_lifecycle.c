// Adds and removes a world's bodies: single shapes, `alive` lists and whole scenes.

#include "core/dynamics/body_store.h"
#include "core/world/body_poses.h"

static bool make_room(World *world, size_t total, Problem *problem) {
    if (total > LIMIT_BODIES) {
        return FAIL(problem, "too many bodies: the limit is %d in one world", LIMIT_BODIES);
    }
    return (bodies_reserve(&world->bodies, total) && broad_phase_reserve(&world->broad, total)) ||
           FAIL_MEMORY(problem);
}

// Makes what a body needs if its group is free.
static bool prepare_if_free(World *world, uint32_t group, const Geometry *geometry, size_t total) {
    return !materials_of(&world->materials, group)->is_free ||
           (store_reserve(&world->simulation, total) &&
            (geometry->form == FORM_EMPTY || solid_shape_of(geometry)));
}

static void add_body(World *world, uint32_t group, const Shape *shape, double now) {
    uint32_t slot = bodies_add(&world->bodies, group, shape->key.id, (TimedPose){shape->pose, now});
    bodies_set_geometry(&world->bodies, slot, shape->geometry);
    if (materials_of(&world->materials, group)->is_free) {
        world_start_slot(world, slot, (Velocity){{0, 0}, 0}, false, now);
    }
    Group *home = &world->bodies.groups.items[group];
    if (home->timeout > 0) {
        home->next_scan = lesser(home->next_scan, now + home->timeout);
        world->next_expiry = lesser(world->next_expiry, home->next_scan);
    }
    world->revision++;
}

bool world_set_shape(World *world, Shape shape, double now, Problem *problem) {
    if (!world_check_copies(world, shape.geometry, shape.pose, problem)) {
        return false;
    }
    uint32_t slot = bodies_find(&world->bodies, shape.key);
    if (slot != NO_INDEX) {
        return world_reshape(world, slot, &shape, now, problem);
    }
    if (!make_room(world, world->bodies.count + 1, problem)) {
        return false;
    }
    uint32_t group = bodies_make_group(&world->bodies, shape.key.name);
    if (group == NO_INDEX) {
        return FAIL_MEMORY(problem);
    }
    Slots *members = &world->bodies.groups.items[group].members;
    if (!ARRAY_RESERVE(members, members->count + 1) ||
        !prepare_if_free(world, group, shape.geometry, world->bodies.count + 1)) {
        return FAIL_MEMORY(problem);
    }
    add_body(world, group, &shape, now);
    return true;
}

void world_remove_slot(World *world, uint32_t slot, double now) {
    const Body *body = &world->bodies.records.items[slot];
    while (body->first_link != NO_INDEX) {
        world_force_end(world, contacts_at_link(&world->contacts, body->first_link), now);
    }
    if (world->on_removed) {
        world->on_removed(world->on_removed_context, bodies_key(&world->bodies, slot),
                          world_wrapped_pose(world, slot));
    }
    world_unjoin_slot(world, slot, NULL);
    store_remove(&world->simulation, slot);
    morphs_remove(&world->morphs, slot);
    queue_pick_body(&world->queue, bodies_key(&world->bodies, slot));
    bodies_remove(&world->bodies, slot);
    world->revision++;
}

static void remove_selected(World *world, BodyKey selector, double now) {
    const Slots *selected = bodies_select(&world->bodies, selector);
    for (size_t place = selected->count; place-- > 0;) {
        world_remove_slot(world, selected->items[place], now);
    }
}

void world_remove(World *world, BodyKey selector, double now) {
    remove_selected(world, selector, now);
    world_send_removals(world, now);
}

void world_keep_alive(World *world, const char *name, const int32_t *ids, size_t count,
                      double now) {
    Bodies *bodies = &world->bodies;
    const Slots *members = bodies_select(bodies, (BodyKey){name, ANY_ID});
    for (size_t place = 0; place < members->count; place++) {
        bodies->records.items[members->items[place]].refreshed = -INFINITY;
    }
    for (size_t listed = 0; listed < count; listed++) {
        const Slots *living = bodies_select(bodies, (BodyKey){name, ids[listed]});
        for (size_t place = 0; place < living->count; place++) {
            bodies->records.items[living->items[place]].refreshed = now;
        }
    }
    members = bodies_select(bodies, (BodyKey){name, ANY_ID});
    for (size_t place = 0; place < members->count; place++) {
        if (bodies->records.items[members->items[place]].refreshed != now) {
            world_remove_slot(world, members->items[place], now);
        }
    }
    world_send_removals(world, now);
}

// Makes each shape's group, and counts the shapes in its `incoming`.
static bool count_incoming(World *world, const Shape *shapes, size_t count, Problem *problem) {
    for (size_t group = 0; group < world->bodies.groups.count; group++) {
        world->bodies.groups.items[group].incoming = 0;
    }
    for (const Shape *shape = shapes; shape < shapes + count; shape++) {
        if (!world_check_size(&world->settings.torus, shape->geometry, problem)) {
            return FAIL(problem, "%s %d: %s", shape->key.name, (int)shape->key.id, problem->text);
        }
        uint32_t group = bodies_make_group(&world->bodies, shape->key.name);
        if (group == NO_INDEX ||
            !prepare_if_free(world, group, shape->geometry, world->bodies.count + count)) {
            return FAIL_MEMORY(problem);
        }
        world->bodies.groups.items[group].incoming++;
    }
    return true;
}

static bool make_room_for_incoming(World *world, Problem *problem) {
    size_t total = 0;
    for (size_t index = 0; index < world->bodies.groups.count; index++) {
        Group *group = &world->bodies.groups.items[index];
        total += group->incoming > 0 ? group->incoming : group->members.count;
        if (!ARRAY_RESERVE(&group->members, group->incoming)) {
            return FAIL_MEMORY(problem);
        }
    }
    return make_room(world, total, problem);
}

bool world_replace_groups(World *world, const Shape *shapes, size_t count, double now,
                          Problem *problem) {
    if (count == 0) {
        return true;
    }
    if (!count_incoming(world, shapes, count, problem) || !make_room_for_incoming(world, problem)) {
        return false;
    }
    for (size_t index = 0; index < world->bodies.groups.count; index++) {
        const Group *group = &world->bodies.groups.items[index];
        if (group->incoming > 0) {
            remove_selected(world, (BodyKey){group->name, ANY_ID}, now);
        }
    }
    world_send_removals(world, now);
    for (const Shape *shape = shapes; shape < shapes + count; shape++) {
        add_body(world, bodies_find_group(&world->bodies, shape->key.name), shape, now);
    }
    return true;
}
