// Sends each pair to the separating axis test or to the general method for outlines. Pairs with a
// disc are solved here, as the signed distance of the disc's centre minus its radius.
#include "core/narrow_phase/dispatch.h"

#include "core/base/array.h"
#include "core/narrow_phase/edge_tree.h"
#include "core/narrow_phase/pair_query.h"

#include <assert.h>

static bool tokens_go_first(const Geometry *a, const Geometry *b) {
    if (a->token_count != b->token_count) {
        return a->token_count > b->token_count;
    }
    const Token *of_a = GEOMETRY_TOKENS(a);
    const Token *of_b = GEOMETRY_TOKENS(b);
    for (uint32_t token = 0; token < a->token_count; token++) {
        if (of_a[token].number != of_b[token].number) {
            return of_a[token].number > of_b[token].number;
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
    return tokens_go_first(a->geometry, b->geometry);
}

static PairQuery query_of(const Placed *a, const Placed *b, WorkBudget *budget) {
    assert(a->geometry->form != FORM_EMPTY && b->geometry->form != FORM_EMPTY);
    return (PairQuery){a->geometry, b->geometry, transform_relative(a->transform, b->transform),
                       rotation_undo(a->transform.rotation, (Vector){1, 0}), budget};
}

static Separation point_separation(Vector own, Vector center, Vector fallback) {
    Vector offset = vector_subtract(center, own);
    return (Separation){vector_midpoint(own, center), vector_unit(offset, fallback),
                        vector_length(offset)};
}

static Separation outline_separation(const PairQuery *query, Vector center) {
    EdgeTreeStorage storage;
    const Outline *outline = edge_tree_of(query->a, &storage);
    ClosestEdge closest = edge_tree_closest(outline, center, query->budget);
    return edge_tree_separation(outline, center, closest,
                                slack_noise(pair_slack(query->a, query->b)));
}

static Separation disc_measure(const PairQuery *query) {
    const Geometry *a = query->a;
    Vector center = transform_apply(query->transform, geometry_points(query->b)[0]);
    Separation cores = geometry_is_disc(a)
                           ? point_separation(geometry_points(a)[0], center, query->fallback)
                           : outline_separation(query, center);
    return separation_thickened(cores, a->radius, query->b->radius);
}

static bool disc_within(const PairQuery *query, double distance) {
    assert(geometry_outline(query->a) && geometry_is_disc(query->b));
    const Outline *outline = geometry_outline(query->a);
    Vector center = transform_apply(query->transform, geometry_points(query->b)[0]);
    double range = distance + query->a->radius + query->b->radius;
    return edge_tree_contains(outline, center, query->budget) ||
           edge_tree_edge_near(outline, (Edge){center, center}, range, query->budget) != NO_EDGE;
}

static bool circles_are_apart(const PairQuery *query, double distance) {
    Vector center = transform_apply(query->transform, bounds_center(query->b->bounds));
    double range = query->a->bounding_radius + query->b->bounding_radius + distance;
    return vector_square(vector_subtract(center, bounds_center(query->a->bounds))) > range * range;
}

bool dispatch_within(const Placed *a, const Placed *b, double distance, WorkBudget *budget) {
    bool swaps = geometry_is_disc(a->geometry);
    PairQuery query = query_of(swaps ? b : a, swaps ? a : b, budget);
    if (circles_are_apart(&query, distance)) {
        return false;
    }
    if (geometry_is_disc(query.b)) {
        return geometry_outline(query.a) ? disc_within(&query, distance)
                                         : dispatch_measure(a, b, budget).gap <= distance;
    }
    bool are_hulls = geometry_is_hull(query.a) && geometry_is_hull(query.b);
    return are_hulls ? sat_within(&query, distance) : concave_within(&query, distance);
}

// Whether B is measured by its centre. A round ellipse or a line of one point was not written as a
// circle. Against an outline it keeps the depth rule of its own kind, since its gap would otherwise
// jump as it changed size.
static bool is_measured_by_center(const Geometry *a, const Geometry *b) {
    return geometry_is_disc(b) &&
           (a->form != FORM_OUTLINE || b->form == FORM_DISC || b->radius == 0);
}

Separation dispatch_measure_general(const Placed *a, const Placed *b, WorkBudget *budget) {
    PairQuery query = query_of(a, b, budget);
    if (is_measured_by_center(query.a, query.b)) {
        return separation_placed(a->transform, disc_measure(&query));
    }
    if (query.a->form == FORM_HULL) {
        return separation_placed(a->transform, sat_measure(&query));
    }
    return separation_placed(a->transform, concave_measure(&query));
}

Separation dispatch_measure(const Placed *a, const Placed *b, WorkBudget *budget) {
    bool in_order = dispatch_goes_first(a, b);
    Separation separation = dispatch_measure_in_order(in_order ? a : b, in_order ? b : a, budget);
    return in_order ? separation : separation_reversed(separation);
}

Separation dispatch_measure_below(const Placed *a, const Placed *b, double gap,
                                  WorkBudget *budget) {
    if (a->geometry->form == FORM_OUTLINE && !geometry_is_disc(b->geometry)) {
        if (gap < -pair_slack(a->geometry, b->geometry) && b->geometry->radius == 0) {
            PairQuery query = query_of(a, b, budget);
            return separation_placed(a->transform, concave_measure_below(&query, gap));
        }
        if (!dispatch_within(a, b, greater(gap, 0), budget)) {
            return (Separation){.gap = gap};
        }
    }
    return dispatch_measure_in_order(a, b, budget);
}
