// Moves the bodies that a selector names, for the `pos` and `jump` messages.
#include "core/world/body_poses.h"

bool world_check_copies(const World *world, const Geometry *geometry, Pose pose, Problem *problem) {
    // A shape that fits inside the area needs four copies at most, at any pose.
    double inverse_side = greater(world->space.inverse.x, world->space.inverse.y);
    return geometry->size * inverse_side <= 1 ||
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

bool world_move(World *world, BodyKey selector, Vector position, const double *angle, double now,
                Problem *problem) {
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
