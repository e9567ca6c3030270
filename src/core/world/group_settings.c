// Sets the rules between groups, and the settings of each group.
#include "core/world/world_internal.h"

static bool find_rule_group(World *world, const char *name, uint32_t *group) {
    *group = name == ANY_NAME ? ANY_GROUP : bodies_make_group(&world->bodies, name);
    return *group != NO_INDEX;
}

bool world_set_rule(World *world, const char *a, const char *b, PairResponse response,
                    double restitution, double now, Problem *problem) {
    bool tracked_paths = world_tracks_paths(world);
    uint32_t group_a = NO_INDEX;
    uint32_t group_b = NO_INDEX;
    if (!find_rule_group(world, a, &group_a) || !find_rule_group(world, b, &group_b) ||
        !rules_set(&world->rules, group_a, group_b, response, restitution)) {
        return FAIL_MEMORY(problem);
    }
    world_retest_all(world, tracked_paths);
    broad_phase_invalidate(&world->broad);
    for (size_t index = world->contacts.list.count; index-- > 0;) {
        Contact *contact = &world->contacts.list.items[index];
        if (world_rule(world, contact->pair).response == RESPONSE_IGNORE) {
            world_force_end(world, contact, now);
        }
    }
    world_send_forced(world, now);
    return true;
}

bool world_set_friction(World *world, const char *a, const char *b, const Friction *friction,
                        Problem *problem) {
    FrictionRule rule = {.is_on = friction, .friction = friction ? *friction : (Friction){0, 0}};
    world_wake_all(world);
    return (find_rule_group(world, a, &rule.a) && find_rule_group(world, b, &rule.b) &&
            materials_set_friction(&world->materials, rule)) ||
           FAIL_MEMORY(problem);
}

static bool change_material(World *world, const char *name, MaterialChange change, Material wanted,
                            Problem *problem) {
    uint32_t group = NO_INDEX;
    world_wake_all(world);
    return (find_rule_group(world, name, &group) &&
            materials_change(&world->materials, group, change, wanted)) ||
           FAIL_MEMORY(problem);
}

static void copy_damping(Material *material, const Material *wanted) {
    material->linear_damping = wanted->linear_damping;
    material->spin_damping = wanted->spin_damping;
}

static void copy_speed_limit(Material *material, const Material *wanted) {
    material->speed_limit = wanted->speed_limit;
}

static void copy_morphs(Material *material, const Material *wanted) {
    material->morphs = wanted->morphs;
}

bool world_set_damping(World *world, const char *name, double linear, double spin,
                       Problem *problem) {
    Material wanted = {.linear_damping = linear, .spin_damping = spin};
    return change_material(world, name, copy_damping, wanted, problem);
}

bool world_set_speed_limit(World *world, const char *name, double limit, Problem *problem) {
    return change_material(world, name, copy_speed_limit, (Material){.speed_limit = limit},
                           problem);
}

bool world_set_morph(World *world, const char *name, bool morphs, Problem *problem) {
    return change_material(world, name, copy_morphs, (Material){.morphs = morphs}, problem);
}
