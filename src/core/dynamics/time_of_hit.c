// Predicts when two bodies in free flight will hit.
//
// Two discs meet at the root of a quadratic. Any other pair is advanced conservatively: each point
// of its manifolds gives a quadratic bound on its gap, and the earliest root is the next time.
#include "core/dynamics/flight.h"

#include "core/dynamics/collision.h"

// No body turns by more than this many radians between two manifolds.
#define LONGEST_TURN 0.3

// This is a share of the scale.
#define SETTLING_DEPTH 0.05

enum { MOST_ADVANCES = 48, FEW_ADVANCES = 8, MOST_RETREATS = 4, PREDICTION_WORK = 10 };

// A body that has come to rest on another may sink in by this much until the solver takes over.
static double settling_depth(const Simulation *simulation, const PairFrame *frame) {
    bool has_settled = frame->a->settled_on == slot_of(simulation, frame->b) ||
                       frame->b->settled_on == slot_of(simulation, frame->a);
    return has_settled ? SETTLING_DEPTH * frame->scale : 0;
}

// Only the last test is a branch, since all of them are hard to predict.
static double time_of_discs(const Simulation *simulation, const PairFrame *frame, Vector velocity) {
    double radii =
        frame->a->disc_radius + frame->b->disc_radius - settling_depth(simulation, frame);
    double approach = vector_dot(frame->offset, velocity);
    double excess = vector_square(frame->offset) - radii * radii;
    double discriminant = approach * approach - vector_square(velocity) * excess;
    double time = frame->time + positive_part(excess) /
                                    greater(approach + sqrt(positive_part(discriminant)), DBL_MIN);
    bool is_hit = (approach > HIT_TOLERANCE * radii * radii) & (discriminant >= 0) &
                  (time <= simulation->epoch_end);
    return is_hit ? time : INFINITY;
}

// How long a gap takes to close. A convex curve is taken as flat, which can only make that sooner.
static double closing_time(PointMotion motion, double gap) {
    double pressing = motion.pressing - lesser(motion.bending, 0);
    double discriminant = motion.closing * motion.closing + 2 * pressing * gap;
    if (discriminant < 0 || (motion.closing <= 0 && pressing <= 0)) {
        return INFINITY;
    }
    double root = sqrt(discriminant);
    return motion.closing > 0 ? 2 * gap / (motion.closing + root)
                              : (root - motion.closing) / pressing;
}

// Returns 0 at a hit, and a negative time if one has been passed.
static double time_to_manifolds(const Simulation *simulation, const PairFrame *frame,
                                const Manifolds *found) {
    double tolerance = hit_tolerance(frame);
    double depth = settling_depth(simulation, frame);
    double soonest = INFINITY;
    for (const Manifold *manifold = found->items; manifold < found->items + found->count;
         manifold++) {
        for (int point = 0; point < manifold->count; point++) {
            PointMotion motion = point_motion(simulation, frame, manifold, point);
            double gap = motion.gap + depth;
            if (gap > tolerance || motion.closing < -tolerance) {
                soonest = lesser(soonest, closing_time(motion, greater(gap, 0)));
            } else if (motion.closing > tolerance) {
                soonest = lesser(soonest, gap < -tolerance ? gap / motion.closing : 0);
            } else if (motion.pressing > tolerance) {
                soonest = lesser(soonest, 0);
            }
        }
    }
    return soonest;
}

// The time for which one set of manifolds can be trusted. It covers one lap of a torus at most.
static double window_of(const Simulation *simulation, const PairFrame *frame, double *speed) {
    const RigidBody *a = frame->a;
    const RigidBody *b = frame->b;
    double rest = simulation->epoch_end - frame->time;
    double spin = fabs(body_visible_spin(a)) + fabs(body_visible_spin(b));
    double window = spin * rest > LONGEST_TURN ? LONGEST_TURN / spin : rest;
    *speed = window > 0 ? pair_travel(simulation, a, b, frame->time, window) / window : 0;
    Vector inverse = simulation->space->inverse;
    double reach = 1 / greater(inverse.x, inverse.y);
    return *speed * window > reach ? reach / *speed : window;
}

// Once the budget is spent, few hits are played, so the search gives up sooner.
static double advance_conservatively(Simulation *simulation, PairFrame frame) {
    const double from = frame.time;
    int retreats = 0;
    int rounds = work_budget_is_spent(&simulation->budget) ? FEW_ADVANCES : MOST_ADVANCES;
    for (int round = 0; round < rounds; round++) {
        double speed = 0;
        double window = window_of(simulation, &frame, &speed);
        Manifolds found;
        pair_manifolds(simulation, &frame, window, 2 * hit_tolerance(&frame), &found);
        double span = time_to_manifolds(simulation, &frame, &found);
        if (span == 0 || (span < 0 && (frame.time == from || ++retreats > MOST_RETREATS))) {
            return frame.time;
        }
        if (span > 0 && found.count == MOST_MANIFOLDS) {
            // Some manifolds may have been dropped, but none is nearer than those that are left.
            window =
                lesser(window,
                       (greater(manifold_gap(manifolds_nearest(&found)), 0) + frame.scale) / speed);
        }
        double next = greater(frame.time + lesser(span, window), from);
        if (span > window && next >= simulation->epoch_end) {
            return INFINITY;
        }
        if (next == frame.time) {
            return next;
        }
        frame = pair_frame(simulation, frame.a, frame.b, lesser(next, simulation->epoch_end));
    }
    return frame.time;
}

double time_of_hit(Simulation *simulation, RigidBody *a, RigidBody *b, double from) {
    double span = simulation->epoch_end - from;
    PairFrame frame = pair_frame(simulation, a, b, from);
    Vector velocity = vector_subtract(body_velocity_at(a, from), body_velocity_at(b, from));
    simulation->budget.left -= PREDICTION_WORK;
    if (pair_is_discs(simulation, a, b, from) && vector_equal(a->acceleration, b->acceleration)) {
        return time_of_discs(simulation, &frame, velocity);
    }
    if (!pair_is_guarded(a, b)) {
        double reach = a->radius + b->radius + pair_travel(simulation, a, b, from, span);
        if (vector_square(frame.offset) > reach * reach) {
            return INFINITY;
        }
    }
    return advance_conservatively(simulation, frame);
}
