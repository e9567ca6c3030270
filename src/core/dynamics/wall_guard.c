// Sweeps the core of a pair's smaller body along a straight line, in the frame of the larger one.
// If it crosses an edge or sinks close to one, the movable body goes back to where it was in that
// frame, and loses its closing speed.
#include "core/dynamics/wall_guard.h"

#include "core/dynamics/pair_search.h"
#include "core/narrow_phase/edge_tree.h"

// A core's centre may come no nearer to an edge than this share of its radius.
#define CLEARANCE_SHARE 0.25

// A container is at least this many times the size of what it holds.
#define CONTAINER_RATIO 1.4

enum { MOST_ROUNDS = 4, MOST_COPIES = 64 };

// A pair's poses at the start and the end of the sweep.
typedef struct {
    Mover *small;
    Mover *large;
    Transform small_from;
    Transform large_from;
    Transform small_to;
    Transform large_to;
    double margin;     // the gap at the start, if it is known
    double flow_share; // of a flowing surface's move, that was made during the sweep
} Sweep;

typedef struct {
    Vector move;   // that puts the smaller body back
    Vector normal; // out of the larger one
} Breach;

// Two movable bodies need a guard only if the larger may be a container, or a thin plank.
static bool needs_guard(const Constraint *constraint) {
    const Geometry *small = pair_smaller(constraint->pair)->geometry;
    const Geometry *large =
        pair_partner(constraint->pair, pair_smaller(constraint->pair))->geometry;
    bool may_hold = large->form == FORM_OUTLINE || large->point_count == 2;
    return constraint->has_wall || (may_hold && large->size > CONTAINER_RATIO * small->size);
}

void wall_guard_start(Simulation *simulation, Constraint *constraint) {
    constraint->is_guarded = needs_guard(constraint);
    if (constraint->is_guarded) {
        constraint->guarded[0] = mover_outline(constraint->a.mover, simulation->now).transform;
        constraint->guarded[1] = mover_outline(constraint->b.mover, simulation->now).transform;
        constraint->guarded_time = simulation->now;
        // Only a disc's manifold is sure to show its deepest overlap.
        bool is_sure = constraint->count > 0 && pair_smaller(constraint->pair)->is_round;
        constraint->guarded_margin = is_sure ? constraint->least_gap : -INFINITY;
    }
}

static bool copy_breaches(const Sweep *sweep, Vector shift, Breach *breach) {
    const SolidShape *shape = sweep->small->shape;
    Vector from = vector_add(transform_apply(sweep->small_from, shape->core), shift);
    Vector to = vector_add(transform_apply(sweep->small_to, shape->core), shift);
    Edge path = {transform_undo(sweep->large_from, from), transform_undo(sweep->large_to, to)};
    if (sweep->flow_share > 0) {
        Vector move = morph_move_at(sweep->large->morph, sweep->large->geometry, path.from);
        path.from = vector_add_scaled(path.from, move, sweep->flow_share);
    }
    double radius = shape->core_radius + sweep->large->geometry->radius;
    double clearance = CLEARANCE_SHARE * radius;
    if (vector_length(edge_direction(path)) < sweep->margin + radius - clearance) {
        return false;
    }
    EdgeTreeStorage storage;
    WorkBudget budget = {0};
    const Outline *outline = edge_tree_of(sweep->large->geometry, &storage);
    if (edge_tree_edge_near(outline, path, clearance, &budget) == NO_EDGE) {
        return false;
    }
    // A core that starts too close may stay so, or move away. One that starts inside must come out.
    double distance = edge_tree_closest(outline, path.from, &budget).distance;
    clearance = lesser(clearance, distance * (1 - 1e-6));
    uint32_t edge = distance > 0 ? edge_tree_edge_near(outline, path, clearance, &budget) : NO_EDGE;
    if (edge == NO_EDGE) {
        return false;
    }
    Vector normal = vector_unit(edge_offset(outline->edges[edge], path.from), (Vector){1, 0});
    *breach = (Breach){vector_subtract(transform_apply(sweep->large_to, path.from), to),
                       rotation_apply(sweep->large_to.rotation, normal)};
    return true;
}

static Bounds swept_bounds(const Mover *mover, Transform from, Transform to) {
    return bounds_merge(placed_bounds(&(Placed){mover->geometry, from}),
                        placed_bounds(&(Placed){mover->geometry, to}));
}

static bool sweep_breaches(const Torus *torus, const Sweep *sweep, Breach *breach) {
    Vector shift = {0, 0};
    if (!torus_wraps(torus)) {
        return copy_breaches(sweep, shift, breach);
    }
    Tiling tiling =
        tiling_near(torus, swept_bounds(sweep->large, sweep->large_from, sweep->large_to),
                    swept_bounds(sweep->small, sweep->small_from, sweep->small_to), shift);
    for (uint32_t index = 0; index < MOST_COPIES && tiling_shift(&tiling, index, &shift); index++) {
        if (copy_breaches(sweep, shift, breach)) {
            return true;
        }
    }
    return false;
}

// Of two movable bodies, the smaller goes back.
static Mover *body_to_move(const Pair *pair) {
    Mover *small = pair_smaller(pair);
    return pair_can_move(pair, small) ? small : pair_partner(pair, small);
}

static void put_back(const Pair *pair, Breach breach) {
    Mover *body = body_to_move(pair);
    const Mover *wall = pair_partner(pair, body);
    double sign = body == pair_smaller(pair) ? 1 : -1;
    Vector out = vector_scale(breach.normal, sign);
    body->center = vector_add_scaled(body->center, breach.move, sign);
    Vector arm = vector_subtract(body->center, mover_center(wall, body->time));
    Vector surface = vector_add_scaled(wall->velocity, vector_left(arm), wall->spin);
    double closing = vector_dot(vector_subtract(surface, body->velocity), out);
    body->velocity = vector_add_scaled(body->velocity, out, greater(closing, 0));
}

static bool guard_pair(Simulation *simulation, const Pair *pair, const Transform from[2],
                       double since, double margin) {
    Mover *small = pair_smaller(pair);
    Mover *large = pair_partner(pair, small);
    Sweep sweep = {small,
                   large,
                   from[small == pair->b],
                   from[large == pair->b],
                   mover_outline(small, simulation->now).transform,
                   mover_outline(large, simulation->now).transform,
                   margin,
                   0};
    if (large->morph && large->morph->base) {
        sweep.flow_share = (large->surface_time - since) / simulation->step->seconds;
    }
    Breach breach;
    if (!mover_shape(simulation, small) ||
        !sweep_breaches(&simulation->step->rules.torus, &sweep, &breach)) {
        return false;
    }
    put_back(pair, breach);
    return true;
}

static void hold_pair(Simulation *simulation, Pair *pair) {
    Constraint *constraint = pair_constraint(simulation, pair);
    if (constraint) {
        constraint->count = 0;
        constraint->drifts = true;
        constraint_make_lasting(simulation, constraint);
    }
}

// Putting a body back may itself take it across another wall, one that it was in flight from.
static void guard_other_walls(Simulation *simulation, Mover *body, Vector center_before) {
    Vector center = body->center;
    body->center = center_before;
    Transform before = mover_outline(body, simulation->now).transform;
    body->center = center;
    search_follow(simulation, body);
    for (Pair *pair = body->first_pair; pair; pair = pair_next_of(pair, body)) {
        Mover *wall = pair_partner(pair, body);
        if (wall->rank >= body->rank || pair_is_lasting(pair) || pair->is_stuck) {
            continue;
        }
        Transform from[2];
        from[body == pair->b] = before;
        from[wall == pair->b] = mover_outline(wall, simulation->now).transform;
        bool has_crossed = guard_pair(simulation, pair, from, simulation->now, -INFINITY);
        if (has_crossed ||
            pair_within(mover_outline(body, simulation->now), mover_outline(wall, simulation->now),
                        &simulation->step->rules.torus, 0)) {
            hold_pair(simulation, pair);
        }
    }
}

static bool guard_constraint(Simulation *simulation, const Constraint *constraint) {
    const Pair *pair = constraint->pair;
    Mover *body = body_to_move(pair);
    Vector center = body->center;
    if (pair->is_stuck || !guard_pair(simulation, pair, constraint->guarded,
                                      constraint->guarded_time, constraint->guarded_margin)) {
        return false;
    }
    guard_other_walls(simulation, body, center);
    return true;
}

void wall_guard_check_body(Simulation *simulation, Mover *body) {
    for (int walls = 0; walls < 2; walls++) {
        for (const Pair *pair = body->first_pair; pair; pair = pair_next_of(pair, body)) {
            if (pair_is_lasting(pair) && pair->constraint->is_guarded &&
                pair->constraint->has_wall == walls && body_to_move(pair) == body) {
                guard_constraint(simulation, pair->constraint);
            }
        }
    }
}

// A body that is put back may have others in it, or be between two walls, so this goes round until
// nothing changes. If that never happens, some body is being crushed.
void wall_guard_check(Simulation *simulation) {
    for (int round = 0; round < MOST_ROUNDS; round++) {
        bool has_moved[2] = {false, false};
        for (int list = 0; list < 2; list++) {
            for (Constraint *each = simulation->lasting[list].first; each;
                 each = each->next_lasting) {
                has_moved[list] |= each->is_guarded && guard_constraint(simulation, each);
            }
        }
        if (!has_moved[0] && !has_moved[1]) {
            return;
        }
        simulation->has_crushed |= round == MOST_ROUNDS - 1 && has_moved[1] && !has_moved[0];
    }
}
