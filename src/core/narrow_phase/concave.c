// Combines three tests on two outlines: containment (edge_tree), the distance between their edges
// (concave_distance) and penetration depth.
#include "core/narrow_phase/pair_query.h"

#include "core/narrow_phase/concave_distance.h"
#include "core/narrow_phase/edge_tree.h"

#include <assert.h>

// The depth is how far one shape's outline, the probe, gets inside the other shape's area. Whole
// edges are searched, since vertices alone would miss two crossed bars. The area's signed distance
// is minimised by branch and bound, first over the probe's edge tree and then by subdividing each
// edge.

typedef struct {
    const Outline *area;
    const Outline *probe;
    double probe_radius; // if positive, the probe is a capsule around a single edge
    Transform transform; // the probe's pose in the area's frame
    double slack;
    double accuracy;
    WorkBudget *budget;
} DepthQuery;

// A point of the probe's outline, in the area's frame.
typedef struct {
    Vector point;
    ClosestEdge closest;
} DepthSample;

// The curve being sampled: an edge or, if the radius is positive, an arc around `center`.
typedef struct {
    uint32_t edge;
    Vector center;
    double radius;
} Curve;

typedef struct {
    const DepthQuery *query;
    double depth;
    bool found;
    DepthSample deepest;
    uint32_t deepest_edge; // an edge of the probe
} DepthSearch;

static DepthSample take_sample(DepthSearch *search, uint32_t edge, Vector point) {
    const DepthQuery *query = search->query;
    DepthSample sample = {point, edge_tree_closest(query->area, point, query->budget)};
    if (-sample.closest.distance > search->depth) {
        *search = (DepthSearch){query, -sample.closest.distance, true, sample, edge};
    }
    return sample;
}

// A branch is pruned unless it may hold a point deeper than this.
static double depth_to_beat(const DepthSearch *search) {
    return search->depth + search->query->accuracy;
}

// Estimates the fraction of the chord at which the closest edges of its two ends are equally far.
static double balance_point(const Outline *area, DepthSample from, DepthSample to) {
    double before =
        edge_distance(area->edges[to.closest.edge], from.point) - fabs(from.closest.distance);
    double after =
        edge_distance(area->edges[from.closest.edge], to.point) - fabs(to.closest.distance);
    return before + after > 0 ? clamp(before / (before + after), 0, 1) : 0.5;
}

// Returns an upper bound on the distance from any point of the chord to the boundary. The distance
// to one edge is convex, so on each side of the split it is greatest at an end.
static double chord_bound(const Outline *area, DepthSample from, DepthSample to, double split) {
    Vector point = edge_point((Edge){from.point, to.point}, split);
    double at_split = greater(edge_distance(area->edges[from.closest.edge], point),
                              edge_distance(area->edges[to.closest.edge], point));
    return greater(at_split, greater(fabs(from.closest.distance), fabs(to.closest.distance)));
}

// Whether a chord whose midpoint is outside the area stays outside. The parts near its ends are not
// tested: they may rest on the boundary, and cannot be deep enough to matter.
static bool stays_outside(const DepthSearch *search, DepthSample from, DepthSample to,
                          double sagitta) {
    Edge chord = {from.point, to.point};
    double length = vector_length(edge_direction(chord));
    double allowance = depth_to_beat(search) - sagitta;
    double start = clamp((allowance + from.closest.distance) / length, 0, 0.5);
    double end = 1 - clamp((allowance + to.closest.distance) / length, 0, 0.5);
    Edge middle = {edge_point(chord, start), edge_point(chord, end)};
    const DepthQuery *query = search->query;
    double margin = sagitta + slack_noise(query->slack);
    return edge_tree_edge_near(query->area, middle, margin, query->budget) == NO_EDGE;
}

static Vector curve_point(const Curve *curve, Edge chord, double fraction) {
    Vector point = edge_point(chord, fraction);
    if (curve->radius == 0) {
        return point;
    }
    Vector outward = vector_unit(vector_subtract(point, curve->center), (Vector){1, 0});
    return vector_add_scaled(curve->center, outward, curve->radius);
}

static void search_between(DepthSearch *search, const Curve *curve, DepthSample from,
                           DepthSample to) {
    const DepthQuery *query = search->query;
    Edge chord = {from.point, to.point};
    double length = vector_length(edge_direction(chord));
    double sagitta =
        vector_length(vector_subtract(curve_point(curve, chord, 0.5), edge_point(chord, 0.5)));
    double lipschitz_bound = (length - from.closest.distance - to.closest.distance) / 2;
    if (lipschitz_bound + sagitta <= depth_to_beat(search) || length <= query->accuracy ||
        !work_budget_spend(query->budget, 10)) {
        return;
    }
    double split = balance_point(query->area, from, to);
    if (chord_bound(query->area, from, to, split) + sagitta <= depth_to_beat(search)) {
        return;
    }
    bool is_inside = from.closest.distance < 0 && to.closest.distance < 0;
    split = is_inside && curve->radius == 0 ? clamp(split, 0.125, 0.875) : 0.5;
    DepthSample middle = take_sample(search, curve->edge, curve_point(curve, chord, split));
    if (split == 0.5 && middle.closest.distance > 0 &&
        greater(-from.closest.distance, -to.closest.distance) <= query->slack &&
        stays_outside(search, from, to, sagitta)) {
        return;
    }
    // The deeper half goes first, since its result may prune the other.
    bool from_first = from.closest.distance <= to.closest.distance;
    search_between(search, curve, from_first ? from : to, middle);
    search_between(search, curve, middle, from_first ? to : from);
}

static void search_leaf(DepthSearch *search, const EdgeNode *node) {
    const DepthQuery *query = search->query;
    DepthSample ends[LEAF_EDGES][2];
    for (uint32_t index = 0; index < node->count; index++) {
        uint32_t edge = node->first + index;
        Edge placed = edge_placed(query->transform, query->probe->edges[edge]);
        bool follows = index > 0 && vector_equal(ends[index - 1][1].point, placed.from);
        ends[index][0] = follows ? ends[index - 1][1] : take_sample(search, edge, placed.from);
        ends[index][1] = take_sample(search, edge, placed.to);
    }
    for (uint32_t index = 0; index < node->count; index++) {
        Curve curve = {.edge = node->first + index};
        search_between(search, &curve, ends[index][0], ends[index][1]);
    }
}

// Returns an upper bound on the depth of every edge under the node.
static double node_bound(DepthSearch *search, const EdgeNode *node) {
    const DepthQuery *query = search->query;
    Vector gaps =
        bounds_gaps(query->area->nodes->bounds, bounds_placed(query->transform, node->bounds));
    double overlap = -greater(gaps.x, gaps.y);
    if (overlap <= depth_to_beat(search)) {
        return overlap;
    }
    uint32_t edge = node->first + node->count / 2;
    Vector point = query->probe->edges[edge].from;
    Vector off_center = vector_absolute(vector_subtract(point, bounds_center(node->bounds)));
    double radius = vector_length(vector_add(off_center, bounds_half(node->bounds)));
    DepthSample sample = take_sample(search, edge, transform_apply(query->transform, point));
    return lesser(overlap, radius - sample.closest.distance);
}

static void search_node(DepthSearch *search, const EdgeNode *node) {
    if (!work_budget_spend(search->query->budget, 4)) {
        return;
    }
    if (node_is_leaf(node)) {
        search_leaf(search, node);
        return;
    }
    const EdgeNode *children[2] = {node + 1, node + node->second_child};
    double depth_bounds[2];
    depth_bounds[0] = node_bound(search, children[0]);
    depth_bounds[1] = node_bound(search, children[1]);
    int deeper = depth_bounds[1] > depth_bounds[0];
    if (depth_bounds[deeper] > depth_to_beat(search)) {
        search_node(search, children[deeper]);
    }
    if (depth_bounds[!deeper] > depth_to_beat(search)) {
        search_node(search, children[!deeper]);
    }
}

// Searches the outline of a capsule as four quarter circles and two straight sides.
static void search_capsule(DepthSearch *search) {
    const DepthQuery *query = search->query;
    Edge core = edge_placed(query->transform, query->probe->edges[0]);
    const Vector centers[2] = {core.to, core.from};
    Vector radial = vector_scale(edge_outward(core), query->probe_radius);
    DepthSample samples[2][3];
    for (int end = 0; end < 2; end++) {
        for (int quarter = 0; quarter < 3; quarter++) {
            radial = quarter > 0 ? vector_left(radial) : radial;
            samples[end][quarter] = take_sample(search, 0, vector_add(centers[end], radial));
        }
    }
    for (int end = 0; end < 2; end++) {
        Curve arc = {0, centers[end], query->probe_radius};
        search_between(search, &(Curve){0}, samples[end][2], samples[!end][0]);
        search_between(search, &arc, samples[end][0], samples[end][1]);
        search_between(search, &arc, samples[end][1], samples[end][2]);
    }
}

// If the deepest point lies on one of two parallel faces, moves it to the middle of their overlap.
static void center_on_faces(const DepthSearch *search, Separation *deepest) {
    const DepthQuery *query = search->query;
    Edge face = query->area->edges[search->deepest.closest.edge];
    uint32_t edges[3] = {search->deepest_edge};
    edge_tree_neighbours(query->probe, search->deepest_edge, edges + 1);
    for (int index = 0; index < 3; index++) {
        Edge run = edge_tree_straight_run(query->probe, edges[index], query->slack);
        EdgeOverlap overlap = edges_overlap(face, edge_placed(query->transform, run), query->slack);
        if (overlap.length <= query->slack) {
            continue;
        }
        Vector point = vector_add_scaled(overlap.middle, edge_outward(face), -query->probe_radius);
        ClosestEdge closest = edge_tree_closest(query->area, point, query->budget);
        if (fabs(closest.distance + search->depth) <= query->slack &&
            edge_distance(face, point) <= search->depth + query->slack) {
            deepest->normal = edge_outward(face);
            deepest->point = vector_add_scaled(point, deepest->normal, search->depth / 2);
            return;
        }
    }
}

// If the probe has a point deeper than `deepest`, replaces it and returns true. The normal of
// `deepest` points from the area toward the probe, and its gap must be at most 0.
static bool depth_deepen(const DepthQuery *query, Separation *deepest) {
    assert(deepest->gap <= 0);
    assert(query->probe_radius == 0 || query->probe->edge_count == 1);
    if (query->area->loop_count == 0) {
        return false;
    }
    DepthSearch search = {.query = query, .depth = -deepest->gap};
    if (query->probe_radius > 0) {
        search_capsule(&search);
    } else if (node_bound(&search, query->probe->nodes) > depth_to_beat(&search)) {
        search_node(&search, query->probe->nodes);
    }
    if (search.found) {
        *deepest = edge_tree_separation(query->area, search.deepest.point, search.deepest.closest,
                                        slack_noise(query->slack));
        center_on_faces(&search, deepest);
    }
    return search.found;
}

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
