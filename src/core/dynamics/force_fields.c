// Fields are taken where the bodies will be in the middle of the step. That makes flight the
// leapfrog method, which keeps an orbit closed. A grid of the sources finds those within range.
#include "core/dynamics/force_fields.h"

#include "core/dynamics/body_store.h"
#include "core/narrow_phase/edge_tree.h"

#include <string.h>

// A sleeping body is woken by a change of this share of its field.
#define NOTICEABLE 1e-3

// One rule measures at most so many pairs, and so many more for each target. Past that, each source
// that is measured stands for several.
enum { MOST_PAIRS = 100000, PAIRS_OF_A_TARGET = 16, TARGET_BATCH = 64 };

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
    ForceRules *forces = &simulation->forces;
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
    Vector center = transform_apply(placed.transform, local);
    Circle circle = {(float)center.x, (float)center.y,
                     (float)(geometry->bounding_radius + force->range),
                     (uint32_t)forces->sources.count};
    circle.radius += rounding_at(circle.x, circle.y) + simulation->space->padding;
    ARRAY_APPEND(&forces->source_circles, circle);
    ARRAY_APPEND(&forces->sources, (ForceSource){placed, center, slot});
}

static void list_sources(Simulation *simulation, const ForceRule *rule, uint32_t target) {
    ForceRules *forces = &simulation->forces;
    const Bodies *bodies = simulation->bodies;
    forces->sources.count = forces->source_circles.count = 0;
    for (uint32_t group = 0; group < bodies->groups.count; group++) {
        const Slots *members = &bodies->groups.items[group].members;
        if (covers(rule->source, group) && !is_overridden(forces, rule, target, group)) {
            for (size_t place = 0; place < members->count; place++) {
                add_source(simulation, &rule->force, members->items[place]);
            }
        }
    }
}

static void list_targets(Simulation *simulation, uint32_t group, bool with_sleepers) {
    ForceRules *forces = &simulation->forces;
    const Slots *members = &simulation->bodies->groups.items[group].members;
    forces->targets.count = 0;
    for (size_t place = 0; place < members->count; place++) {
        uint32_t slot = members->items[place];
        const RigidBody *body = &simulation->rigid.items[slot];
        if (bodies_have(simulation->bodies, slot, BODY_DYNAMIC) && body->is_free &&
            (with_sleepers || !body->is_asleep || body->is_changed)) {
            Vector center = vector_add(body->position, half_way(simulation, slot));
            ARRAY_APPEND(&forces->targets,
                         (Circle){(float)center.x, (float)center.y, body->radius, slot});
        }
    }
}

// Measures from a source's surface to a point, which is given from the source's centre.
static Separation measure_source(const ForceSource *source, Vector offset) {
    const Geometry *geometry = source->placed.geometry;
    if (geometry->form == FORM_DISC) {
        double distance = vector_length(offset);
        return (Separation){.normal = vector_scale(offset, 1 / (distance + DBL_MIN)),
                            .gap = distance - geometry->radius};
    }
    Rotation rotation = source->placed.transform.rotation;
    Vector place = vector_add(rotation_undo(rotation, offset), bounds_center(geometry->bounds));
    EdgeTreeStorage storage;
    WorkBudget budget = {0};
    const Outline *outline = edge_tree_of(geometry, &storage);
    Separation separation =
        edge_tree_separation(outline, place, edge_tree_closest(outline, place, &budget),
                             slack_noise(1e-6 * geometry->size));
    return (Separation){.normal = rotation_apply(rotation, separation.normal),
                        .gap = separation.gap - geometry->radius};
}

// How far a body reaches from its pivot in a direction.
static double extent_of(const RigidBody *body, Vector direction) {
    if (body->is_disc || !body->shape) {
        return body->radius;
    }
    const Convex *hull = &body->shape->hull;
    Vector local = rotation_undo(body->rotation, direction);
    double extent = -INFINITY;
    for (int index = 0; index < hull->count; index++) {
        extent =
            greater(extent, vector_dot(vector_subtract(hull->points[index], body->pivot), local));
    }
    return extent + hull->radius;
}

static Vector orbit_acceleration(const Force *force, const ForceSource *source,
                                 const RigidBody *body, Vector offset) {
    double distance = vector_length(offset);
    Vector direction = vector_scale(offset, 1 / (distance + DBL_MIN));
    const Geometry *geometry = source->placed.geometry;
    if (distance < body->radius + geometry->size) {
        Vector from_middle =
            vector_add(offset, vector_subtract(source->center,
                                               transform_apply(source->placed.transform,
                                                               bounds_center(geometry->bounds))));
        distance -= lesser(
            measure_source(source, from_middle).gap - extent_of(body, vector_negate(direction)), 0);
    }
    return vector_scale(direction, -clamp(force->strength / (distance * distance + DBL_MIN),
                                          -LIMIT_NUMBER, LIMIT_NUMBER));
}

static void add_field(Simulation *simulation, const Force *force, const ForceSource *source,
                      uint32_t slot, double weight) {
    const RigidBody *body = rigid_at(simulation, slot);
    ForceSum *sum = &simulation->forces.sums.items[slot];
    Vector offset = offset_between(simulation, source->center,
                                   vector_add(body->position, half_way(simulation, slot)));
    if (source->slot == slot) {
        return;
    }
    if (force->kind == FORCE_ORBIT) {
        sum->acceleration = vector_add_scaled(
            sum->acceleration, orbit_acceleration(force, source, body, offset), weight);
        return;
    }
    Separation separation = measure_source(source, offset);
    if (force->kind == FORCE_ATTRACT) {
        double gap = separation.gap - extent_of(body, vector_negate(separation.normal));
        double share = gap <= 0 ? 1 : gap < force->range ? 1 - gap / force->range : 0;
        sum->acceleration = vector_add_scaled(sum->acceleration, separation.normal,
                                              -force->strength * share * weight);
    } else if (separation.gap <= 0) {
        Vector velocity = rotation_apply(source->placed.transform.rotation, force->velocity);
        sum->acceleration =
            vector_add_scaled(sum->acceleration, velocity, force->strength * weight);
        sum->drag += force->strength * weight;
    }
}

// Every so many sources act on each target, starting from a different one for each.
static void apply_to_all(Simulation *simulation, const Force *force, size_t first, size_t end,
                         size_t allowed) {
    const ForceRules *forces = &simulation->forces;
    size_t stride = forces->sources.count / (allowed + 1) + 1;
    for (size_t place = first; place < end; place++) {
        for (size_t source = (place + simulation->step_count) % stride;
             source < forces->sources.count; source += stride) {
            add_field(simulation, force, &forces->sources.items[source],
                      forces->targets.items[place].slot, (double)stride);
        }
    }
}

static void apply_within_range(Simulation *simulation, const Force *force, size_t allowed) {
    ForceRules *forces = &simulation->forces;
    if (!allocated(simulation,
                   multilevel_grid_build(&forces->grid, forces->source_circles.items, 0,
                                         forces->source_circles.count, simulation->space))) {
        return;
    }
    for (size_t first = 0; first < forces->targets.count; first += TARGET_BATCH) {
        size_t count = (size_t)lesser(TARGET_BATCH, (double)(forces->targets.count - first));
        PairCollector collector = {
            simulation->space,           &forces->pairs, 2 * allowed * TARGET_BATCH,
            16 * allowed * TARGET_BATCH, false,          false};
        forces->pairs.count = 0;
        multilevel_grid_pair_with(&forces->grid, forces->targets.items + first, count, &collector);
        allocated(simulation, !collector.is_out_of_memory);
        if (collector.is_crowded) {
            apply_to_all(simulation, force, first, first + count, allowed);
        }
        for (size_t place = 0; place < forces->pairs.count && !collector.is_crowded; place++) {
            SlotPair pair = forces->pairs.items[place];
            add_field(simulation, force, &forces->sources.items[pair.b], pair.a, 1);
        }
    }
}

static void apply_rule(Simulation *simulation, const ForceRule *rule, bool with_sleepers) {
    const ForceRules *forces = &simulation->forces;
    for (uint32_t group = 0; group < simulation->bodies->groups.count && rule->is_on; group++) {
        if (!covers(rule->target, group)) {
            continue;
        }
        list_targets(simulation, group, with_sleepers);
        if (forces->targets.count == 0) {
            continue;
        }
        list_sources(simulation, rule, group);
        size_t allowed = MOST_PAIRS / forces->targets.count + PAIRS_OF_A_TARGET;
        if (rule->force.kind == FORCE_ORBIT) {
            apply_to_all(simulation, &rule->force, 0, forces->targets.count, allowed);
        } else if (forces->sources.count > 0) {
            apply_within_range(simulation, &rule->force, allowed);
        }
    }
}

static bool differs(ForceSum a, ForceSum b) {
    return vector_square(vector_subtract(a.acceleration, b.acceleration)) >
               NOTICEABLE * NOTICEABLE * vector_square(a.acceleration) ||
           a.drag != b.drag;
}

void fields_apply(Simulation *simulation) {
    ForceRules *forces = &simulation->forces;
    const Bodies *bodies = simulation->bodies;
    size_t count = bodies->records.count;
    bool with_sleepers = fields_have_changed(simulation);
    simulation->stack.count = 0;
    forces->next_revision = revision_of_sources(simulation);
    if ((forces->rules.count == 0 && !with_sleepers) ||
        !allocated(simulation, ARRAY_RESERVE(&forces->sums, count) &&
                                   ARRAY_RESERVE(&forces->sources, count) &&
                                   ARRAY_RESERVE(&forces->source_circles, count) &&
                                   ARRAY_RESERVE(&forces->targets, count))) {
        return;
    }
    memset(forces->sums.items, 0, count * sizeof(ForceSum));
    for (size_t index = 0; index < forces->rules.count; index++) {
        apply_rule(simulation, &forces->rules.items[index], with_sleepers);
    }
    for (uint32_t slot = 0; slot < count; slot++) {
        RigidBody *body = &simulation->rigid.items[slot];
        if (!bodies_have(bodies, slot, BODY_DYNAMIC)) {
            continue;
        }
        if (!body->is_asleep || body->is_changed) {
            body->field = forces->sums.items[slot];
        } else if (with_sleepers && differs(body->field, forces->sums.items[slot])) {
            body->field = forces->sums.items[slot];
            ARRAY_APPEND(&simulation->stack, slot);
        }
    }
}

void fields_free(ForceRules *forces) {
    ARRAY_FREE(&forces->rules);
    ARRAY_FREE(&forces->sums);
    ARRAY_FREE(&forces->sources);
    ARRAY_FREE(&forces->source_circles);
    ARRAY_FREE(&forces->targets);
    ARRAY_FREE(&forces->pairs);
    multilevel_grid_free(&forces->grid);
}
