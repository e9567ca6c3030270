// Covers a capsule with a chain of circles, looks those up in the broad phase's grids, and tests
// what they find against the capsule. A selection of only a few bodies is tested directly.
#include "core/world/spatial_search.h"

enum {
    FEW_BODIES = 16,
    MOST_CIRCLES = 256,
    RADII_PER_CIRCLE = 4 // the length of axis that a circle covers, in typical radii of a body
};

static double rounding_of(Vector point) {
    return rounding_at((float)point.x, (float)point.y);
}

Capsule capsule_around(Placed shape, double distance) {
    const Geometry *geometry = shape.geometry;
    Vector center = transform_apply(shape.transform, bounds_center(geometry->bounds));
    return (Capsule){{center, center},
                     geometry->bounding_radius + geometry->error + distance +
                         rounding_of(shape.transform.position)};
}

static bool list_members(World *world, BodyKey selector) {
    uint32_t group = bodies_find_group(&world->bodies, selector.name);
    if (group == NO_INDEX) {
        return true;
    }
    if (selector.id != ANY_ID) {
        uint32_t slot = bodies_find(&world->bodies, selector);
        return slot == NO_INDEX || ARRAY_PUSH(&world->unsure, (SlotPair){0, slot});
    }
    const Slots *members = &world->bodies.groups.items[group].members;
    for (size_t place = 0; place < members->count; place++) {
        if (!ARRAY_PUSH(&world->unsure, (SlotPair){0, members->items[place]})) {
            return false;
        }
    }
    return true;
}

static bool list_few(World *world, Names names, int32_t id, Problem *problem) {
    for (size_t place = 0; place < names.count; place++) {
        if (!list_members(world, (BodyKey){names.names[place], id})) {
            return FAIL_MEMORY(problem);
        }
    }
    return true;
}

static bool are_few(const Bodies *bodies, Names names, int32_t id) {
    size_t count = 0;
    for (size_t place = 0; place < names.count; place++) {
        count += bodies_count_selected(bodies, (BodyKey){names.names[place], id});
    }
    return !names_are_all(names) && count <= FEW_BODIES;
}

// Returns the number of circles. A wide capsule needs few, and so does a world of few bodies.
static size_t cover(const World *world, Capsule capsule, Circle circles[MOST_CIRCLES]) {
    double length = vector_length(edge_direction(capsule.axis));
    double typical = greater(multilevel_grid_typical_radius(&world->broad.main.levels),
                             multilevel_grid_typical_radius(&world->broad.escapees.levels));
    double wanted = length / (RADII_PER_CIRCLE * (typical + capsule.radius) + DBL_MIN);
    double most = lesser((double)world->bodies.count / FEW_BODIES, MOST_CIRCLES - 1);
    size_t count = 1 + (size_t)lesser(wanted, most);
    double radius = (capsule.radius + length / 2 / (double)count) * (1 + PROXY_RELATIVE_MARGIN);
    for (size_t index = 0; index < count; index++) {
        Vector center = edge_point(capsule.axis, ((double)index + 0.5) / (double)count);
        circles[index] = (Circle){(float)center.x, (float)center.y,
                                  (float)(radius + rounding_of(center)) + world->space.padding, 0};
    }
    return count;
}

static bool search_grids(World *world, Capsule capsule, Problem *problem) {
    if (!world_prepare_search(world, problem)) {
        return false;
    }
    Circle circles[MOST_CIRCLES];
    size_t count = cover(world, capsule, circles);
    return broad_phase_near_any(&world->broad, &world->bodies, &world->space, circles, count,
                                &world->unsure, problem);
}

// Whether an offset and a reach around it stay within the nearest copy along one axis.
static bool is_one_copy(double reach, double size) {
    return size == 0 || reach < size / 2;
}

static bool may_reach(const World *world, Capsule capsule, uint32_t slot) {
    const Geometry *geometry = world->bodies.records.items[slot].geometry;
    Pose pose = bodies_pose(&world->bodies, slot);
    Vector center = pose.position;
    if (bodies_have(&world->bodies, slot, BODY_OFF_CENTER)) {
        center = transform_apply(transform_from_pose(pose), bounds_center(geometry->bounds));
    }
    double reach = (capsule.radius + geometry->bounding_radius + geometry->error) *
                       (1 + PROXY_RELATIVE_MARGIN) +
                   rounding_of(pose.position);
    Vector half = vector_scale(edge_direction(capsule.axis), 0.5);
    Vector offset =
        space_shortest(&world->space, vector_subtract(center, edge_point(capsule.axis, 0.5)));
    if (vector_square(edge_offset((Edge){vector_negate(half), half}, offset)) <= reach * reach) {
        return true;
    }
    // The copy nearest to the middle of a long axis need not be the one nearest to the axis.
    return !vector_is_zero(half) && !(is_one_copy(fabs(half.x) + reach, world->space.size.x) &&
                                      is_one_copy(fabs(half.y) + reach, world->space.size.y));
}

static void keep_each_once(World *world) {
    SlotPairs *found = &world->unsure;
    bool *is_listed = world->bodies.is_listed.items;
    size_t kept = 0;
    for (size_t place = 0; place < found->count; place++) {
        SlotPair pair = found->items[place];
        found->items[kept] = pair;
        kept += !is_listed[pair.b];
        is_listed[pair.b] = true;
    }
    found->count = kept;
    for (size_t place = 0; place < kept; place++) {
        is_listed[found->items[place].b] = false;
    }
}

static void keep_wanted(World *world, Names names, int32_t id, Capsule capsule) {
    const Bodies *bodies = &world->bodies;
    SlotPairs *found = &world->unsure;
    bool takes_all = names_are_all(names);
    size_t kept = 0;
    for (size_t place = 0; place < found->count; place++) {
        uint32_t slot = found->items[place].b;
        if (!bodies_have(bodies, slot, BODY_PRESENT)) {
            continue;
        }
        BodyKey key = bodies_key(bodies, slot);
        if ((takes_all || names_include(names, names.count, key.name)) &&
            (id == ANY_ID || id == key.id) && may_reach(world, capsule, slot)) {
            found->items[kept++].b = slot;
        }
    }
    found->count = kept;
}

bool world_search(World *world, Names names, int32_t id, Capsule capsule, Problem *problem) {
    world->unsure.count = 0;
    capsule.radius += rounding_of(capsule.axis.from) + rounding_of(capsule.axis.to);
    if (!(are_few(&world->bodies, names, id) ? list_few(world, names, id, problem)
                                             : search_grids(world, capsule, problem))) {
        return false;
    }
    keep_each_once(world);
    world->work.bodies_examined += world->unsure.count;
    keep_wanted(world, names, id, capsule);
    return true;
}
