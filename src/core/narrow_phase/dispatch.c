#include "core/narrow_phase/dispatch.h"

#include "core/base/array.h"
#include "core/narrow_phase/concave.h"
#include "core/narrow_phase/sat.h"

static bool numbers_go_first(const Geometry *a, const Geometry *b) {
    if (a->token_count != b->token_count) {
        return a->token_count > b->token_count;
    }
    for (uint32_t token = 0; token < a->token_count; token++) {
        if (a->tokens[token].number != b->tokens[token].number) {
            return a->tokens[token].number > b->tokens[token].number;
        }
    }
    return true;
}

bool dispatch_breaks_tie(const Placed *a, const Placed *b) {
    const double keys[][2] = {{a->transform.position.y, b->transform.position.y},
                              {a->geometry->size, b->geometry->size},
                              {a->transform.rotation.cosine, b->transform.rotation.cosine},
                              {a->transform.rotation.sine, b->transform.rotation.sine}};
    for (size_t key = 0; key < COUNT_OF(keys); key++) {
        if (keys[key][0] != keys[key][1]) {
            return keys[key][0] > keys[key][1];
        }
    }
    return numbers_go_first(a->geometry, b->geometry);
}

static PairQuery meeting_of(const Placed *a, const Placed *b, WorkBudget *budget) {
    return (PairQuery){a->geometry, b->geometry, transform_relative(a->transform, b->transform),
                       rotation_undo(a->transform.rotation, (Vector){1, 0}), budget};
}

static bool circles_are_apart(const PairQuery *query, double distance) {
    Vector center = transform_apply(query->transform, bounds_center(query->b->bounds));
    double reach = query->a->bounding_radius + query->b->bounding_radius + distance;
    return vector_square(vector_subtract(center, bounds_center(query->a->bounds))) > reach * reach;
}

bool dispatch_within(const Placed *a, const Placed *b, double distance, WorkBudget *budget) {
    bool swaps = geometry_is_disc(a->geometry);
    PairQuery query = meeting_of(swaps ? b : a, swaps ? a : b, budget);
    if (circles_are_apart(&query, distance)) {
        return false;
    }
    if (geometry_is_disc(query.b)) {
        return query.a->outline ? disc_within(&query, distance)
                                : dispatch_measure(a, b, budget).gap <= distance;
    }
    if (query.a->outline || query.b->outline) {
        return concave_within(&query, distance);
    }
    return hulls_within(&query, distance);
}

// An ellipse that happens to be round, or a line of one point, is not a circle as written. Against
// an outline it keeps the rule of depth of its kind, or its gap would leap as it changed size.
static bool goes_by_center(const Geometry *a, const Geometry *b) {
    return geometry_is_disc(b) &&
           (a->form != FORM_OUTLINE || b->form == FORM_DISC || b->radius == 0);
}

Separation dispatch_measure_general(const Placed *a, const Placed *b, WorkBudget *budget) {
    PairQuery query = meeting_of(a, b, budget);
    if (goes_by_center(query.a, query.b)) {
        return separation_placed(a->transform, disc_measure(&query));
    }
    if (query.a->form == FORM_HULL) {
        return separation_placed(a->transform, hulls_measure(&query));
    }
    return separation_placed(a->transform, concave_measure(&query));
}

Separation dispatch_measure(const Placed *a, const Placed *b, WorkBudget *budget) {
    bool in_order = dispatch_goes_first(a, b);
    Separation approach = dispatch_measure_in_order(in_order ? a : b, in_order ? b : a, budget);
    return in_order ? approach : separation_reversed(approach);
}

Separation dispatch_measure_below(const Placed *a, const Placed *b, double gap,
                                  WorkBudget *budget) {
    if (a->geometry->form == FORM_OUTLINE && !geometry_is_disc(b->geometry)) {
        if (gap < -pair_slack(a->geometry, b->geometry) && b->geometry->radius == 0) {
            PairQuery query = meeting_of(a, b, budget);
            return separation_placed(a->transform, concave_measure_below(&query, gap));
        }
        if (!dispatch_within(a, b, greater(gap, 0), budget)) {
            return (Separation){.gap = gap};
        }
    }
    return dispatch_measure_in_order(a, b, budget);
}
