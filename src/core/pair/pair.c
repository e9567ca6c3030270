#include "core/pair/pair.h"

#include "core/pair/convex.h"
#include "core/pair/dispatch.h"
#include "core/pair/tiling.h"

// What it costs the budget to set up one more copy.
enum { COPY_WORK = 16 };

static inline double tolerance_of(const Placed *a, const Placed *b) {
    Vector of_a = vector_absolute(a->frame.position);
    Vector of_b = vector_absolute(b->frame.position);
    double rounding = 2e-7 * greater(greater(of_a.x, of_a.y), greater(of_b.x, of_b.y));
    return greater(pair_slack(a->geometry, b->geometry), rounding) +
           (a->geometry->error + b->geometry->error);
}

double pair_tolerance(Placed a, Placed b) {
    return tolerance_of(&a, &b);
}

static bool either_is_empty(const Placed *a, const Placed *b) {
    return a->geometry->form == FORM_EMPTY || b->geometry->form == FORM_EMPTY;
}

static Placed placed_shifted(const Placed *shape, Vector shift) {
    return (Placed){shape->geometry,
                    {vector_add(shape->frame.position, shift), shape->frame.rotation}};
}

// The copy of B whose box is centred nearest to A's.
static Placed nearest_copy(const Torus *torus, const Placed *a, const Placed *b) {
    Vector offset = vector_subtract(frame_apply(b->frame, bounds_center(b->geometry->bounds)),
                                    frame_apply(a->frame, bounds_center(a->geometry->bounds)));
    return placed_shifted(b, vector_subtract(torus_shortest(torus, offset), offset));
}

// The copies of B that may have a gap under `gap`. One that is clear by more than half a side is
// further, point for point, than the next one in.
static Tiling rival_copies(const Torus *torus, Bounds a, Bounds b, double gap) {
    Vector margin = {torus->size.x > 0 ? lesser(gap, torus->size.x / 2) : gap,
                     torus->size.y > 0 ? lesser(gap, torus->size.y / 2) : gap};
    return tiling_near(torus, a, b, margin);
}

static bool any_copy_within(const Placed *a, const Placed *b, const Torus *torus, double distance) {
    if (either_is_empty(a, b)) {
        return false;
    }
    Budget budget = budget_for(a->geometry, b->geometry);
    if (!torus_wraps(torus)) {
        return dispatch_within(a, b, distance, &budget);
    }
    Placed nearest = nearest_copy(torus, a, b);
    if (dispatch_within(a, &nearest, distance, &budget)) {
        return true;
    }
    Tiling tiling = rival_copies(torus, placed_bounds(a), placed_bounds(&nearest), distance);
    Vector shift;
    for (uint32_t index = 0;
         tiling_shift(&tiling, index, &shift) && budget_spend(&budget, COPY_WORK); index++) {
        Placed copy = placed_shifted(&nearest, shift);
        if (!vector_is_zero(shift) && dispatch_within(a, &copy, distance, &budget)) {
            return true;
        }
    }
    return false;
}

// Whether no other copy can matter to shapes that are centred on their positions, `offset` apart.
static inline bool is_only_copy(const Torus *torus, Vector offset, double reach) {
    return (torus->size.x == 0 || fabs(offset.x) + reach < torus->size.x) &&
           (torus->size.y == 0 || fabs(offset.y) + reach < torus->size.y);
}

bool pair_within(Placed a, Placed b, const Torus *torus, double distance) {
    distance = greater(distance, tolerance_of(&a, &b));
    // Boxes are by far the commonest pair, and their axes nearly always settle the matter.
    if (a.geometry->form == FORM_BOX && b.geometry->form == FORM_BOX &&
        is_only_copy(torus, vector_subtract(b.frame.position, a.frame.position),
                     a.geometry->reach + b.geometry->reach + distance)) {
        double separation = boxes_separation(a.geometry->bounds.high, b.geometry->bounds.high,
                                             frame_relative(a.frame, b.frame));
        if (fabs(separation - distance / 2) > distance / 2) {
            return separation < 0;
        }
    }
    return any_copy_within(&a, &b, torus, distance);
}

static Touch touch_of(Approach approach, const Placed *a, const Placed *b) {
    return (Touch){approach.point,
                   approach.normal,
                   approach.gap,
                   vector_subtract(approach.point, a->frame.position),
                   vector_subtract(approach.point, b->frame.position),
                   false};
}

// By every rule of depth, shapes are at least as far apart as their boxes.
static bool boxes_allow(Bounds a, Bounds b, double gap) {
    Vector gaps = bounds_gaps(a, b);
    return gap > 0 ? gaps_square(gaps) < gap * gap : greater(gaps.x, gaps.y) < gap;
}

static Touch measure_copies(const Placed *a, const Placed *b, const Torus *torus, Budget *budget) {
    Placed nearest = nearest_copy(torus, a, b);
    Touch best = touch_of(dispatch_measure(a, &nearest, budget), a, &nearest);
    Bounds of_a = placed_bounds(a);
    Bounds of_b = placed_bounds(&nearest);
    Tiling tiling = rival_copies(torus, of_a, of_b, best.gap);
    Vector shift;
    for (uint32_t index = 0; tiling_shift(&tiling, index, &shift) && budget_spend(budget, 2);
         index++) {
        if (vector_is_zero(shift) || !boxes_allow(of_a, bounds_shifted(of_b, shift), best.gap)) {
            continue;
        }
        budget->left -= COPY_WORK;
        Placed copy = placed_shifted(&nearest, shift);
        Approach approach = dispatch_measure(a, &copy, budget);
        if (approach.gap < best.gap) {
            best = touch_of(approach, a, &copy);
        }
    }
    best.point = torus_wrap(torus, best.point);
    return best;
}

static Touch measure_on_torus(const Placed *a, const Placed *b, const Torus *torus,
                              Budget *budget) {
    // Copies may tie, so they too are searched in an order that does not depend on the caller's.
    if (dispatch_goes_first(a, b)) {
        return measure_copies(a, b, torus, budget);
    }
    Touch touch = measure_copies(b, a, torus, budget);
    return (Touch){touch.point, vector_negate(touch.normal), touch.gap, touch.arm_b, touch.arm_a,
                   false};
}

static Touch measure_empty(const Placed *a, const Placed *b, const Torus *torus) {
    Vector offset = torus_shortest(torus, vector_subtract(b->frame.position, a->frame.position));
    Vector arm = vector_scale(offset, 0.5);
    return (Touch){torus_wrap(torus, vector_add(a->frame.position, arm)),
                   vector_unit(offset, (Vector){1, 0}),
                   EMPTY_GAP,
                   arm,
                   vector_negate(arm),
                   false};
}

Touch pair_measure(Placed a, Placed b, const Torus *torus) {
    if (either_is_empty(&a, &b)) {
        return measure_empty(&a, &b, torus);
    }
    Budget budget = budget_for(a.geometry, b.geometry);
    Touch touch = torus_wraps(torus) ? measure_on_torus(&a, &b, torus, &budget)
                                     : touch_of(dispatch_measure(&a, &b, &budget), &a, &b);
    // Adding 0 turns -0, which Pd would print, into 0.
    touch.normal = vector_add(touch.normal, (Vector){0, 0});
    touch.gap += 0.0;
    touch.approximate = budget_is_spent(&budget);
    return touch;
}
