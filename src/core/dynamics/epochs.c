// A step is one or more epochs. In each, the near pairs are found once, the sparse bodies fly from
// hit to hit, the crowded ones go through the solver's substeps, and the walls are guarded.
#include "core/dynamics/simulation.h"

#include "core/base/exponential.h"
#include "core/dynamics/crowd.h"
#include "core/dynamics/flight.h"
#include "core/dynamics/pair_events.h"
#include "core/dynamics/pair_search.h"
#include "core/dynamics/wall_guard.h"

// An epoch is halved while a crowded body would move further than this many times its scale in it.
#define LONGEST_CROWD_MOVE 3.0

// A step that has begun is played again only if it must be dilated to less than this share.
#define LATE_DILATION 0.5

enum { MOST_SUBSTEPS = 128, EPOCH_WORK = 100, FLYING_WORK = 15 };

// A body that a message has started during the step waits for that moment, unless it is crowded.
static void start_flight(Simulation *simulation) {
    for (size_t place = 0; place < simulation->crowd.count; place++) {
        RigidBody *body = rigid_at(simulation, simulation->crowd.items[place]);
        body->acceleration = (Vector){0, 0};
        body->was_crowded = false;
    }
    for (size_t place = 0; place < simulation->dirty_by_messages; place++) {
        uint32_t slot = simulation->bodies->dirty.items[place];
        RigidBody *body = simulation_moves(simulation, slot) ? rigid_at(simulation, slot) : NULL;
        if (body && body->is_free && !body->is_crowded &&
            store_delay(simulation, body) > body->time) {
            body->start_time = body->time =
                lesser(store_delay(simulation, body), simulation->epoch_end);
            body->is_waiting = body->time == simulation->epoch_end;
            store_aim(simulation, body);
        }
    }
}

static void finish_turn(RigidBody *body, double span) {
    double decay = body->is_free ? body->material->damping.spin * span : 0;
    double mean_spin = decay > 0 ? body->spin * exponential_mean_decay(decay) : body->spin;
    body->angle += mean_spin * span * (1 / RADIANS_PER_DEGREE);
    body->rotation = body->is_symmetric ? body->rotation : rotation_from_degrees(body->angle);
    body->spin *= decay > 0 ? exponential(-decay) : 1;
}

static inline void finish_flight(RigidBody *body, double time) {
    if (fabs(body->spin) > 0) {
        finish_turn(body, time - body->time);
    }
    body->position = body_position_at(body, time);
    body->velocity = body_velocity_at(body, time);
    body->time = time;
    body->agitation = 0;
}

// Brings every body to the end of the epoch, and guards the walls. Returns whether any may be
// buried or is a motor.
static bool finish_bodies(Simulation *simulation) {
    const AwakePass pass = awake_pass(simulation);
    const double end = simulation->epoch_end;
    bool needs_more = false;
    // Going backward leaves the first bodies in the cache for the next pass.
    for (size_t place = pass.count; place-- > 0;) {
        prefetch_awake(pass, place - PREFETCH_DISTANCE, LINE_OF(position) | LINE_OF(radius));
        RigidBody *body = &pass.rigid[pass.awake[place].slot];
        if (!body->is_crowded) {
            finish_flight(body, end);
        }
        if (RARELY(body->has_left_proxy)) {
            guard_list_pairs(simulation, body, false);
        }
        needs_more |= body->is_buried | !body->is_free;
    }
    simulation->budget.left -= FLYING_WORK * (int64_t)simulation->awake.count;
    return guard_listed(simulation) || needs_more;
}

// The pairs that the solver did not have are measured, if they may touch.
static void measure_sparse_pairs(Simulation *simulation) {
    const PairTable *table = simulation->table;
    size_t left = table->pairs.count - simulation->crowded_pair_count;
    for (SolidPair *pair = table->pairs.items; left > 0; pair++) {
        if (pair->is_crowded) {
            continue;
        }
        left--;
        const RigidBody *a = rigid_at(simulation, pair->a);
        bool may_touch = pair->count > 0 && (pair->gap < a->margin / 64 || is_paused(simulation));
        pair->touches = (pair->is_open || may_touch) &&
                        pair_measure_touch(simulation, pair, simulation->epoch_end);
        pair_end_if_parted(simulation, pair);
        pair->begin = simulation->is_last_epoch ? NO_INDEX : pair->begin;
        if (is_paused(simulation)) {
            continue;
        }
        pair->force = 0;
        pair->row.warm = (WarmStart){{0, 0}, 0, 0};
        for (int index = 0; index < pair->count && !pair->is_discs; index++) {
            pair_memories(simulation, pair)[index].warm = pair->row.warm;
        }
    }
}

// While the world is paused, walls move what is in their way but give it no speed.
static void bury_near_walls(Simulation *simulation) {
    for (size_t place = 0; place < simulation->guarded.count; place++) {
        RigidBody *a = rigid_at(simulation, simulation->guarded.items[place].a);
        RigidBody *b = rigid_at(simulation, simulation->guarded.items[place].b);
        pair_mover(a, b)->is_buried |= a->is_changed || b->is_changed;
    }
}

static void move_bodies(Simulation *simulation) {
    simulation->reuse.is_valid = false;
    simulation->crowded_pair_count = 0;
    search_pairs(simulation);
    simulation->reuse.is_undisturbed = false;
    if (simulation->has_failed) {
        return;
    }
    start_flight(simulation);
    if (is_paused(simulation)) {
        bury_near_walls(simulation);
    } else {
        flight_play_hits(simulation);
    }
    if (simulation->crowd.count > 0 && !simulation->has_failed) {
        crowd_solve(simulation, false);
    }
}

static void play_epoch(Simulation *simulation) {
    bool is_last = simulation->is_last_epoch;
    simulation->work.epochs++;
    simulation->budget.left -= EPOCH_WORK;
    reuse_plan(simulation);
    simulation->agility = 0;
    if (!reuse_is_possible(simulation)) {
        move_bodies(simulation);
    } else if (reuse_pairs(simulation)) {
        crowd_solve(simulation, true);
    }
    if (simulation->has_failed) {
        return;
    }
    if (finish_bodies(simulation) || !is_last || simulation->step.rules.sweep) {
        for (size_t place = 0; place < simulation->awake.count; place++) {
            RigidBody *body = rigid_at(simulation, simulation->awake.items[place].slot);
            trajectory_continue(simulation, body);
            body->has_first_start = false;
            body->has_left_proxy &= is_last;
        }
        if (is_last && !simulation->has_failed) {
            depenetrate_all(simulation);
        }
    }
    if (!simulation->has_failed) {
        measure_sparse_pairs(simulation);
    }
}

// Shorter epochs are given up when the budget would not last for them, if they cost half as much
// again as the last.
static int substeps_of_epoch(const Simulation *simulation, int left, double substep,
                             int64_t last_cost) {
    int count = EPOCH_SUBSTEPS;
    while (count > 1 && simulation->agility * count * substep > LONGEST_CROWD_MOVE &&
           3 * last_cost * ((2 * left + count - 1) / count) < 2 * simulation->budget.left) {
        count /= 2;
    }
    return left <= count + count / 4 ? left : count;
}

// The share of the step's time that its fast bodies can afford, judged before an epoch. After the
// first, the step is played again only for a large saving.
static double affordable_share(Simulation *simulation) {
    if (simulation->epoch_end == 0) {
        return simulation->has_fast_bodies && simulation->time_share == 1
                   ? dilation_share(simulation)
                   : 1;
    }
    double share = dilation_share(simulation);
    return share < LATE_DILATION ? share : 1;
}

double epochs_play(Simulation *simulation, bool may_stop) {
    double length = step_length(simulation);
    int total =
        (int)clamp(ceil(simulation->step.seconds / simulation->time_share * SUBSTEP_RATE - 0.25), 1,
                   simulation_has_interactions(simulation) ? MOST_SUBSTEPS : EPOCH_SUBSTEPS);
    simulation->epoch_end = 0;
    for (int done = 0; done < total && !simulation->has_failed;
         done += simulation->substeps / simulation->stiffening) {
        int64_t before = simulation->budget.left;
        double share = may_stop ? affordable_share(simulation) : 1;
        if (share < 1) {
            return share;
        }
        simulation->substeps =
            substeps_of_epoch(simulation, total - done, length / total, simulation->epoch_cost);
        bool is_last = simulation->is_last_epoch = done + simulation->substeps == total;
        simulation->epoch += done > 0;
        simulation->epoch_start = simulation->epoch_end;
        simulation->epoch_end = is_last ? length : length * (done + simulation->substeps) / total;
        simulation->substeps *= simulation->stiffening;
        play_epoch(simulation);
        simulation->epoch_cost = before - simulation->budget.left;
    }
    return 1;
}
