#include "core/pair/concave.h"

#include "core/pair/depth.h"
#include "core/pair/distance.h"

static Boundaries boundaries_of(const PairQuery *query, BoundaryRoom rooms[2]) {
    return (Boundaries){boundary_of(query->a, &rooms[0]), boundary_of(query->b, &rooms[1]),
                        query->frame, pair_slack(query->a, query->b), query->quota};
}

// Where no edges cross, one point of a chain tells on which side all of it lies.
static bool holds_a_chain(const Outline *area, const Outline *other, Transform frame,
                          Quota *quota) {
    for (uint32_t chain = 0; chain < other->chain_count && !quota_is_spent(quota); chain++) {
        Vector point = transform_apply(frame, other->edges[other->chains[chain].first].from);
        if (boundary_contains(area, point, quota)) {
            return true;
        }
    }
    return false;
}

static bool either_holds_a_chain(const Boundaries *pair) {
    return holds_a_chain(pair->a, pair->b, pair->frame, pair->quota) ||
           holds_a_chain(pair->b, pair->a, transform_inverse(pair->frame), pair->quota);
}

bool concave_within(const PairQuery *query, double distance) {
    BoundaryRoom rooms[2];
    Boundaries pair = boundaries_of(query, rooms);
    return either_holds_a_chain(&pair) ||
           distance_is_within(&pair, distance + query->a->radius + query->b->radius);
}

// Lets each outline try to reach deeper into the other shape than `deepest` does.
static Approach deepen(const PairQuery *query, const Boundaries *pair, Approach deepest) {
    // Between two flattened curves, finer differences than this are only those of the flattening.
    double accuracy = pair->slack + lesser(query->a->error, query->b->error) / 2;
    // Each direction has half of the quota, so that a hard pair still gets a look at both.
    Quota halves[2] = {{pair->quota->left / 2}, {pair->quota->left / 2}};
    Intrusion into_a = {pair->a,     pair->b,  query->b->radius, pair->frame,
                        pair->slack, accuracy, &halves[0]};
    depth_deepen(&into_a, &deepest);

    Transform inverse = transform_inverse(pair->frame);
    Intrusion into_b = {pair->b, pair->a, 0, inverse, pair->slack, accuracy, &halves[1]};
    Approach from_b = {.gap = deepest.gap};
    if (depth_deepen(&into_b, &from_b)) {
        deepest = approach_placed(pair->frame, approach_reversed(from_b));
    }
    bool is_spent = quota_is_spent(&halves[0]) || quota_is_spent(&halves[1]);
    pair->quota->left = is_spent ? -1 : halves[0].left + halves[1].left;
    return deepest;
}

Approach concave_measure(const PairQuery *query) {
    BoundaryRoom rooms[2];
    Boundaries pair = boundaries_of(query, rooms);
    double radius = query->b->radius;
    bool is_held = either_holds_a_chain(&pair);
    // When one shape is known to enter the other, the distance of their edges matters only to a
    // capsule: A's outline reaches into it by its radius, less the distance to its core.
    Approach cores = {transform_apply(pair.frame, pair.b->edges[0].from), {1, 0}, 0};
    if (!is_held || radius > 0) {
        cores = distance_nearest(&pair);
    }
    Approach nearest = approach_thickened(cores, 0, radius);
    bool cores_touch = cores.gap <= slack_noise(pair.slack);
    if (!is_held && !cores_touch && nearest.gap > -pair.slack) {
        return nearest;
    }
    nearest.gap = lesser(nearest.gap, 0);
    Approach deepest = deepen(query, &pair, nearest);
    if (!cores_touch || deepest.gap < nearest.gap - pair.slack) {
        return deepest;
    }
    if (is_held && radius == 0) {
        cores = distance_nearest(&pair);
    }
    Approach touching =
        approach_thickened(distance_touching(&pair, cores.point, radius > 0), 0, radius);
    touching.normal = vector_is_zero(touching.normal) ? query->fallback : touching.normal;
    touching.gap = deepest.gap;
    return touching;
}

Approach concave_measure_below(const PairQuery *query, double gap) {
    BoundaryRoom rooms[2];
    Boundaries pair = boundaries_of(query, rooms);
    return deepen(query, &pair, (Approach){.gap = gap});
}
