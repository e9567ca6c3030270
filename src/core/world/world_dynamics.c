// Connects a world to its dynamics: velocities, grabbing, the rules between groups, and the
// dynamics' part in a step.
#include "core/world/body_poses.h"

// Each attempt at least doubles the motion margin of the bodies that exceeded it in the one before.
enum { MOST_ATTEMPTS = 6 };

static DynamicBody *make_dynamic(World *world, uint32_t slot, double now) {
    return dynamic_bodies_add(&world->dynamic_bodies, &world->bodies, slot, now);
}

bool world_set_velocity(World *world, BodyKey selector, const Velocity *velocity, double now,
                        Problem *problem) {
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
            make_dynamic(world, selected->items[place], now)->velocity = *velocity;
        } else {
            dynamic_bodies_remove(&world->dynamic_bodies, &world->bodies, selected->items[place]);
        }
    }
    return true;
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

Velocity world_slot_velocity(const World *world, uint32_t slot, double now) {
    if (bodies_have(&world->bodies, slot, BODY_DYNAMIC)) {
        return dynamic_bodies_at(&world->dynamic_bodies, &world->bodies, slot)->velocity;
    }
    return bodies_estimated_velocity(&world->bodies, slot, &world->settings.torus, now);
}

Velocity world_velocity(const World *world, BodyKey key, double now) {
    uint32_t slot = bodies_find(&world->bodies, key);
    return slot == NO_INDEX ? (Velocity){{0, 0}, 0} : world_slot_velocity(world, slot, now);
}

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
    return (find_rule_group(world, a, &rule.a) && find_rule_group(world, b, &rule.b) &&
            materials_set_friction(&world->materials, rule)) ||
           FAIL_MEMORY(problem);
}

static bool change_material(World *world, const char *name, MaterialChange change, Material wanted,
                            Problem *problem) {
    uint32_t group = NO_INDEX;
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

bool world_set_motor(World *world, BodyKey selector, Velocity velocity, double now,
                     Problem *problem) {
    return world_set_velocity(world, selector, &velocity, now, problem);
}

bool world_grasp(World *world, BodyKey key, double now, Problem *problem) {
    (void)problem;
    world_hold(world, key, true, now);
    return true;
}

void world_pull(World *world, BodyKey key, Vector target, double now) {
    Problem ignored;
    (void)world_move(world, key, target, NULL, now, &ignored);
}

void world_throw(World *world, BodyKey key, double now) {
    world_hold(world, key, false, now);
}

void world_set_timescale(World *world, double timescale) {
    world->timescale = timescale;
}

void world_set_bounds(World *world, const Bounds *bounds) {
    world->bounds = bounds ? *bounds : bounds_empty();
}

bool world_take_departure(World *world, BodyKey *key) {
    (void)world;
    (void)key;
    return false;
}

bool world_start_dynamics(World *world, double now, Problem *problem) {
    world->step = (StepContext){
        .bodies = &world->bodies,
        .dynamic_bodies = &world->dynamic_bodies,
        .contacts = &world->contacts,
        .changes = &world->changes,
        .trajectories = &world->trajectories,
        .impacts = &world->impacts,
        .rules = {world->settings.torus, world->settings.release, world_sweeps(world)},
        .gravity = world->settings.gravity,
        .start = world->stepped,
        .now = now,
        .seconds = (now - world->stepped) / 1000};
    return trajectories_plan(&world->step, world->rules.bounce_count > 0, problem);
}

// Moves the solid pairs that have a dynamic body from a candidate list to the impact loop.
static bool extract_solid_pairs(World *world, SlotPairs *pairs, Problem *problem) {
    size_t kept = 0;
    for (size_t place = 0; place < pairs->count; place++) {
        SlotPair pair = pairs->items[place];
        Rule rule = world_rule(world, pair);
        bool has_dynamic = bodies_have(&world->bodies, pair.a, BODY_DYNAMIC) ||
                           bodies_have(&world->bodies, pair.b, BODY_DYNAMIC);
        if (rule.response != RESPONSE_BOUNCE || !has_dynamic) {
            pairs->items[kept++] = pair;
        } else if (!impact_loop_add(&world->step, pair, rule.restitution, problem)) {
            return false;
        }
    }
    pairs->count = kept;
    return true;
}

static bool try_solving(World *world, Problem *problem) {
    world->contacts.search++;
    changes_clear(&world->changes);
    if (!world_find_candidates(world, problem) || !impact_loop_start(&world->step, problem)) {
        return false;
    }
    if (world->rules.bounce_count == 0) {
        return true;
    }
    return extract_solid_pairs(world, &world->hits, problem) &&
           extract_solid_pairs(world, &world->unsure, problem) &&
           impact_loop_run(&world->step, problem);
}

bool world_solve_impacts(World *world, Problem *problem) {
    // An impact may send a body beyond its motion margin, and then the candidates must be found
    // again.
    for (int attempts = 1;; attempts++) {
        if (!try_solving(world, problem)) {
            return false;
        }
        if (!trajectories_widen_margins(&world->step) || attempts == MOST_ATTEMPTS) {
            return true;
        }
        trajectories_restart(&world->step);
    }
}
