// Depenetration by search. It tries a fan of directions at growing distances for a place that is
// clear of every wall at once, and bisects to the nearest. Walls that touch therefore act as one.
#include "core/dynamics/escape.h"

#include "core/dynamics/impact_loop.h"
#include "core/dynamics/pair_events.h"
#include "core/dynamics/pair_search.h"
#include "core/dynamics/wall_guard.h"
#include "core/narrow_phase/dispatch.h"
#include "core/narrow_phase/edge_tree.h"

#define DISTANCE_GROWTH 1.3

enum {
    MOST_ESCAPES = 2,
    FAN = 16,
    MOST_DISTANCES = 48,
    BISECTIONS = 20,
    MOST_COPIES = 64,
    TEST_WORK = 100
};

bool escape_is_swallowed(Simulation *simulation, const Pair *pair, double time) {
    Mover *small = pair_smaller(pair);
    Placed large = mover_outline(pair_partner(pair, small), time);
    const SolidShape *shape = mover_shape(simulation, small);
    const Mover *wall = pair_flowing_wall(pair);
    if (!shape || (wall && wall->surface_time != time)) {
        return false;
    }
    Vector core = transform_apply(mover_outline(small, time).transform, shape->core);
    Tiling tiling = tiling_near(&simulation->step->rules.torus, placed_bounds(&large),
                                (Bounds){core, core}, (Vector){0, 0});
    Vector shift;
    for (uint32_t index = 0; index < MOST_COPIES && tiling_shift(&tiling, index, &shift); index++) {
        EdgeTreeStorage storage;
        WorkBudget budget = {0};
        Vector point = transform_undo(large.transform, vector_add(core, shift));
        if (edge_tree_contains(edge_tree_of(large.geometry, &storage), point, &budget)) {
            return true;
        }
    }
    return false;
}

static bool is_buried(Simulation *simulation, const Constraint *constraint) {
    const Pair *pair = constraint->pair;
    const Geometry *a = pair->a->geometry;
    const Geometry *b = pair->b->geometry;
    bool has_full_manifold = pair_is_round(pair) || manifold_clips(a, b);
    const Mover *wall = pair_flowing_wall(pair);
    if ((has_full_manifold && !constraint->has_wall) ||
        (wall && wall->surface_time != simulation->now)) {
        return false;
    }
    if (escape_is_swallowed(simulation, pair, simulation->now)) {
        return true;
    }
    if (has_full_manifold || geometry_is_disc(pair_smaller(pair)->geometry)) {
        return false;
    }
    // A first touch that was swept is not deep, and measuring the depth of outlines is slow.
    if (!constraint->is_lasting && !pair->a->is_disturbed && !pair->b->is_disturbed) {
        return false;
    }
    simulation->work += SWEEP_WORK;
    return pair_measure(pair_outline(pair, pair->a, simulation->now),
                        pair_outline(pair, pair->b, simulation->now),
                        &simulation->step->rules.torus)
               .gap < -constraint->depth;
}

typedef struct {
    Simulation *simulation;
    const Pair *pair;
    Mover *body;
    Placed start;
    bool crosses_walls; // it starts inside one, and may have to pass through others
} Escape;

static bool holds_body(const Pair *pair, const Mover *body) {
    const Mover *other = pair_partner(pair, body);
    return other->rank < body->rank ||
           (other->geometry->form == FORM_OUTLINE && body == pair_smaller(pair));
}

// Whether the move would take the body's core across a wall, or out of a container.
static bool is_blocked(const Escape *escape, Vector move) {
    Simulation *simulation = escape->simulation;
    const Mover *body = escape->body;
    Geometry point = {.form = FORM_DISC, .point_count = 1, .stored_points = &(Vector){0, 0}};
    Path path = {
        &point, {transform_apply(escape->start.transform, body->shape->core), 0}, move, {0, 0}, 0};
    for (const Pair *pair = body->first_pair; pair; pair = pair_next_of(pair, body)) {
        Path wall = mover_path(pair_partner(pair, body), simulation->now, 0);
        TimeOfImpact impact;
        simulation->work += holds_body(pair, body) ? SWEEP_WORK : 0;
        if (holds_body(pair, body) &&
            time_of_impact(&path, &wall, &simulation->step->rules.torus, 0, &impact) &&
            impact.fraction > 0) {
            return true;
        }
    }
    return false;
}

static bool is_clear(const Escape *escape, Vector direction, double distance) {
    Simulation *simulation = escape->simulation;
    Placed moved = placed_shifted(&escape->start, vector_scale(direction, distance));
    const Mover *body = escape->body;
    for (const Pair *pair = body->first_pair; pair; pair = pair_next_of(pair, body)) {
        Mover *other = pair_partner(pair, body);
        if (other->rank >= body->rank && pair != escape->pair) {
            continue;
        }
        // The body may rest on another wall already, and slide along it.
        const Torus *torus = &simulation->step->rules.torus;
        Placed wall = pair_outline(pair, other, simulation->now);
        moved.geometry = pair_geometry(pair, body);
        simulation->work += TEST_WORK;
        if (pair_within(moved, wall, torus, 0) &&
            (pair == escape->pair ||
             pair_measure(moved, wall, torus).gap < -TOUCH_SHARE * pair_scale(pair))) {
            return false;
        }
    }
    return true;
}

static bool is_way_out(const Escape *escape, Vector direction, double distance) {
    return is_clear(escape, direction, distance) &&
           (escape->crosses_walls || !is_blocked(escape, vector_scale(direction, distance)));
}

// Makes sure that the body has a pair with every wall within this distance.
static void cover(const Escape *escape, double distance) {
    double excursion = mover_excursion(escape->body);
    if (excursion + distance > escape->body->margin) {
        search_widen(escape->simulation, escape->body, excursion + 2 * distance);
    }
}

static double nearest_clear(const Escape *escape, Vector direction, double blocked, double clear) {
    for (int round = 0; round < BISECTIONS; round++) {
        double middle = (blocked + clear) / 2;
        *(is_clear(escape, direction, middle) ? &clear : &blocked) = middle;
    }
    return clear;
}

// Finds the shortest move of at most `far` that is clear. It returns false if there is none.
static bool try_distance(const Escape *escape, Vector normal, double near, double far,
                         Vector *move) {
    double best = far;
    bool is_found = false;
    for (int index = 0; index < FAN; index++) {
        Vector direction = rotation_apply(rotation_from_degrees(360.0 * index / FAN), normal);
        if (is_way_out(escape, direction, best)) {
            best = nearest_clear(escape, direction, near, best);
            *move = vector_scale(direction, best);
            is_found = true;
        }
    }
    return is_found;
}

// The direction in which the pair is least deep nearly always serves. The fan starts from it.
static bool find_way_out(const Escape *escape, Vector *move) {
    Simulation *simulation = escape->simulation;
    Mover *body = escape->body;
    Mover *other = pair_partner(escape->pair, body);
    ContactPoint touch = pair_measure(pair_outline(escape->pair, other, simulation->now),
                                      pair_outline(escape->pair, body, simulation->now),
                                      &simulation->step->rules.torus);
    Vector normal = touch.normal;
    double depth = 2 * escape->pair->constraint->tolerance - touch.gap;
    cover(escape, depth);
    if (is_way_out(escape, normal, depth)) {
        *move = vector_scale(normal, depth);
        return true;
    }
    // A body that only overlaps is being crushed, and must not leap to some distant gap.
    double furthest = 2 * (escape->crosses_walls ? body->geometry->size + other->geometry->size
                                                 : pair_smaller(escape->pair)->geometry->size);
    double near = 0;
    double far = greater(pair_scale(escape->pair) / 8, 1e-5 * furthest);
    for (int round = 0; round < MOST_DISTANCES && near < furthest && !simulation->has_failed &&
                        simulation_allows_hits(simulation);
         round++) {
        cover(escape, far);
        if (try_distance(escape, normal, near, far, move)) {
            return true;
        }
        near = far;
        far *= DISTANCE_GROWTH;
    }

    return false;
}

// The move is a jump, so the body's guards start again from where it lands.
static void move_body(Simulation *simulation, Mover *body, Vector move) {
    body->center = vector_add(body->center, move);
    for (Pair *pair = body->first_pair; pair; pair = pair_next_of(pair, body)) {

        if (pair_is_lasting(pair)) {
            constraint_update(simulation, pair->constraint, simulation->now,
                              simulation->substep_end);
            pair->constraint->drifts = true;
            wall_guard_start(simulation, pair->constraint);
        }
    }
}

bool escape_if_buried(Simulation *simulation, Constraint *constraint) {
    Pair *pair = constraint->pair;
    if (constraint->escape_count == MOST_ESCAPES || !is_buried(simulation, constraint)) {
        return false;
    }
    if (!pair->is_open) {
        ContactSnapshot snapshot = pair_snapshot(simulation, pair);
        pair_begin(simulation, pair, &snapshot);
    }
    Mover *body = pair_smaller(pair);
    body = pair_can_move(pair, body) ? body : pair_partner(pair, body);
    mover_advance(body, simulation->now);
    wall_guard_check_body(simulation, body);
    bool is_swallowed = escape_is_swallowed(simulation, pair, simulation->now);
    Escape escape = {simulation, pair, body, mover_outline(body, simulation->now),
                     is_swallowed && constraint->has_wall};
    Vector move = {0, 0};
    constraint_make_lasting(simulation, constraint);
    bool is_free = find_way_out(&escape, &move);
    constraint->escape_count = is_free ? constraint->escape_count + 1 : MOST_ESCAPES;
    if (is_free) {
        move_body(simulation, body, move);
    } else if (is_swallowed) {
        pair->is_stuck = true;
        simulation->has_crushed |= constraint->has_wall && simulation_allows_hits(simulation);
        constraint->count = 0;
    }
    body->next_in_work = NULL;
    impact_loop_restart(simulation, body);
    return true;
}
