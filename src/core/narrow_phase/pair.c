// Measures a pair across the seams of a torus. The nearest periodic copy of B is tried first (the
// minimum image convention), and then any other copy that its bounding box does not rule out.
#include "core/narrow_phase/pair.h"

#include "core/narrow_phase/dispatch.h"

// The work charged for setting up one more copy.
enum { COPY_WORK = 16 };

static inline double tolerance_of(const Placed *a, const Placed *b) {
    Vector of_a = vector_absolute(a->transform.position);
    Vector of_b = vector_absolute(b->transform.position);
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

// Returns the offset from the centre of A's bounds to that of B's.
static inline Vector centers_offset(const Placed *a, const Placed *b) {
    return vector_subtract(transform_apply(b->transform, bounds_center(b->geometry->bounds)),
                           transform_apply(a->transform, bounds_center(a->geometry->bounds)));
}

// Returns the shift to the copy whose centre is nearest, given the offset between the centres.
static inline Vector nearest_shift(const Torus *torus, Vector offset) {
    if (fabs(offset.x) <= torus->size.x / 2 && fabs(offset.y) <= torus->size.y / 2) {
        return (Vector){0, 0};
    }
    double x = torus->size.x > 0 ? nearest_whole(offset.x / torus->size.x) : 0;
    double y = torus->size.y > 0 ? nearest_whole(offset.y / torus->size.y) : 0;
    return (Vector){-x * torus->size.x, -y * torus->size.y};
}

// Whether every other copy is further than `gap`, for shapes whose centres are `offset` apart.
static inline bool is_only_copy(const Torus *torus, const Placed *a, const Placed *b, Vector offset,
                                double gap) {
    double range = a->geometry->bounding_radius + b->geometry->bounding_radius + gap;
    return (torus->size.x == 0 || fabs(offset.x) + range < torus->size.x) &&
           (torus->size.y == 0 || fabs(offset.y) + range < torus->size.y);
}

// Returns the copies of B that may have a gap under `gap`. A copy that is clear by more than half a
// side is left out, since each of its points is further away than on the next copy inward.
static Tiling candidate_copies(const Torus *torus, Bounds a, Bounds b, double gap) {
    Vector margin = {torus->size.x > 0 ? lesser(gap, torus->size.x / 2) : gap,
                     torus->size.y > 0 ? lesser(gap, torus->size.y / 2) : gap};
    return tiling_near(torus, a, b, margin);
}

static bool any_copy_within(const Placed *a, const Placed *b, const Torus *torus, double distance) {
    if (either_is_empty(a, b)) {
        return false;
    }
    WorkBudget budget = work_budget_for(a->geometry, b->geometry);
    if (!torus_wraps(torus)) {
        return dispatch_within(a, b, distance, &budget);
    }
    Vector offset = centers_offset(a, b);
    Vector shift = nearest_shift(torus, offset);
    Placed nearest = placed_shifted(b, shift);
    if (dispatch_within(a, &nearest, distance, &budget)) {
        return true;
    }
    if (is_only_copy(torus, a, b, vector_add(offset, shift), distance)) {
        return false;
    }
    Tiling tiling = candidate_copies(torus, placed_bounds(a), placed_bounds(&nearest), distance);
    for (uint32_t index = 0;
         tiling_shift(&tiling, index, &shift) && work_budget_spend(&budget, COPY_WORK); index++) {
        Placed copy = placed_shifted(&nearest, shift);
        if (!vector_is_zero(shift) && dispatch_within(a, &copy, distance, &budget)) {
            return true;
        }
    }
    return false;
}

bool pair_within(Placed a, Placed b, const Torus *torus, double distance) {
    distance = greater(distance, tolerance_of(&a, &b));
    // Boxes are by far the most common pair, and their separating axes nearly always decide.
    if (a.geometry->form == FORM_BOX && b.geometry->form == FORM_BOX &&
        is_only_copy(torus, &a, &b, vector_subtract(b.transform.position, a.transform.position),
                     distance)) {
        double separation = boxes_separation(&a, &b);
        if (fabs(separation - distance / 2) > distance / 2) {
            return separation < 0;
        }
    }
    return any_copy_within(&a, &b, torus, distance);
}

// Whether the bounds permit a gap under `gap`. By every depth rule, two shapes are at least as far
// apart as their bounds.
static bool bounds_permit(Bounds a, Bounds b, double gap) {
    Vector gaps = bounds_gaps(a, b);
    return gap > 0 ? gaps_square(gaps) < gap * gap : greater(gaps.x, gaps.y) < gap;
}

// If another copy of B is deeper or nearer, replaces `best` with its result and `b` with that copy.
static void try_other_copies(const Placed *a, Placed *b, const Torus *torus, Separation *best,
                             WorkBudget *budget) {
    Placed first = *b;
    Bounds of_a = placed_bounds(a);
    Bounds of_b = placed_bounds(b);
    Tiling tiling = candidate_copies(torus, of_a, of_b, best->gap);
    Vector shift;
    for (uint32_t index = 0; tiling_shift(&tiling, index, &shift) && work_budget_spend(budget, 2);
         index++) {
        if (vector_is_zero(shift) || !bounds_permit(of_a, bounds_shifted(of_b, shift), best->gap)) {
            continue;
        }
        budget->left -= COPY_WORK;
        Placed copy = placed_shifted(&first, shift);
        Separation separation = dispatch_measure_below(a, &copy, best->gap, budget);
        if (separation.gap < best->gap) {
            *best = separation;
            *b = copy;
        }
    }
}

// Returns the least separation over all copies of B, and sets `position` to that copy's.
static Separation measure_copies(const Placed *a, const Placed *b, const Torus *torus,
                                 Vector *position, WorkBudget *budget) {
    Vector offset = centers_offset(a, b);
    Vector shift = nearest_shift(torus, offset);
    Placed copy = placed_shifted(b, shift);
    Separation best = dispatch_measure_in_order(a, &copy, budget);
    if (!is_only_copy(torus, a, b, vector_add(offset, shift), best.gap)) {
        try_other_copies(a, &copy, torus, &best, budget);
    }
    *position = copy.transform.position;
    return best;
}

static ContactPoint measure_empty(const Placed *a, const Placed *b, const Torus *torus) {
    Vector offset =
        torus_shortest(torus, vector_subtract(b->transform.position, a->transform.position));
    Vector arm = vector_scale(offset, 0.5);
    return (ContactPoint){torus_wrap(torus, vector_add(a->transform.position, arm)),
                          vector_unit(offset, (Vector){1, 0}),
                          EMPTY_GAP,
                          arm,
                          vector_negate(arm),
                          false};
}

// `positions` are those of the copies that were measured.
static inline ContactPoint contact_of(Separation separation, const Vector positions[2]) {
    // Adding 0 turns -0, which Pd would print, into 0.
    return (ContactPoint){.point = separation.point,
                          .normal = vector_add(separation.normal, (Vector){0, 0}),
                          .gap = separation.gap + 0.0,
                          .arm_a = vector_subtract(separation.point, positions[0]),
                          .arm_b = vector_subtract(separation.point, positions[1])};
}

// This is not inlined, so that a pair of boxes does not pay for its registers and stack.
__attribute__((noinline)) static ContactPoint measure_any(const Placed *a, const Placed *b,
                                                          const Torus *torus) {
    if (either_is_empty(a, b)) {
        return measure_empty(a, b, torus);
    }
    WorkBudget budget = work_budget_for(a->geometry, b->geometry);
    const Placed *given[2] = {a, b};
    int first = !dispatch_goes_first(a, b);
    Vector positions[2] = {a->transform.position, b->transform.position};
    bool wraps = torus_wraps(torus);
    Separation separation =
        wraps ? measure_copies(given[first], given[!first], torus, &positions[!first], &budget)
              : dispatch_measure_in_order(given[first], given[!first], &budget);
    separation.normal = vector_scale(separation.normal, 1 - 2 * first);
    ContactPoint contact = contact_of(separation, positions);
    contact.point = wraps ? torus_wrap(torus, contact.point) : contact.point;
    contact.approximate = work_budget_is_spent(&budget);
    return contact;
}

ContactPoint pair_measure(Placed a, Placed b, const Torus *torus) {
    if (a.geometry->form != FORM_BOX || b.geometry->form != FORM_BOX || torus_wraps(torus)) {
        return measure_any(&a, &b, torus);
    }
    return contact_of(boxes_measure(&a, &b, !dispatch_goes_first(&a, &b)),
                      (Vector[]){a.transform.position, b.transform.position});
}
