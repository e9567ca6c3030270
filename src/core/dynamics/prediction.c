// Times of impact. Two discs have a closed form, and other bodies in free flight are swept by
// conservative advancement. For bodies that rest on something, and for surfaces that flow, the gaps
// of a manifold are extrapolated in a straight line, which is much cheaper and is exact enough over
// one substep.
#include "core/dynamics/prediction.h"

#include "core/dynamics/escape.h"
#include "core/manifold/outline_range.h"
#include "core/narrow_phase/motion_bounds.h"

// Hits are counted over this many seconds.
#define COUNTING_TIME (1.0 / 60)

// Advancing discs stop at a gap of this share of their radii.
#define DISC_PRECISION 1e-10

// A manifold serves for flight while the bodies move by less than this share of the scale.
#define SLOW_SHARE 0.25

enum {
    MOST_HITS = 8,
    MOST_ELASTIC_HITS = 64,
    MOST_DISC_ADVANCES = 64,
    MOST_EDGE_WORK = 500,
    MOST_ABANDONED_SWEEPS = 3
};

// Perfectly elastic bodies do not collapse into endless hits, and must keep their energy.
bool prediction_allows_hit(const Simulation *simulation, Constraint *constraint) {
    if (simulation->now - constraint->counted_from > COUNTING_TIME) {
        constraint->counted_from = simulation->now;
        constraint->hit_count = 0;
        constraint->miss_count = 0;
    }
    int most = constraint->restitution == 1 ? MOST_ELASTIC_HITS : MOST_HITS;
    return constraint->hit_count < most && constraint->miss_count < MOST_ELASTIC_HITS &&
           simulation_allows_hits(simulation);
}

// The motion of B's centre relative to A's.
typedef struct {
    Vector offset;
    Vector velocity;
    Vector acceleration;
    double radius; // at which they touch
} Discs;

static double straight_discs_meet(const Discs *discs) {
    double approach = -vector_dot(discs->offset, discs->velocity);
    double excess = vector_square(discs->offset) - discs->radius * discs->radius;
    double square = approach * approach - vector_square(discs->velocity) * excess;
    return approach > 0 && square >= 0 ? greater(excess, 0) / (approach + sqrt(square)) : INFINITY;
}

// The distance is never less than its projection on the present normal, which is a parabola.
static double falling_discs_meet(const Discs *discs, double horizon) {
    double time = 0;
    for (int round = 0; round < MOST_DISC_ADVANCES && time <= horizon; round++) {
        Vector velocity = vector_add_scaled(discs->velocity, discs->acceleration, time);
        Vector offset =
            vector_add_scaled(discs->offset, vector_midpoint(discs->velocity, velocity), time);
        Vector normal = vector_unit(offset, (Vector){1, 0});
        Clearance clearance = {greater(vector_dot(offset, normal) - discs->radius, 0),
                               vector_dot(velocity, normal),
                               -vector_dot(discs->acceleration, normal)};
        double wait = clearance_time(clearance, 0);
        if (wait == 0 || (clearance.gap <= DISC_PRECISION * discs->radius && clearance.rate <= 0)) {
            break;
        }
        time += wait;
    }
    return time;
}

// Leaves `*time` alone if they stay apart. Returns false if the discs may meet on more than one
// copy of a torus.
static bool predict_discs(const Simulation *simulation, const Pair *pair, double from, double until,
                          double *time) {
    const Torus *torus = &simulation->step->rules.torus;
    const Mover *a = pair->a;
    const Mover *b = pair->b;
    Discs discs = {vector_subtract(mover_center(b, from), mover_center(a, from)),
                   vector_subtract(mover_heading(b, from), mover_heading(a, from)),
                   vector_subtract(b->acceleration, a->acceleration), a->radius + b->radius};
    if (torus_wraps(torus)) {
        double span = 2 * (discs.radius + pair_speed_bound(pair, from, until) * (until - from));
        if ((torus->size.x > 0 && span > torus->size.x) ||
            (torus->size.y > 0 && span > torus->size.y)) {
            return false;
        }
        discs.offset = torus_shortest(torus, discs.offset);
    }
    Vector travel = vector_absolute(vector_scale(discs.velocity, until - from));
    Vector pull = vector_absolute(discs.acceleration);
    double range = discs.radius * (1 + 1e-6) + travel.x + travel.y +
                   (pull.x + pull.y) * (until - from) * (until - from) / 2;
    if (vector_square(discs.offset) > range * range) {
        return true;
    }
    bool has_bounced = pair->constraint && pair->constraint->parting_time < INFINITY;
    double touching = discs.radius * (has_bounced ? 1 - TOUCH_SHARE : 1 + 1e-6);
    if (vector_square(discs.offset) <= touching * touching) {
        *time = from;
    } else if (vector_is_zero(discs.acceleration)) {
        *time = from + straight_discs_meet(&discs);
    } else {
        *time = from + falling_discs_meet(&discs, until - from);
    }
    return true;
}

// A cheap test of the smaller body's bounding circle against the larger one's edges.
static bool is_out_of_reach(Simulation *simulation, const Pair *pair, double from, double travel) {
    Mover *small = pair_smaller(pair);
    Mover *large = pair_partner(pair, small);
    const Torus *torus = &simulation->step->rules.torus;
    Vector middle = transform_apply(mover_outline(small, from).transform,
                                    bounds_center(small->geometry->bounds));
    Placed placed = mover_outline(large, from);
    Bounds bounds = large->geometry->bounds;
    double range = small->geometry->bounding_radius + travel + HOLD_SHARE * pair_scale(pair);
    if (torus_wraps(torus)) {
        Vector offset =
            vector_subtract(middle, transform_apply(placed.transform, bounds_center(bounds)));
        range += large->geometry->bounding_radius;
        return vector_square(torus_shortest(torus, offset)) > range * range;
    }
    Vector point = transform_undo(placed.transform, middle);
    if (vector_square(bounds_offset(bounds, point)) > range * range) {
        return true;
    }
    const Outline *outline = geometry_outline(large->geometry);
    return outline && !outline_is_near(outline, point, range);
}

// A sweep cannot start on a touch, so after a bounce it starts when the pair has come clear.
static double predict_by_sweep(Simulation *simulation, Pair *pair, double from, double until) {
    const Constraint *constraint = pair->constraint;
    if (constraint && constraint->parting_time < INFINITY && constraint->last_hit_time == from &&
        constraint->time == from) {
        from += (constraint->parting_time - from) * constraint->tolerance /
                greater(constraint->tolerance, simulation->step->rules.release) * 4;
        pair->constraint->time = -INFINITY;
    }
    if (from > until) {
        return INFINITY;
    }
    Path a = pair_path(pair, pair->a, from, until);
    Path b = pair_path(pair, pair->b, from, until);
    TimeOfImpact impact = {0, {.approximate = true}};
    bool hits = simulation->abandoned_sweeps < MOST_ABANDONED_SWEEPS &&
                time_of_impact(&a, &b, &simulation->step->rules.torus, 0, &impact);
    uint32_t edges = geometry_edge_count(a.geometry) + geometry_edge_count(b.geometry);
    simulation->work += SWEEP_WORK + (edges < MOST_EDGE_WORK ? edges : MOST_EDGE_WORK);
    if (!hits && impact.contact.approximate) {
        // The sweep gave up, so the solver takes the pair from where it is known to be clear.
        // Giving up takes milliseconds, so a step that has done it a few times sweeps no more.
        simulation->was_approximate = true;
        simulation->abandoned_sweeps++;
        Constraint *made = pair_constraint(simulation, pair);
        if (made) {
            made->miss_count = MOST_ELASTIC_HITS;
            made->counted_from = until;
        }
        pair->is_estimated = true;
    } else if (!hits) {
        return INFINITY;
    }
    return lesser(from + impact.fraction * (until - from), until);
}

static Vector surface_heading(const Mover *mover, double time, Vector point) {
    Vector arm = vector_subtract(point, mover_center(mover, time));
    return vector_add_scaled(mover_heading(mover, time), vector_left(arm),
                             mover->spin + mover->drift_spin);
}

static bool is_at_home(const Mover *mover) {
    return vector_equal(mover->center, mover->home.position);
}

// A gap at the start of the step spares later predictions, for as long as the bodies stay near
// there.
static void note_clearance(Pair *pair, double gap, double time) {
    if (time == 0 && is_at_home(pair->a) && is_at_home(pair->b)) {
        pair->clearance = gap;
    }
}

static double predict_by_manifold(Simulation *simulation, Pair *pair, double from, double until) {
    Manifold manifold;
    double reach =
        pair_speed_bound(pair, from, until) * (until - from) + HOLD_SHARE * pair_scale(pair);
    pair_find_manifold(simulation, pair, from, reach, &manifold);
    double least_gap = reach;
    Vector pull = vector_subtract(pair->a->acceleration, pair->b->acceleration);
    double wait = INFINITY;
    for (int index = 0; index < manifold.count; index++) {
        const ManifoldPoint *point = &manifold.points[index];
        Vector parting = vector_subtract(
            surface_heading(pair->b, from, vector_subtract(point->point, point->shift)),
            surface_heading(pair->a, from, point->point));
        Clearance clearance = {greater(point->gap, 0),
                               vector_dot(parting, point->normal) - point->flow - point->flow_drift,
                               vector_dot(pull, point->normal)};
        least_gap = lesser(least_gap, point->gap);
        bool touches = point->gap <= (clearance.rate > 0 ? -TOUCH_SHARE * pair_scale(pair) : 0);
        wait = lesser(wait, touches ? 0 : clearance_time(clearance, 0));
    }
    note_clearance(pair, least_gap, from);
    pair->is_estimated = true;
    return from + wait;
}

static double predict_flight(Simulation *simulation, Pair *pair, double from, double until) {
    double time = INFINITY;
    if (pair_is_round(pair) && predict_discs(simulation, pair, from, until, &time)) {
        return time;
    }
    if (!pair->constraint && (pair->a->is_disturbed || pair->b->is_disturbed) &&
        escape_is_swallowed(simulation, pair, from)) {
        return from;
    }
    const Mover *wall = pair_flowing_wall(pair);
    double travel =
        pair_speed_bound(pair, from, until) * (until - (wall ? wall->surface_time : from));
    if (is_out_of_reach(simulation, pair, from, travel)) {
        note_clearance(pair, travel + HOLD_SHARE * pair_scale(pair), from);
        return INFINITY;
    }
    bool is_supported = pair->a->lasting_count + pair->b->lasting_count > 0;
    bool is_disturbed = from == 0 && (pair->a->is_disturbed || pair->b->is_disturbed);
    if (wall || (is_supported && !is_disturbed && travel < SLOW_SHARE * pair_scale(pair))) {
        return predict_by_manifold(simulation, pair, from, until);
    }
    return predict_by_sweep(simulation, pair, from, until);
}

// A lasting contact is hit if it will rebound, or if it would sink deep before the next substep.
static bool is_hit(const Simulation *simulation, const Constraint *constraint, double closing,
                   double gap, double seconds) {
    return closing * seconds - greater(gap, 0) > constraint->depth / 2 ||
           prediction_bounces(simulation, constraint, closing);
}

static double predict_lasting(Simulation *simulation, Pair *pair, double from, double until) {
    Constraint *constraint = pair->constraint;
    bool is_round = pair_is_round(pair) && constraint->count == 1;
    double speed = is_round ? point_closing(constraint, constraint->points)
                            : pair_speed_bound(pair, from, until) +
                                  vector_length(vector_subtract(pair->a->drift, pair->b->drift));
    if (!is_hit(simulation, constraint, speed, 0, until - from) ||
        !prediction_allows_hit(simulation, constraint)) {
        return INFINITY;
    }
    if (constraint->time != from || speed * (until - from) > constraint->reach) {
        constraint_update(simulation, constraint, from, until);
    }
    double wait = INFINITY;
    for (int index = 0; index < constraint->count; index++) {
        const ConstraintPoint *point = &constraint->points[index];
        double closing = point_closing(constraint, point);
        double rate = closing + point_drift(constraint, point);
        if (is_hit(simulation, constraint, closing, point->gap, until - from) &&
            (point->gap <= 0 || rate > 0)) {
            wait = lesser(wait, point->gap <= 0 ? 0 : point->gap / rate);
        }
    }
    pair->is_estimated = true;
    return from + wait;
}

double prediction_of(Simulation *simulation, Pair *pair) {
    double from = greater(simulation->now, greater(pair->a->time, pair->b->time));
    double until = lesser(pair->a->until, pair->b->until);
    pair->is_estimated = false;
    if (from > until || pair->is_stuck) {
        return INFINITY;
    }
    double time = pair_is_lasting(pair) ? predict_lasting(simulation, pair, from, until)
                                        : predict_flight(simulation, pair, from, until);
    return time <= until ? time : INFINITY;
}
