// Fields are taken where the bodies will be in the middle of the step. That makes flight the
// leapfrog method, which keeps an orbit closed.
#include "core/dynamics/force_fields.h"

#include "core/dynamics/body_store.h"

// A sleeping body is woken by a change of this share of its field.
#define NOTICEABLE 1e-3

static bool covers(uint32_t pattern, uint32_t group) {
    return pattern == ANY_GROUP || pattern == group;
}

static bool rule_covers(const ForceRule *rule, const ForceRule *other, uint32_t target,
                        uint32_t source) {
    return rule->force.kind == other->force.kind && covers(rule->target, target) &&
           covers(rule->source, source);
}

// Rules that the new one overrides completely are dropped, so the list stays short.
bool fields_set_rule(ForceRules *forces, ForceRule rule) {
    if (!ARRAY_RESERVE(&forces->rules, forces->rules.count + 1)) {
        return false;
    }
    ForceRule *rules = forces->rules.items;
    size_t kept = 0;
    bool is_needed = rule.is_on;
    for (size_t index = 0; index < forces->rules.count; index++) {
        if (!rule_covers(&rule, &rules[index], rules[index].target, rules[index].source)) {
            is_needed |= rules[index].force.kind == rule.force.kind &&
                         (rules[index].target == ANY_GROUP || rules[index].source == ANY_GROUP);
            rules[kept++] = rules[index];
        }
    }
    forces->rules.count = kept;
    if (is_needed) {
        ARRAY_APPEND(&forces->rules, rule);
    }
    forces->has_changed = true;
    return true;
}

static uint64_t revision_of_sources(const Simulation *simulation) {
    const ForceRules *forces = &simulation->forces;
    uint64_t revision = 0;
    for (const ForceRule *rule = forces->rules.items;
         forces->rules.count > 0 && rule < forces->rules.items + forces->rules.count; rule++) {
        for (uint32_t group = 0; group < simulation->bodies->groups.count; group++) {
            revision +=
                covers(rule->source, group) ? simulation->bodies->groups.items[group].revision : 0;
        }
    }
    return revision;
}

bool fields_have_changed(const Simulation *simulation) {
    return simulation->forces.has_changed ||
           revision_of_sources(simulation) != simulation->forces.revision;
}

static Vector half_way(const Simulation *simulation, const RigidBody *body) {
    return vector_scale(body->given.linear, simulation->step.seconds / 2);
}

static inline Vector wrapped(const Torus *torus, Vector point) {
    Vector middle = {torus->size.x > 0 ? torus->low.x + torus->size.x / 2 : 0,
                     torus->size.y > 0 ? torus->low.y + torus->size.y / 2 : 0};
    return vector_add(middle, torus_shortest(torus, vector_subtract(point, middle)));
}

static bool is_overridden(const ForceRules *forces, const ForceRule *rule, uint32_t target,
                          uint32_t source) {
    for (const ForceRule *later = rule + 1; later < forces->rules.items + forces->rules.count;
         later++) {
        if (rule_covers(later, rule, target, source)) {
            return true;
        }
    }
    return false;
}

static void add_source(Simulation *simulation, const Force *force, uint32_t slot) {
    const Geometry *geometry = simulation->bodies->records.items[slot].geometry;
    if (geometry->form == FORM_EMPTY) {
        return;
    }
    Pose pose = bodies_pose(simulation->bodies, slot);
    Vector local =
        force->kind == FORCE_ORBIT ? geometry_centroid(geometry) : bounds_center(geometry->bounds);
    bool is_round =
        geometry->form == FORM_DISC && vector_is_zero(local) && force->kind != FORCE_WIND;
    bool is_dynamic = bodies_have(simulation->bodies, slot, BODY_DYNAMIC);
    Vector ahead = is_dynamic ? half_way(simulation, rigid_at(simulation, slot)) : (Vector){0, 0};
    Placed placed =
        placed_at(geometry, (Pose){vector_add(pose.position, ahead), is_round ? 0 : pose.angle});
    Vector center = transform_apply(placed.transform, local);
    Vector pivot = is_dynamic ? vector_add(rigid_at(simulation, slot)->position, ahead) : center;
    const Torus *torus = torus_of(simulation);
    ARRAY_APPEND(&simulation->forces.summation.sources,
                 (ForceSource){placed, wrapped(torus, center), local, wrapped(torus, pivot), slot});
}

static void list_sources(Simulation *simulation, const ForceRule *rule, uint32_t target) {
    ForceRules *forces = &simulation->forces;
    const Bodies *bodies = simulation->bodies;
    forces->summation.sources.count = 0;
    for (uint32_t group = 0; group < bodies->groups.count; group++) {
        const Slots *members = &bodies->groups.items[group].members;
        if (covers(rule->source, group) && !is_overridden(forces, rule, target, group)) {
            for (size_t place = 0; place < members->count; place++) {
                add_source(simulation, &rule->force, members->items[place]);
            }
        }
    }
}

static bool is_active(const RigidBody *body) {
    return !body->is_asleep || body->is_changed;
}

// Returns whether any of them is asleep.
static bool list_targets(Simulation *simulation, uint32_t group, bool with_sleepers) {
    ForceTargets *targets = &simulation->forces.summation.targets;
    const Slots *members = &simulation->bodies->groups.items[group].members;
    const Torus torus = *torus_of(simulation);
    bool has_sleepers = false;
    for (size_t place = 0; place < members->count; place++) {
        uint32_t slot = members->items[place];
        if (!simulation->bodies->records.items[slot].has_rigid_body) {
            continue;
        }
        RigidBody *body = rigid_at(simulation, slot);
        if (!bodies_have(simulation->bodies, slot, BODY_DYNAMIC) || !body->is_free) {
            body->field = (ForceSum){{0, 0}, 0}; // The rules may have gone by the time it is freed.
        } else if (with_sleepers || is_active(body)) {
            Vector center = wrapped(&torus, vector_add(body->position, half_way(simulation, body)));
            force_targets_add(
                targets, (ForceTarget){center, body->is_disc || !body->shape ? NULL : body, slot},
                body->radius);
            has_sleepers |= !is_active(body);
        }
    }
    return has_sleepers;
}

static bool differs(ForceSum a, ForceSum b) {
    Vector before = force_sum_acceleration(a);
    return vector_square(vector_subtract(before, force_sum_acceleration(b))) >
               NOTICEABLE * NOTICEABLE * vector_square(before) ||
           a.drag != b.drag;
}

static void store_fields(Simulation *simulation, bool has_sums, bool has_sleepers) {
    const ForceTargets *targets = &simulation->forces.summation.targets;
    for (size_t place = 0; place < targets->list.count; place++) {
        uint32_t slot =
            has_sums ? (uint32_t)targets->columns.slot[place] : targets->list.items[place].slot;
        if (has_sums) { // The tree's order jumps about among the bodies.
            size_t ahead = (size_t)targets->columns.slot[place + MOST_LANES];
            __builtin_prefetch(&simulation->rigid.items[ahead].field, 1);
        }
        ForceSum sum = has_sums ? force_target_sum(targets, place) : (ForceSum){{0, 0}, 0};
        RigidBody *body = rigid_at(simulation, slot);
        if (!has_sleepers || is_active(body)) {
            body->field = sum;
        } else if (differs(body->field, sum)) {
            body->field = sum;
            ARRAY_APPEND(&simulation->stack, slot);
        }
    }
}

// The targets are sorted only if some rule acts on them.
static bool apply_to_group(Simulation *simulation, uint32_t group, bool with_sleepers) {
    ForceRules *forces = &simulation->forces;
    Summation *sum = &forces->summation;
    if (!force_targets_reset(&sum->targets,
                             simulation->bodies->groups.items[group].members.count)) {
        return false;
    }
    bool has_sleepers = list_targets(simulation, group, with_sleepers);
    bool has_sums = false;
    for (size_t index = 0; index < forces->rules.count && sum->targets.list.count > 0; index++) {
        const ForceRule *rule = &forces->rules.items[index];
        if (!rule->is_on || !covers(rule->target, group)) {
            continue;
        }
        list_sources(simulation, rule, group);
        if (!has_sums && sum->sources.count > 0) {
            force_targets_sort(&sum->targets);
            has_sums = true;
        }
        if (!force_sum_add(sum, &rule->force, torus_of(simulation), simulation->space,
                           simulation->step.seconds)) {
            return false;
        }
    }
    store_fields(simulation, has_sums, has_sleepers);
    return true;
}

void fields_apply(Simulation *simulation) {
    ForceRules *forces = &simulation->forces;
    bool with_sleepers = fields_have_changed(simulation);
    simulation->stack.count = 0;
    forces->next_revision = revision_of_sources(simulation);
    if (forces->rules.count == 0 && !with_sleepers) {
        return;
    }
    bool has_memory = ARRAY_RESERVE(&forces->summation.sources, simulation->bodies->records.count);
    for (uint32_t group = 0; has_memory && group < simulation->bodies->groups.count; group++) {
        has_memory = apply_to_group(simulation, group, with_sleepers);
    }
    allocated(simulation, has_memory);
}

void fields_free(ForceRules *forces) {
    ARRAY_FREE(&forces->rules);
    force_sum_free(&forces->summation);
}
