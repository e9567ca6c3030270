// In each substep the contact solver sets the velocities of the bodies that have lasting contacts,
// the impact loop flies every body from hit to hit, and the contacts are then found anew. Bodies in
// free flight take no notice of substeps.
#include "core/dynamics/substep.h"

#include "core/dynamics/contact_solver.h"
#include "core/dynamics/escape.h"
#include "core/dynamics/impact_loop.h"
#include "core/dynamics/mass_scaling.h"
#include "core/dynamics/pair_events.h"
#include "core/dynamics/pair_search.h"
#include "core/dynamics/wall_guard.h"

// Each substep may spend this much work on hits, and as much again as setting up the step took.
enum { LEAST_HIT_WORK = 40000 };

// How fast the hand speeds up against other bodies, in scales per second squared.
#define HAND_ACCELERATION 60.0

// The hand may be pulling far into a wall. What the held body carries must not feel that pull.
static void stop_held_body(const Constraint *constraint) {
    for (int index = 0; index < constraint->count; index++) {
        const ConstraintPoint *point = &constraint->points[index];
        double closing = point_closing(constraint, point);
        if (closing > 0 && point->gap <= TOUCH_SHARE * constraint->scale) {
            point_push(constraint, point,
                       vector_scale(point->normal, closing * point->normal_mass));
        }
    }
}

// The hand pushes other bodies with a limited force, so that it cannot crush them.
static void limit_held_push(const Simulation *simulation, const Constraint *constraint) {
    Mover *held = constraint->a.mover->is_held ? constraint->a.mover : constraint->b.mover;
    double gain =
        (HAND_ACCELERATION * held->scale + simulation->gravity) * simulation->step->seconds;
    for (int index = 0; index < constraint->count; index++) {
        const ConstraintPoint *point = &constraint->points[index];
        Vector toward = vector_scale(point->normal, held == constraint->a.mover ? 1 : -1);
        double allowed = greater(vector_dot(held->dynamic->velocity.linear, toward), 0) + gain;
        double excess = vector_dot(held->velocity, toward) - allowed;
        if (excess > 0 && point->gap <= constraint->hold_gap) {
            held->velocity = vector_add_scaled(held->velocity, toward, -excess);
        }
    }
}

// Messages may have buried one body of a lasting contact in the other.
static void check_recalled(Simulation *simulation, Constraint *constraint) {
    const Pair *pair = constraint->pair;
    bool is_disturbed = pair->a->is_disturbed || pair->b->is_disturbed;
    if (constraint->count == 0 || (is_disturbed && constraint->drifts)) {
        escape_if_buried(simulation, constraint);
    }
    if (pair_is_hand_on_wall(pair)) {
        stop_held_body(constraint);
    } else if (!constraint->has_wall && (pair->a->is_held || pair->b->is_held)) {
        limit_held_push(simulation, constraint);
    }
}

// Pairs that touch from the start are played before the first solve, which then holds them.
static void start_step(Simulation *simulation) {
    for (int list = 0; list < 2; list++) {
        for (Constraint *each = simulation->lasting[list].first; each; each = each->next_lasting) {
            check_recalled(simulation, each);
        }
    }
    for (Pair *pair = simulation->first_pair; pair; pair = pair->next) {
        if (pair->next && pair->next->next) {
            prefetch(pair->next->next->a, PAIRED_BYTES);
            prefetch(pair->next->next->b, PAIRED_BYTES);
        }
        if (!pair->a->is_stepped && !pair->b->is_stepped) {
            impact_loop_predict(simulation, pair);
        }
    }
    impact_loop_run(simulation, 0);
    for (int list = 0; list < 2; list++) {
        for (Constraint *each = simulation->lasting[list].first; each; each = each->next_lasting) {
            solver_mark_bounces(simulation, each);
        }
    }
}

// A body with lasting contacts gets the whole substep's gravity at once, and then flies straight.
static void start_substep(Simulation *simulation) {
    for (Mover *mover = simulation->first_stepped; mover; mover = mover->next_stepped) {
        mover->until = simulation->substep_end;
        mover->next_in_work = mover->next_stepped;
        if (!mover->is_held || !step_is_instant(simulation->step)) {
            mover->drift = (Vector){0, 0};
        }
        mover_apply_forces(mover, simulation->step, mover->until);
        if (mover->lasting_count > 0) {
            mover->velocity = mover_velocity(mover, mover->until);
            mover->acceleration = (Vector){0, 0};
        }
        simulation->work += POINT_WORK;
    }
    solver_solve(simulation);
    for (Mover *mover = simulation->first_stepped; mover; mover = mover->next_stepped) {
        mover_limit_spin(mover);
    }
    impact_loop_restart(simulation, simulation->first_stepped);
}

// Whether some point is near enough to hold the contact open. The allowance for a wall that moves
// in jumps is only for a body that keeps pace with it.
static bool is_held_open(const Simulation *simulation, const Constraint *constraint) {
    if (constraint->least_gap <= constraint->hold_gap) {
        return true;
    }
    double widest = constraint_widest_gap(simulation, constraint);
    for (int index = 0; index < constraint->count; index++) {
        const ConstraintPoint *point = &constraint->points[index];
        double parting = -point_closing(constraint, point);
        if (point->gap <= widest && parting * constraint->hop_seconds <= widest / 4) {
            return true;
        }
    }
    return false;
}

// A manifold has no points where corners graze, or where one body is deep inside the other.
static bool touches_without_points(Simulation *simulation, Constraint *constraint) {
    const Pair *pair = constraint->pair;
    if (pair_is_round(pair)) {
        return false;
    }
    if (!pair_within(pair_outline(pair, pair->a, simulation->now),
                     pair_outline(pair, pair->b, simulation->now), &simulation->step->rules.torus,
                     TOUCH_SHARE * constraint->scale)) {
        return false;
    }
    escape_if_buried(simulation, constraint);
    return true;
}

// Finds a lasting contact's points anew, and returns whether it still lasts.
static bool refresh(Simulation *simulation, Constraint *constraint) {
    Pair *pair = constraint->pair;
    if (pair->is_stuck) {
        return true;
    }
    constraint_update(simulation, constraint, simulation->now, simulation->substep_end);
    if (!is_held_open(simulation, constraint) && !touches_without_points(simulation, constraint)) {
        return false;
    }
    if (!pair->is_open && constraint->least_gap <= TOUCH_SHARE * constraint->scale) {
        ContactSnapshot snapshot = pair_snapshot(simulation, pair);
        pair_begin(simulation, pair, &snapshot);
    }
    if (constraint->drifts && constraint->least_gap > -1e-3 * constraint->scale) {
        constraint->drifts = false;
    }
    if (constraint->is_guarded) {
        wall_guard_start(simulation, constraint);
    }
    solver_mark_bounces(simulation, constraint);
    return true;
}

static void return_to_flight(Simulation *simulation, Constraint *constraint) {
    constraint->is_lasting = false;
    constraint->drifts = false;
    constraint->rolling_impulse = 0;
    for (int index = 0; index < constraint->count; index++) {
        constraint->points[index].normal_impulse = 0;
        constraint->points[index].tangent_impulse = 0;
    }
    constraint->a.mover->lasting_count -= constraint->a.inverse_mass > 0;
    constraint->b.mover->lasting_count -= constraint->b.inverse_mass > 0;
    pair_end(simulation, constraint->pair, simulation->now);
}

static void refresh_list(Simulation *simulation, ConstraintList *list) {
    Constraint **link = &list->first;
    while (*link) {
        Constraint *constraint = *link;
        if (refresh(simulation, constraint)) {
            link = &constraint->next_lasting;
        } else {
            return_to_flight(simulation, constraint);
            *link = constraint->next_lasting;
            list->end = *link ? list->end : link;
        }
    }
}

static void end_substep(Simulation *simulation) {
    for (Mover *mover = simulation->first_stepped; mover; mover = mover->next_stepped) {
        mover_advance(mover, simulation->now);
        if (mover->morph) {
            mover_place_surface(mover, simulation->step, simulation->now);
        }
    }
    wall_guard_check(simulation);
    mass_scaling_update(simulation);
    simulation->substep_end = simulation->now + simulation->substep;
    refresh_list(simulation, &simulation->lasting[0]);
    refresh_list(simulation, &simulation->lasting[1]);
    solver_relax(simulation);
}

void substeps_run(Simulation *simulation) {
    int count = simulation->substep_count;
    double seconds = simulation->step->seconds;
    int64_t hit_work = LEAST_HIT_WORK + simulation->work;
    simulation->hit_work_limit = simulation->work + hit_work;
    start_step(simulation);
    for (int index = 1; index <= count && !simulation->has_failed; index++) {
        simulation->substep_end = index == count ? seconds : index * simulation->substep;
        simulation->hit_work_limit = simulation->work + hit_work;
        start_substep(simulation);
        simulation->hit_work_limit = simulation->work + hit_work;
        impact_loop_run(simulation, simulation->substep_end);
        end_substep(simulation);
    }
    mass_scaling_settle(simulation);
}
