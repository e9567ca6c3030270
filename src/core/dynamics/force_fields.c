// Fields are taken where the bodies will be in the middle of the step. That makes flight the
// leapfrog method, which keeps an orbit closed.
#include "core/dynamics/force_fields.h"

#include "core/dynamics/body_store.h"
#include "core/force/force_sum.h"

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

static Vector half_way(const Simulation *simulation, uint32_t slot) {
    return bodies_have(simulation->bodies, slot, BODY_DYNAMIC)
               ? vector_scale(rigid_at(simulation, slot)->given.linear,
                              simulation->step.seconds / 2)
               : (Vector){0, 0};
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
    Placed placed =
        placed_at(geometry, (Pose){vector_add(pose.position, half_way(simulation, slot)),
                                   is_round ? 0 : pose.angle});
    ARRAY_APPEND(&simulation->forces.sources,
                 (ForceSource){placed, transform_apply(placed.transform, local), local, slot});
}

static void list_sources(Simulation *simulation, const ForceRule *rule, uint32_t target) {
    ForceRules *forces = &simulation->forces;
    const Bodies *bodies = simulation->bodies;
    forces->sources.count = 0;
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

// The centres are wrapped onto the torus.
static void list_targets(Simulation *simulation, uint32_t group, bool with_sleepers) {
    ForceRules *forces = &simulation->forces;
    const Slots *members = &simulation->bodies->groups.items[group].members;
    const Torus *torus = torus_of(simulation);
    Vector middle = {torus->size.x > 0 ? torus->low.x + torus->size.x / 2 : 0,
                     torus->size.y > 0 ? torus->low.y + torus->size.y / 2 : 0};
    forces->targets.count = forces->target_circles.count = 0;
    forces->target_tree.count = 0;
    forces->largest_target = 0;
    for (size_t place = 0; place < members->count; place++) {
        uint32_t slot = members->items[place];
        if (!simulation->bodies->records.items[slot].has_rigid_body) {
            continue;
        }
        RigidBody *body = rigid_at(simulation, slot);
        if (!bodies_have(simulation->bodies, slot, BODY_DYNAMIC) || !body->is_free) {
            body->field = (ForceSum){{0, 0}, 0}; // The rules may have gone by the time it is freed.
        } else if (with_sleepers || is_active(body)) {
            Vector center = vector_add(body->position, half_way(simulation, slot));
            center = vector_add(middle, offset_between(simulation, middle, center));
            forces->largest_target = greater(forces->largest_target, body->radius);
            ARRAY_APPEND(&forces->target_circles,
                         (Circle){(float)center.x, (float)center.y, body->radius,
                                  (uint32_t)forces->targets.count});
            ARRAY_APPEND(&forces->targets,
                         (ForceTarget){.center = center,
                                       .body = body->is_disc || !body->shape ? NULL : body,
                                       .radius = body->radius,
                                       .slot = slot});
        }
    }
}

static bool differs(ForceSum a, ForceSum b) {
    return vector_square(vector_subtract(a.acceleration, b.acceleration)) >
               NOTICEABLE * NOTICEABLE * vector_square(a.acceleration) ||
           a.drag != b.drag;
}

static void store_fields(Simulation *simulation) {
    const ForceRules *forces = &simulation->forces;
    for (size_t place = 0; place < forces->targets.count; place++) {
        const ForceTarget *target = &forces->targets.items[place];
        RigidBody *body = rigid_at(simulation, target->slot);
        if (is_active(body)) {
            body->field = target->sum;
        } else if (differs(body->field, target->sum)) {
            body->field = target->sum;
            ARRAY_APPEND(&simulation->stack, target->slot);
        }
    }
}

static void apply_to_group(Simulation *simulation, uint32_t group, bool with_sleepers) {
    const ForceRules *forces = &simulation->forces;
    list_targets(simulation, group, with_sleepers);
    for (size_t index = 0; index < forces->rules.count && forces->targets.count > 0; index++) {
        const ForceRule *rule = &forces->rules.items[index];
        if (rule->is_on && covers(rule->target, group)) {
            list_sources(simulation, rule, group);
            allocated(simulation, force_sum_add(&simulation->forces, &rule->force,
                                                torus_of(simulation), simulation->space));
        }
    }
    store_fields(simulation);
}

void fields_apply(Simulation *simulation) {
    ForceRules *forces = &simulation->forces;
    size_t count = simulation->bodies->records.count;
    bool with_sleepers = fields_have_changed(simulation);
    simulation->stack.count = 0;
    forces->next_revision = revision_of_sources(simulation);
    if ((forces->rules.count == 0 && !with_sleepers) ||
        !allocated(simulation, ARRAY_RESERVE(&forces->sources, count) &&
                                   ARRAY_RESERVE(&forces->source_circles, count) &&
                                   ARRAY_RESERVE(&forces->targets, count) &&
                                   ARRAY_RESERVE(&forces->target_circles, count))) {
        return;
    }
    for (uint32_t group = 0; group < simulation->bodies->groups.count; group++) {
        apply_to_group(simulation, group, with_sleepers);
    }
}

void fields_free(ForceRules *forces) {
    ARRAY_FREE(&forces->rules);
    ARRAY_FREE(&forces->sources);
    ARRAY_FREE(&forces->targets);
    ARRAY_FREE(&forces->source_circles);
    ARRAY_FREE(&forces->target_circles);
    ARRAY_FREE(&forces->source_tree);
    ARRAY_FREE(&forces->target_tree);
    nearest_edges_free(&forces->nearest_edges);
    ARRAY_FREE(&forces->pairs);
    multilevel_grid_free(&forces->grid);
}
