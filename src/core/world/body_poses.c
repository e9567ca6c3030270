// Moves the bodies that a selector names, for the `pos` and `jump` messages.
#include "core/world/body_poses.h"

// A shape that fits inside the area needs four copies at most, at any pose.
static bool fits_in_torus(const World *world, const Geometry *geometry) {
    return geometry->size * greater(world->space.inverse.x, world->space.inverse.y) <= 1;
}

bool world_check_copies(const World *world, const Geometry *geometry, Pose pose, Problem *problem) {
    return fits_in_torus(world, geometry) ||
           torus_check(&world->settings.torus, placed_at(geometry, pose), problem);
}

// The least number of copies of the area that a length can lie on.
static double fewest_copies(double length, double side) {
    return side > 0 ? greater(ceil(length / side - 1e-6), 1) : 1;
}

// A turned box covers more than an upright one, so the best angle is a quarter turn or none.
bool world_check_size(const Torus *torus, const Geometry *geometry, Problem *problem) {
    Vector extent = bounds_extent(geometry->bounds);
    Vector side = torus->size;
    double upright = fewest_copies(extent.x, side.x) * fewest_copies(extent.y, side.y);
    double turned = fewest_copies(extent.y, side.x) * fewest_copies(extent.x, side.y);
    return lesser(upright, turned) <= LIMIT_COPIES ||
           torus_check(torus, placed_at(geometry, (Pose){torus->low, 0}), problem);
}

const Slots *world_select_existing(World *world, BodyKey selector, Problem *problem) {
    const Slots *selected = bodies_select(&world->bodies, selector);
    if (selected->count == 0 && selector.name != ANY_NAME && selector.id != ANY_ID) {
        problem_describe(problem, "there is no body %s %d", selector.name, (int)selector.id);
        return NULL;
    }
    return selected;
}

static Pose pose_for(const World *world, uint32_t slot, Vector position, const double *angle) {
    return (Pose){position, angle ? *angle : bodies_pose(&world->bodies, slot).angle};
}

static bool check_move(const World *world, const Slots *selected, Vector position,
                       const double *angle, Problem *problem) {
    for (size_t place = 0; torus_wraps(&world->settings.torus) && place < selected->count;
         place++) {
        uint32_t slot = selected->items[place];
        if (!world_check_copies(world, world->bodies.records.items[slot].geometry,
                                pose_for(world, slot, position, angle), problem)) {
            return false;
        }
    }
    return true;
}

static void move_selected(World *world, const Slots *selected, Vector position, const double *angle,
                          double now) {
    for (size_t place = 0; place < selected->count; place++) {
        uint32_t slot = selected->items[place];
        world_move_slot(world, slot, (TimedPose){pose_for(world, slot, position, angle), now});
    }
    world->revision++;
}

static void jump_selected(World *world, const Slots *selected) {
    for (size_t place = 0; place < selected->count; place++) {
        bodies_jump(&world->bodies, selected->items[place]);
    }
}

// Patches mostly name bodies in the order in which they made them. Trying the slot after the one
// that was last moved then saves a cache miss in the hash table.
static uint32_t find_in_turn(Bodies *bodies, BodyKey key) {
    uint32_t next = bodies->selection.count > 0 ? bodies->selection.items[0] + 1 : 0;
    bool is_next = next < bodies->records.count && bodies_have(bodies, next, BODY_PRESENT) &&
                   key_equal(bodies_key(bodies, next), key);
    uint32_t slot = is_next ? next : bodies_find(bodies, key);
    bodies->selection.count = 0;
    if (slot != NO_INDEX) {
        ARRAY_APPEND(&bodies->selection, slot);
    }
    return slot;
}

// The fast path for one body that is moved at a steady pace, and can keep its proxy. Otherwise it
// does nothing, and returns false.
static bool move_steadily(World *world, BodyKey key, Vector position, const double *angle,
                          double now) {
    Bodies *bodies = &world->bodies;
    uint32_t slot = find_in_turn(bodies, key);
    if (slot == NO_INDEX || bodies_have(bodies, slot, world_flags_needing_new_proxy(world)) ||
        !fits_in_torus(world, bodies->records.items[slot].geometry)) {
        return false;
    }
    Motion motion = bodies_motion(bodies, slot);
    if (!motion_is_regular(&motion, motion_regular_until(now))) {
        return false;
    }
    pose_store_own_times(&bodies->poses, slot, (PoseTimes){now, motion.latest.time});
    if (pose_store_advance(&bodies->poses, slot, pose_for(world, slot, position, angle))) {
        bodies_group_of(bodies, slot)->revision++;
        if (!world_move_proxy(world, slot)) {
            broad_phase_check(&world->broad, bodies, &world->space, &slot, 1);
        }
    }
    world->revision++;
    return true;
}

bool world_move(World *world, BodyKey selector, Vector position, const double *angle, double now,
                Problem *problem) {
    if (move_steadily(world, selector, position, angle, now)) {
        return true;
    }
    const Slots *selected = world_select_existing(world, selector, problem);
    if (!selected || !check_move(world, selected, position, angle, problem)) {
        return false;
    }
    move_selected(world, selected, position, angle, now);
    return true;
}

void world_jump(World *world, BodyKey selector) {
    jump_selected(world, bodies_select(&world->bodies, selector));
}

bool world_jump_to(World *world, BodyKey selector, Vector position, const double *angle, double now,
                   Problem *problem) {
    const Slots *selected = world_select_existing(world, selector, problem);
    if (!selected || !check_move(world, selected, position, angle, problem)) {
        return false;
    }
    jump_selected(world, selected);
    move_selected(world, selected, position, angle, now);
    return true;
}
