// Adds, removes and lists a world's joints.
#include "core/dynamics/body_store.h"
#include "core/world/body_poses.h"

static bool find_end(World *world, BodyKey key, uint32_t *slot, Problem *problem) {
    *slot = bodies_find(&world->bodies, key);
    return *slot != NO_INDEX || FAIL(problem, "there is no body %s %d", key.name, (int)key.id);
}

// On a torus the point is taken on the copy of the body that is nearest to it.
static Vector anchor_in(const World *world, uint32_t slot, Vector point) {
    if (slot == NO_INDEX) {
        return point;
    }
    Placed body = bodies_placed(&world->bodies, slot);
    Vector center = transform_apply(body.transform, bounds_center(body.geometry->bounds));
    Vector offset = torus_shortest(&world->settings.torus, vector_subtract(point, center));
    return transform_undo(body.transform, vector_add(center, offset));
}

// A joint changes the pivot of a body, and may free or stop a pair.
static void disturb_ends(World *world, const Joint *joint) {
    for (int side = 0; side < 2 && joint->slots[side] != NO_INDEX; side++) {
        bodies_mark_dirty(&world->bodies, joint->slots[side]);
    }
    world->revision++;
}

bool world_add_joint(World *world, const JointSpec *spec, double now, Problem *problem) {
    Simulation *simulation = &world->simulation;
    Joint joint = {.kind = spec->kind,
                   .slots = {NO_INDEX, NO_INDEX},
                   .given = {spec->anchor_a, spec->anchor_b},
                   .hertz = spec->hertz,
                   .damping_ratio = spec->damping,
                   .step = simulation->first_epoch};
    if (!find_end(world, spec->a, &joint.slots[0], problem) ||
        (spec->b.name && !find_end(world, spec->b, &joint.slots[1], problem))) {
        return false;
    }
    if (joint.slots[0] == joint.slots[1]) {
        return FAIL(problem, "a body cannot be joined to itself");
    }
    if (joints_contain(&simulation->joints, &joint)) {
        return true;
    }
    if (simulation->joints.list.count == LIMIT_JOINTS) {
        return FAIL(problem, "too many joints: the limit is %d in one world", LIMIT_JOINTS);
    }
    // On a torus two bodies are joined by the shortest way, and the background as it was typed.
    Vector span = vector_subtract(spec->anchor_b, spec->anchor_a);
    span = spec->b.name ? torus_shortest(&world->settings.torus, span) : span;
    joint.length = vector_length(span);
    joint.committed.span = joint.working.span = span;
    joint.anchors[0] = anchor_in(world, joint.slots[0], spec->anchor_a);
    joint.anchors[1] = anchor_in(world, joint.slots[1], spec->anchor_b);
    if (!store_reserve(simulation, 0) || !joints_add(&simulation->joints, joint)) {
        return FAIL_MEMORY(problem);
    }
    for (int side = 0; side < 2 && joint.slots[side] != NO_INDEX; side++) {
        store_entry(simulation, joint.slots[side]);
    }
    disturb_ends(world, &joint);
    // Pinned bodies pass through each other.
    Contact *contact =
        joint.kind == JOINT_PIN && spec->b.name
            ? contacts_find(&world->contacts, (SlotPair){joint.slots[0], joint.slots[1]})
            : NULL;
    if (contact) {
        world_force_end(world, contact, now);
        world_send_forced(world, now);
    }
    return true;
}

static bool is_joined_to(const World *world, uint32_t partner, const BodyKey *selector) {
    return !selector ||
           (partner != NO_INDEX && key_selects(*selector, bodies_key(&world->bodies, partner)));
}

void world_unjoin_slot(World *world, uint32_t slot, const BodyKey *other) {
    Joints *joints = &world->simulation.joints;
    for (uint32_t link = joints_first_link(joints, slot); link != NO_INDEX;) {
        if (is_joined_to(world, joints_partner(joints, link), other)) {
            disturb_ends(world, joints_at_link(joints, link));
            link = joints_remove(joints, link);
        } else {
            link = joints_next_link(joints, link);
        }
    }
}

bool world_unjoin(World *world, BodyKey selector, const BodyKey *other, Problem *problem) {
    if (other && !world_select_existing(world, *other, problem)) {
        return false;
    }
    const Slots *selected = world_select_existing(world, selector, problem);
    for (size_t place = 0; selected && place < selected->count; place++) {
        world_unjoin_slot(world, selected->items[place], other);
    }
    return selected;
}

size_t world_joint_count(const World *world) {
    return world->simulation.joints.list.count;
}

JointState world_joint_at(const World *world, size_t index) {
    assert(index < world_joint_count(world));
    const Joint *joint = &world->simulation.joints.list.items[index];
    BodyKey keys[2] = {{NULL, 0}, {NULL, 0}};
    Vector places[2] = {joint->anchors[0], joint->anchors[1]};
    for (int side = 0; side < 2 && joint->slots[side] != NO_INDEX; side++) {
        keys[side] = bodies_key(&world->bodies, joint->slots[side]);
        places[side] = transform_apply(bodies_placed(&world->bodies, joint->slots[side]).transform,
                                       places[side]);
    }
    const Torus *torus = &world->settings.torus;
    Vector first = torus_wrap(torus, places[0]);
    Vector second = vector_add(first, joint_span(joint, joint->committed.span, torus,
                                                 vector_subtract(places[1], places[0])));
    return (JointState){joint->kind, keys[0], keys[1], first, second, joint->length};
}
