// Chooses the narrow-phase method for one pair on the plane. Neither geometry may be empty.
#pragma once

#include "core/narrow_phase/box_box.h"

static inline bool geometry_is_disc(const Geometry *geometry) {
    return geometry->point_count == 1;
}

// Whether the gap is at most `distance`, with no tolerance added. If the budget runs out, a close
// pair may be missed.
bool dispatch_within(const Placed *a, const Placed *b, double distance, WorkBudget *budget);

// These are the uncommon cases of the two inline functions below.
bool dispatch_breaks_tie(const Placed *a, const Placed *b);
Separation dispatch_measure_general(const Placed *a, const Placed *b, WorkBudget *budget);

// Whether A comes first in the canonical order. A pair is always measured in that order, so that
// swapping it negates the normal exactly, even where several normals are equally good. Outlines
// come first and discs last, as the methods expect.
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

// Measures a pair that is in canonical order.
__attribute__((always_inline)) static inline Separation
dispatch_measure_in_order(const Placed *a, const Placed *b, WorkBudget *budget) {
    if (a->geometry->form != FORM_BOX) {
        return dispatch_measure_general(a, b, budget);
    }
    if (b->geometry->form == FORM_BOX) {
        return boxes_measure(a, b, false);
    }
    Vector center = transform_undo(a->transform,
                                   transform_apply(b->transform, geometry_points(b->geometry)[0]));
    Separation cores = box_point_separation(a->geometry->bounds.high, center);
    return separation_placed(a->transform, separation_thickened(cores, 0, b->geometry->radius));
}

// Measures a pair that is in either order.
Separation dispatch_measure(const Placed *a, const Placed *b, WorkBudget *budget);

// Measures a pair in canonical order that matters only if its gap is under `gap`. Otherwise the
// result may hold nothing but a gap of at least `gap`.
Separation dispatch_measure_below(const Placed *a, const Placed *b, double gap, WorkBudget *budget);
