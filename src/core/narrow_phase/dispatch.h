// Chooses the method for one pair on the plane. Neither geometry is empty.
#pragma once

#include "core/narrow_phase/box_box.h"
#include "core/narrow_phase/disc.h"

// Whether the gap is at most `distance`, with no tolerance added. When the quota runs out, a
// near miss may go unseen.
bool dispatch_within(const Placed *a, const Placed *b, double distance, WorkBudget *budget);

// For dispatch_goes_first and dispatch_measure_in_order, which keep only the common cases inline.
bool dispatch_breaks_tie(const Placed *a, const Placed *b);
Separation dispatch_measure_general(const Placed *a, const Placed *b, WorkBudget *budget);

// The one order in which a pair is measured, so that swapping it negates the normal exactly even
// where several would do. Outlines go first and discs last, as the methods expect.
static inline bool dispatch_goes_first(const Placed *a, const Placed *b) {
    int rank_a = geometry_is_disc(a->geometry) ? 0 : (int)a->geometry->form;
    int rank_b = geometry_is_disc(b->geometry) ? 0 : (int)b->geometry->form;
    if (rank_a != rank_b) {
        return rank_a > rank_b;
    }
    if (a->transform.position.x != b->transform.position.x) {
        return a->transform.position.x < b->transform.position.x;
    }
    return dispatch_breaks_tie(a, b);
}

// For a pair that is in that order.
__attribute__((always_inline)) static inline Separation
dispatch_measure_in_order(const Placed *a, const Placed *b, WorkBudget *budget) {
    if (a->geometry->form != FORM_BOX) {
        return dispatch_measure_general(a, b, budget);
    }
    if (b->geometry->form == FORM_BOX) {
        return boxes_measure(a, b, false);
    }
    Vector center =
        transform_undo(a->transform, transform_apply(b->transform, b->geometry->points[0]));
    Separation cores = box_point_separation(a->geometry->bounds.high, center);
    return separation_placed(a->transform, separation_thickened(cores, 0, b->geometry->radius));
}

// For a pair in either order.
Separation dispatch_measure(const Placed *a, const Placed *b, WorkBudget *budget);

// For a pair that is in order and matters only if its gap is under `gap`. If it is not, the result
// may hold nothing but some gap that is no less.
Separation dispatch_measure_below(const Placed *a, const Placed *b, double gap, WorkBudget *budget);
