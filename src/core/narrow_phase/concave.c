// Combines three tests on two outlines: containment (edge_tree), the distance between their edges
// (concave_distance) and penetration depth (concave_depth).
#include "core/narrow_phase/concave.h"

#include "core/narrow_phase/concave_depth.h"
#include "core/narrow_phase/concave_distance.h"

#include <assert.h>

static OutlinePair outlines_of(const PairQuery *query, EdgeTreeStorage storage[2]) {
    return (OutlinePair){edge_tree_of(query->a, &storage[0]), edge_tree_of(query->b, &storage[1]),
                         query->transform, pair_slack(query->a, query->b), query->budget};
}

// If no edges cross, one point of a chain shows whether the whole chain is inside the area.
static bool contains_a_chain(const Outline *area, const Outline *other, Transform transform,
                             WorkBudget *budget) {
    for (uint32_t chain = 0; chain < other->chain_count && !work_budget_is_spent(budget); chain++) {
        Vector point = transform_apply(transform, other->edges[other->chains[chain].first].from);
        if (edge_tree_contains(area, point, budget)) {
            return true;
        }
    }
    return false;
}

static bool either_contains_a_chain(const OutlinePair *pair) {
    return contains_a_chain(pair->a, pair->b, pair->transform, pair->budget) ||
           contains_a_chain(pair->b, pair->a, transform_inverse(pair->transform), pair->budget);
}

bool concave_within(const PairQuery *query, double distance) {
    EdgeTreeStorage storage[2];
    OutlinePair pair = outlines_of(query, storage);
    return either_contains_a_chain(&pair) ||
           distance_is_within(&pair, distance + query->a->radius + query->b->radius);
}

// Searches both ways for a point of one outline that is deeper in the other shape than `deepest`.
static Separation deepen(const PairQuery *query, const OutlinePair *pair, Separation deepest) {
    // Between two flattened curves, any finer difference is only an artefact of the flattening.
    double accuracy = pair->slack + lesser(query->a->error, query->b->error) / 2;
    // Each direction gets half of the budget, so that both are searched even for a hard pair.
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
    assert(query->a->radius == 0);
    EdgeTreeStorage storage[2];
    OutlinePair pair = outlines_of(query, storage);
    double radius = query->b->radius;
    bool is_contained = either_contains_a_chain(&pair);
    // Once the shapes are known to overlap, the distance between their edges matters only for a
    // capsule: A's outline penetrates it by its radius minus the distance to its core.
    Separation cores = {transform_apply(pair.transform, pair.b->edges[0].from), {1, 0}, 0};
    if (!is_contained || radius > 0) {
        cores = distance_nearest(&pair);
    }
    Separation nearest = separation_thickened(cores, 0, radius);
    bool cores_touch = cores.gap <= slack_noise(pair.slack);
    if (!is_contained && !cores_touch && nearest.gap > -pair.slack) {
        return nearest;
    }
    nearest.gap = lesser(nearest.gap, 0);
    Separation deepest = deepen(query, &pair, nearest);
    if (!cores_touch || deepest.gap < nearest.gap - pair.slack) {
        return deepest;
    }
    if (is_contained && radius == 0) {
        cores = distance_nearest(&pair);
    }
    Separation touching =
        separation_thickened(distance_touching(&pair, cores.point, radius > 0), 0, radius);
    touching.normal = vector_is_zero(touching.normal) ? query->fallback : touching.normal;
    touching.gap = deepest.gap;
    return touching;
}

Separation concave_measure_below(const PairQuery *query, double gap) {
    assert(gap < 0 && query->a->radius == 0 && query->b->radius == 0);
    EdgeTreeStorage storage[2];
    OutlinePair pair = outlines_of(query, storage);
    return deepen(query, &pair, (Separation){.gap = gap});
}
