#include "core/narrow_phase/concave.h"

#include "core/narrow_phase/concave_depth.h"
#include "core/narrow_phase/concave_distance.h"

static Boundaries boundaries_of(const PairQuery *query, EdgeTreeStorage rooms[2]) {
    return (Boundaries){edge_tree_of(query->a, &rooms[0]), edge_tree_of(query->b, &rooms[1]),
                        query->transform, pair_slack(query->a, query->b), query->budget};
}

// Where no edges cross, one point of a chain tells on which side all of it lies.
static bool holds_a_chain(const Outline *area, const Outline *other, Transform transform,
                          WorkBudget *budget) {
    for (uint32_t chain = 0; chain < other->chain_count && !work_budget_is_spent(budget); chain++) {
        Vector point = transform_apply(transform, other->edges[other->chains[chain].first].from);
        if (edge_tree_contains(area, point, budget)) {
            return true;
        }
    }
    return false;
}

static bool either_holds_a_chain(const Boundaries *pair) {
    return holds_a_chain(pair->a, pair->b, pair->transform, pair->budget) ||
           holds_a_chain(pair->b, pair->a, transform_inverse(pair->transform), pair->budget);
}

bool concave_within(const PairQuery *query, double distance) {
    EdgeTreeStorage rooms[2];
    Boundaries pair = boundaries_of(query, rooms);
    return either_holds_a_chain(&pair) ||
           distance_is_within(&pair, distance + query->a->radius + query->b->radius);
}

// Lets each outline try to reach deeper into the other shape than `deepest` does.
static Separation deepen(const PairQuery *query, const Boundaries *pair, Separation deepest) {
    // Between two flattened curves, finer differences than this are only those of the flattening.
    double accuracy = pair->slack + lesser(query->a->error, query->b->error) / 2;
    // Each direction has half of the quota, so that a hard pair still gets a look at both.
    WorkBudget halves[2] = {{pair->budget->left / 2}, {pair->budget->left / 2}};
    DepthQuery into_a = {pair->a,     pair->b,  query->b->radius, pair->transform,
                         pair->slack, accuracy, &halves[0]};
    depth_deepen(&into_a, &deepest);

    Transform inverse = transform_inverse(pair->transform);
    DepthQuery into_b = {pair->b, pair->a, 0, inverse, pair->slack, accuracy, &halves[1]};
    Separation from_b = {.gap = deepest.gap};
    if (depth_deepen(&into_b, &from_b)) {
        deepest = separation_placed(pair->transform, separation_reversed(from_b));
    }
    bool is_spent = work_budget_is_spent(&halves[0]) || work_budget_is_spent(&halves[1]);
    pair->budget->left = is_spent ? -1 : halves[0].left + halves[1].left;
    return deepest;
}

Separation concave_measure(const PairQuery *query) {
    EdgeTreeStorage rooms[2];
    Boundaries pair = boundaries_of(query, rooms);
    double radius = query->b->radius;
    bool is_held = either_holds_a_chain(&pair);
    // When one shape is known to enter the other, the distance of their edges matters only to a
    // capsule: A's outline reaches into it by its radius, less the distance to its core.
    Separation cores = {transform_apply(pair.transform, pair.b->edges[0].from), {1, 0}, 0};
    if (!is_held || radius > 0) {
        cores = distance_nearest(&pair);
    }
    Separation nearest = separation_thickened(cores, 0, radius);
    bool cores_touch = cores.gap <= slack_noise(pair.slack);
    if (!is_held && !cores_touch && nearest.gap > -pair.slack) {
        return nearest;
    }
    nearest.gap = lesser(nearest.gap, 0);
    Separation deepest = deepen(query, &pair, nearest);
    if (!cores_touch || deepest.gap < nearest.gap - pair.slack) {
        return deepest;
    }
    if (is_held && radius == 0) {
        cores = distance_nearest(&pair);
    }
    Separation touching =
        separation_thickened(distance_touching(&pair, cores.point, radius > 0), 0, radius);
    touching.normal = vector_is_zero(touching.normal) ? query->fallback : touching.normal;
    touching.gap = deepest.gap;
    return touching;
}

Separation concave_measure_below(const PairQuery *query, double gap) {
    EdgeTreeStorage rooms[2];
    Boundaries pair = boundaries_of(query, rooms);
    return deepen(query, &pair, (Separation){.gap = gap});
}
