// Gathers simultaneous hits, and decides for each pair whether it bounces or settles.
#include "core/dynamics/hit.h"

#include "core/dynamics/escape.h"
#include "core/dynamics/impact_loop.h"
#include "core/dynamics/impulse.h"
#include "core/dynamics/pair_events.h"
#include "core/dynamics/pair_search.h"
#include "core/dynamics/prediction.h"

// Hits are simultaneous if the later pair's gap is within this share of the scale.
#define SIMULTANEOUS_SHARE 1e-5

// Two hops are on the same surface if their normals have at least this cosine.
#define SAME_SURFACE 0.9

// A pair stays in flight only if it comes clear before it has moved by this share of the scale.
#define CLEARING_SHARE 0.02

typedef struct {
    Collision collisions[MOST_SIMULTANEOUS];
    double pressing[MOST_SIMULTANEOUS];
    ContactSnapshot snapshots[MOST_SIMULTANEOUS];
    int count;
    Mover *first_mover; // those that the hits can move
} Hits;

// The least speeds at which the touching points of a pair move apart.
typedef struct {
    double speed;
    double with_drift;
    const ConstraintPoint *point; // the one with the least `with_drift`, or NULL if none touches
} Parting;

static Parting parting_of(const Collision *collision) {
    const Constraint *constraint = collision->constraint;
    Parting parting = {INFINITY, INFINITY, NULL};
    for (int index = 0; index < constraint->count; index++) {
        const ConstraintPoint *point = &constraint->points[index];
        double speed = -point_closing(constraint, point);
        double with_drift = speed - point_drift(constraint, point);
        if (point->gap <= collision->touching_gap) {
            parting.speed = lesser(parting.speed, speed);
            parting.point = with_drift < parting.with_drift ? point : parting.point;
            parting.with_drift = lesser(parting.with_drift, with_drift);
        }
    }
    return parting;
}

static bool has_pair(const Hits *hits, const Pair *pair) {
    for (int index = 0; index < hits->count; index++) {
        if (hits->collisions[index].constraint->pair == pair) {
            return true;
        }
    }
    return false;
}

// Lists the pair in order of slots, so that the order in which pairs were found does not matter.
static void add_collision(Hits *hits, Constraint *constraint) {
    double slack = greater(2 * constraint->tolerance, SIMULTANEOUS_SHARE * constraint->scale);
    uint64_t key = pair_key(pair_slots(constraint->pair));
    int place = hits->count++;
    for (; place > 0 && pair_key(pair_slots(hits->collisions[place - 1].constraint->pair)) > key;
         place--) {
        hits->collisions[place] = hits->collisions[place - 1];
    }
    double touching_gap = greater(constraint->least_gap, 0) + slack;
    hits->collisions[place] = (Collision){constraint, touching_gap, 0, 0};
}

static bool is_due(const Simulation *simulation, const Pair *pair) {
    if (pair->predicted == INFINITY || pair->a->is_asleep || pair->b->is_asleep) {
        return false;
    }
    double wait = pair->predicted - simulation->now;
    double speed = pair_speed_bound(pair, simulation->now, pair->predicted);
    return wait <= HALF_HOP / 100 && wait * speed <= SIMULTANEOUS_SHARE * pair_scale(pair) &&
           greater(pair->a->time, pair->b->time) <= simulation->now;
}

// A pair that only rests is left out, so that a hit passes along a row one body at a time.
static bool is_closing(const Simulation *simulation, Constraint *constraint) {
    if (!constraint->has_wall) {
        mover_advance(constraint->a.mover, simulation->now);
        mover_advance(constraint->b.mover, simulation->now);
    }
    Parting parting = parting_of(&(Collision){constraint, TOUCH_SHARE * constraint->scale, 0, 0});
    return -parting.speed > constraint_settling_speed(constraint, 0);
}

static void add_simultaneous(Simulation *simulation, Hits *hits, Mover *mover) {
    mover_advance(mover, simulation->now);
    for (Pair *pair = mover->first_pair; pair && hits->count < MOST_SIMULTANEOUS;
         pair = pair_next_of(pair, mover)) {
        if (!is_due(simulation, pair) || !pair_can_move(pair, mover) || has_pair(hits, pair)) {
            continue;
        }
        Constraint *constraint = pair_constraint(simulation, pair);
        if (!constraint) {
            return;
        }
        constraint_update(simulation, constraint, simulation->now, simulation->substep_end);
        double depth = constraint->is_lasting ? constraint->depth : TOUCH_SHARE * constraint->scale;
        if (constraint->least_gap <= TOUCH_SHARE * constraint->scale &&
            constraint->least_gap >= -depth && is_closing(simulation, constraint)) {
            add_collision(hits, constraint);
        }
    }
}

static void list_movers(Simulation *simulation, Hits *hits) {
    uint64_t listed = ++simulation->stamp;
    hits->first_mover = NULL;
    for (int index = 0; index < 2 * hits->count; index++) {
        const Constraint *constraint = hits->collisions[index / 2].constraint;
        Side side = index % 2 == 0 ? constraint->a : constraint->b;
        if (side.inverse_mass > 0 && side.mover->stamp != listed) {
            mover_advance(side.mover, simulation->now);
            side.mover->stamp = listed;
            side.mover->next_in_work = hits->first_mover;
            hits->first_mover = side.mover;
        }
    }
}

// A turning wall presses on a body that goes round with it, but not on one that it slips past.
static Vector surface_acceleration(Side side, Vector arm, Vector approach) {
    double spin = side.inverse_mass > 0 ? 0 : side.mover->spin;
    bool keeps_pace = 16 * vector_square(approach) < spin * spin * vector_square(arm);
    return vector_add_scaled(side.mover->acceleration, arm, keeps_pace ? -spin * spin : 0);
}

// A body that hits the same moving or curved wall twice in quick succession is riding on it. This
// returns the acceleration that brought it back, and otherwise 0.
static double hop_acceleration(const Simulation *simulation, const Constraint *constraint,
                               const Parting *parting) {
    const Pair *pair = constraint->pair;
    const Mover *body = pair_can_move(pair, pair->a) ? pair->a : pair->b;
    const Mover *wall = pair_partner(pair, body);
    double elapsed = simulation->now - body->last_hit.time;
    bool is_still = vector_is_zero(wall->velocity) && wall->spin == 0 && !wall->morph;
    bool is_fast = pair_speed_bound(pair, simulation->now, simulation->now) * simulation->substep >
                   constraint->scale;
    if (!constraint->has_wall || body->last_hit.partner != wall->slot || elapsed <= 0 ||
        elapsed >= 2 * HALF_HOP + wall->pose_interval ||
        (is_still && (!constraint->is_curved || is_fast)) ||
        vector_dot(body->last_hit.normal, parting->point->normal) < SAME_SURFACE) {
        return 0;
    }
    return -2 * parting->speed / greater(elapsed, simulation->substep);
}

// The acceleration that would bring the pair together again after a bounce.
static double pressing_of(const Simulation *simulation, const Constraint *constraint,
                          const Parting *parting) {
    const ConstraintPoint *point = parting->point;
    Vector approach = point_approach(constraint, point);
    Vector pull = vector_subtract(surface_acceleration(constraint->a, point->arm_a, approach),
                                  surface_acceleration(constraint->b, point->arm_b, approach));
    double pressing = greater(vector_dot(pull, point->normal), 0);
    if (constraint->is_lasting) {
        pressing = greater(pressing, constraint->load);
    }
    if (constraint->a.mover->lasting_count + constraint->b.mover->lasting_count > 0) {
        pressing = greater(pressing, simulation->gravity);
    }
    return greater(pressing, hop_acceleration(simulation, constraint, parting));
}

static void prepare(Simulation *simulation, Hits *hits, int index) {
    Collision *collision = &hits->collisions[index];
    Constraint *constraint = collision->constraint;
    Parting parting = parting_of(collision);
    hits->pressing[index] = parting.point ? pressing_of(simulation, constraint, &parting) : 0;
    double rebound = -parting.speed * constraint->restitution;
    bool bounces = prediction_allows_hit(simulation, constraint) &&
                   rebound > constraint_settling_speed(constraint, hits->pressing[index]);
    collision->restitution = bounces ? constraint->restitution : 0;
    if (bounces) {
        pair_end_if_parted(simulation, constraint->pair);
    }
    if (!constraint->pair->is_open) {
        hits->snapshots[index] = pair_snapshot(simulation, constraint->pair);
    }
}

// Until the solver takes over, the body must neither fall into the wall nor be overtaken by it.
static void ride_on_wall(Constraint *constraint, const Parting *parting) {
    bool is_b = constraint->b.inverse_mass > 0;
    Mover *body = is_b ? constraint->b.mover : constraint->a.mover;
    Vector out = vector_scale(parting->point->normal, is_b ? 1 : -1);
    double falling = lesser(vector_dot(body->acceleration, out), 0);
    body->acceleration = vector_add_scaled(body->acceleration, out, -falling);
    body->drift = vector_add_scaled(body->drift, out, greater(-parting->with_drift, 0));
}

static bool stays_in_flight(const Simulation *simulation, Constraint *constraint,
                            const Parting *parting, double pressing) {
    double speed = lesser(parting->speed, parting->with_drift);
    double travel = pair_speed_bound(constraint->pair, simulation->now, simulation->now);
    return !constraint->is_lasting && parting->point &&
           speed > constraint_settling_speed(constraint, pressing) &&
           constraint->least_gap + constraint->skin >= -2 * constraint->tolerance &&
           (pair_is_round(constraint->pair) ||
            4 * constraint->tolerance * travel < CLEARING_SHARE * constraint->scale * speed ||
            constraint->skin > 0) &&
           prediction_allows_hit(simulation, constraint);
}

static void note_last_hit(const Simulation *simulation, const Pair *pair, Vector normal) {
    pair->a->last_hit = (LastHit){pair->b->slot, simulation->now, normal};
    pair->b->last_hit = (LastHit){pair->a->slot, simulation->now, normal};
}

static void conclude(Simulation *simulation, Hits *hits, int index) {
    const Collision *collision = &hits->collisions[index];
    Constraint *constraint = collision->constraint;
    Parting parting = parting_of(collision);
    hits->snapshots[index].impulse = collision->impulse;
    pair_begin(simulation, constraint->pair, &hits->snapshots[index]);
    constraint->total_impulse += collision->impulse;
    constraint->last_hit_time = simulation->now;
    if (collision->impulse > 0) {
        constraint->hit_count++;
        note_last_hit(simulation, constraint->pair,
                      parting.point ? parting.point->normal : (Vector){0, 0});
    } else {
        constraint->miss_count++;
    }
    if (stays_in_flight(simulation, constraint, &parting, hits->pressing[index])) {
        double distance = greater(constraint->tolerance, simulation->step->rules.release);
        constraint->parting_time = simulation->now + distance / parting.with_drift;
        return;
    }
    if (!constraint->is_lasting) {
        constraint->drifts = constraint->least_gap < -TOUCH_SHARE * constraint->scale;
    }
    constraint->load = hits->pressing[index];
    constraint_make_lasting(simulation, constraint);
    if (constraint->has_wall && parting.point) {
        ride_on_wall(constraint, &parting);
    }
}

static void resolve(Simulation *simulation, Hits *hits) {
    list_movers(simulation, hits);
    for (int index = 0; index < hits->count; index++) {
        prepare(simulation, hits, index);
    }
    impulse_resolve(hits->collisions, hits->count);
    for (Mover *mover = hits->first_mover; mover; mover = mover->next_in_work) {
        mover_limit_speed(mover);
    }
    for (int index = 0; index < hits->count; index++) {
        conclude(simulation, hits, index);
    }
    simulation->work += (int64_t)HIT_WORK * hits->count;
    impact_loop_restart(simulation, hits->first_mover);
}

// The solver takes the pair as it is. No motion changes, so nothing needs predicting again.
static void hand_over(Simulation *simulation, Constraint *constraint, bool touches) {
    Pair *pair = constraint->pair;
    if (touches && !pair->is_open) {
        ContactSnapshot snapshot = pair_snapshot(simulation, pair);
        pair_begin(simulation, pair, &snapshot);
    }
    constraint->drifts |= constraint->least_gap < -TOUCH_SHARE * constraint->scale;
    constraint_make_lasting(simulation, constraint);
}

// Bodies that are made on one spot have very many pairs, in which there is nothing to resolve.
static bool only_overlaps(const Simulation *simulation, Constraint *constraint) {
    return !constraint->has_wall && constraint->least_gap < -HOLD_SHARE * constraint->scale &&
           !is_closing(simulation, constraint);
}

void hit_play(Simulation *simulation, Pair *pair) {
    Constraint *constraint = pair_constraint(simulation, pair);
    pair->predicted = INFINITY;
    if (!constraint) {
        return;
    }
    constraint_update(simulation, constraint, simulation->now, simulation->substep_end);
    double arrival = constraint->is_lasting ? TOUCH_SHARE : SIMULTANEOUS_SHARE;
    bool touches = !pair->is_estimated || constraint->least_gap <= arrival * constraint->scale;
    if (!touches && prediction_allows_hit(simulation, constraint)) {
        constraint->miss_count++;
        impact_loop_predict(simulation, pair);
        return;
    }
    search_wake(simulation, pair->a);
    search_wake(simulation, pair->b);
    if (!constraint->is_lasting && escape_if_buried(simulation, constraint)) {
        return;
    }
    if (!touches || constraint->count == 0 || only_overlaps(simulation, constraint) ||
        !simulation_allows_hits(simulation)) {
        hand_over(simulation, constraint, touches);
        return;
    }
    Hits hits;
    hits.count = 0;
    add_collision(&hits, constraint);
    if (constraint->a.inverse_mass > 0) {
        add_simultaneous(simulation, &hits, pair->a);
    }
    if (constraint->b.inverse_mass > 0) {
        add_simultaneous(simulation, &hits, pair->b);
    }
    resolve(simulation, &hits);
}
