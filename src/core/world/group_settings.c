// Sets the rules between groups, and the settings of each group. A setting wakes only the bodies
// that it concerns, and only if it changes something, so a patch may send it again and again.
#include "core/dynamics/body_store.h"
#include "core/dynamics/force_fields.h"
#include "core/dynamics/pair_geometry.h"
#include "core/world/world_internal.h"

// With more groups than this, a rule for every pair of them is taken to change something.
enum { MOST_COMPARED_GROUPS = 64 };

static bool find_rule_group(World *world, const char *name, uint32_t *group) {
    *group = name == ANY_NAME ? ANY_GROUP : bodies_make_group(&world->bodies, name);
    return *group != NO_INDEX;
}

static void disturb_group(World *world, uint32_t pattern, bool only_dynamic) {
    Bodies *bodies = &world->bodies;
    for (uint32_t group = 0; group < bodies->groups.count; group++) {
        const Slots *members = &bodies->groups.items[group].members;
        for (size_t place = 0; (pattern == ANY_GROUP || pattern == group) && place < members->count;
             place++) {
            if (!only_dynamic || bodies_have(bodies, members->items[place], BODY_DYNAMIC)) {
                bodies_mark_dirty(bodies, members->items[place]);
            }
        }
    }
}

typedef bool (*PairTest)(const World *world, uint32_t a, uint32_t b, const void *wanted);

// Whether the test holds for every pair of groups that two patterns cover. The index after the last
// group stands for those that do not exist yet.
static bool holds_for_all(const World *world, const uint32_t patterns[2], PairTest test,
                          const void *wanted) {
    uint32_t count = (uint32_t)world->bodies.groups.count;
    if (patterns[0] == ANY_GROUP && patterns[1] == ANY_GROUP && count > MOST_COMPARED_GROUPS) {
        return false;
    }
    uint32_t first[2];
    uint32_t last[2];
    for (int side = 0; side < 2; side++) {
        first[side] = patterns[side] == ANY_GROUP ? 0 : patterns[side];
        last[side] = patterns[side] == ANY_GROUP ? count : patterns[side];
    }
    for (uint32_t a = first[0]; a <= last[0]; a++) {
        for (uint32_t b = first[1]; b <= last[1]; b++) {
            if (!test(world, a, b, wanted)) {
                return false;
            }
        }
    }
    return true;
}

// Every pair that a rule covers has a member of its narrower side.
static void disturb_pairs(World *world, const uint32_t groups[2], bool only_dynamic) {
    disturb_group(world, groups[groups[0] == ANY_GROUP], false);
    if (groups[0] != ANY_GROUP && groups[1] != ANY_GROUP) {
        disturb_group(world, groups[1], only_dynamic);
    }
    simulation_forget_rules(&world->simulation);
}

static bool has_rule(const World *world, uint32_t a, uint32_t b, const void *wanted) {
    Rule rule = rules_find(&world->rules, a, b);
    return rule.response == ((const Rule *)wanted)->response &&
           rule.restitution == ((const Rule *)wanted)->restitution;
}

bool world_set_rule(World *world, const char *a, const char *b, PairResponse response,
                    double restitution, double now, Problem *problem) {
    bool tracked_paths = world_tracks_paths(world);
    Rule rule = {.response = response, .restitution = restitution};
    if (!find_rule_group(world, a, &rule.groups[0]) ||
        !find_rule_group(world, b, &rule.groups[1])) {
        return FAIL_MEMORY(problem);
    }
    if (holds_for_all(world, rule.groups, has_rule, &rule)) {
        return true;
    }
    if (!rules_set(&world->rules, rule.groups[0], rule.groups[1], response, restitution)) {
        return FAIL_MEMORY(problem);
    }
    disturb_pairs(world, rule.groups, true);
    if (tracked_paths != world_tracks_paths(world)) {
        world_retest_all(world, tracked_paths);
    }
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

// An unknown group has the index NO_INDEX, which only the rules with a wildcard match.
bool world_are_solid(const World *world, const char *a, const char *b) {
    Rule rule = rules_find(&world->rules, bodies_find_group(&world->bodies, a),
                           bodies_find_group(&world->bodies, b));
    return rule.response == RESPONSE_BOUNCE;
}

static bool has_friction(const World *world, uint32_t a, uint32_t b, const void *wanted) {
    const Friction *friction = materials_friction(&world->materials, a, b);
    const Friction *other = wanted;
    return friction && other
               ? friction->sliding == other->sliding && friction->rolling == other->rolling
               : friction == other;
}

bool world_set_friction(World *world, const char *a, const char *b, const Friction *friction,
                        Problem *problem) {
    uint32_t groups[2];
    if (!find_rule_group(world, a, &groups[0]) || !find_rule_group(world, b, &groups[1])) {
        return FAIL_MEMORY(problem);
    }
    if (holds_for_all(world, groups, has_friction, friction)) {
        return true;
    }
    FrictionRule rule = {groups[0], groups[1], friction, friction ? *friction : (Friction){0, 0}};
    if (!materials_set_friction(&world->materials, rule)) {
        return FAIL_MEMORY(problem);
    }
    disturb_pairs(world, groups, true);
    return true;
}

bool world_set_force(World *world, const char *target, const char *source, Force force, bool is_on,
                     Problem *problem) {
    ForceRule rule = {.is_on = is_on, .force = force};
    return (find_rule_group(world, target, &rule.target) &&
            find_rule_group(world, source, &rule.source) &&
            fields_set_rule(&world->simulation.forces, rule)) ||
           FAIL_MEMORY(problem);
}

// Sets the bytes of one or more neighbouring fields of a material.
static bool change_material(World *world, const char *name, MaterialChange change,
                            Problem *problem) {
    uint32_t pattern = NO_INDEX;
    if (!find_rule_group(world, name, &pattern) ||
        !materials_reserve(&world->materials, world->bodies.groups.count)) {
        return FAIL_MEMORY(problem);
    }
    for (uint32_t group = 0; group < world->bodies.groups.count; group++) {
        if ((pattern == ANY_GROUP || pattern == group) &&
            materials_change(&world->materials, group, change)) {
            // Whatever lies on a belt must notice that too.
            disturb_group(world, group, change.offset != offsetof(Material, belt_speed));
            simulation_forget_materials(&world->simulation);
        }
    }
    if (pattern == ANY_GROUP && materials_change(&world->materials, ANY_GROUP, change)) {
        simulation_forget_materials(&world->simulation);
    }
    return true;
}

#define CHANGE(field, value) ((MaterialChange){offsetof(Material, field), sizeof(value), &(value)})

bool world_set_damping(World *world, const char *name, double linear, double spin,
                       Problem *problem) {
    Damping damping = {linear, spin};
    return change_material(world, name, CHANGE(damping, damping), problem);
}

bool world_set_speed_limit(World *world, const char *name, double limit, Problem *problem) {
    return change_material(world, name, CHANGE(speed_limit, limit), problem);
}

bool world_set_density(World *world, const char *name, double density, Problem *problem) {
    assert(density > 0);
    return change_material(world, name, CHANGE(density, density), problem);
}

bool world_set_conveyor(World *world, const char *name, double speed, Problem *problem) {
    return change_material(world, name, CHANGE(belt_speed, speed), problem);
}

bool world_set_group_gravity(World *world, const char *name, const Vector *gravity,
                             Problem *problem) {
    Vector own = gravity ? *gravity : (Vector){NAN, NAN};
    return change_material(world, name, CHANGE(gravity, own), problem);
}

bool world_set_morph(World *world, const char *name, bool morphs, Problem *problem) {
    return change_material(world, name, CHANGE(morphs, morphs), problem);
}

bool world_set_upright(World *world, const char *name, bool is_upright, Problem *problem) {
    return change_material(world, name, CHANGE(is_upright, is_upright), problem);
}

// The bodies that are there already are freed too, or fixed when the setting is turned off. A motor
// is left as it is.
bool world_set_free(World *world, const char *name, bool is_free, double now, Problem *problem) {
    const Slots *members = bodies_select(&world->bodies, (BodyKey){name, ANY_ID});
    uint32_t pattern = NO_INDEX;
    if (!find_rule_group(world, name, &pattern) ||
        !materials_reserve(&world->materials, world->bodies.groups.count)) {
        return FAIL_MEMORY(problem);
    }
    if (is_free && !world_prepare_to_move(world, members, problem)) {
        return false;
    }
    for (size_t place = 0; place < members->count; place++) {
        uint32_t slot = members->items[place];
        const Body *body = &world->bodies.records.items[slot];
        if (materials_of(&world->materials, body->group)->is_free == is_free ||
            world_slot_is_motor(world, slot)) {
            continue;
        }
        if (!is_free) {
            world_stop_slot(world, slot);
        } else if (!body->has_velocity) {
            world_start_slot(world, slot, (Velocity){{0, 0}, 0}, false, now);
        }
    }
    return change_material(world, name, CHANGE(is_free, is_free), problem);
}
