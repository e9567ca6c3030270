// Conservative advancement with the second-order bound of motion_bounds.h. A first contact is
// always between a vertex of one shape and an edge of the other, so a dual-tree traversal of the
// edge BVHs advances each vertex toward each edge that it may hit. Two convex hulls that rotate at
// the same rate are advanced as wholes.
#include "core/narrow_phase/conservative_advancement.h"

#include "core/narrow_phase/dispatch.h"
#include "core/narrow_phase/edge_tree.h"
#include "core/narrow_phase/motion_bounds.h"

#include <assert.h>

// A contact is refined until the gap is this fraction of the tolerance.
#define REFINED_FRACTION (1.0 / 256)

enum {
    CLEARANCE_WORK = 3,
    STATE_WORK = 8,
    BOX_STEPS = 8, // the most steps toward a node before descending into it
    MANY_VERTICES = 32,
    MANY_EDGE_PAIRS = 4096 // above this many edge pairs, a bounding disc is tried first
};

// Advances the vertices of the moving body against the edges of the reference body.
typedef struct {
    ImpactSearch *search;
    RelativeMotion motion;
    const Outline *vertices;
    const Outline *edges;
    double contact_gap; // the gap at which cores touch: both radii plus the distance
} Advancement;

// A bounding circle, fixed to the moving body, of a node's vertices. If `node` is NULL, it is a
// single vertex.
typedef struct {
    const EdgeNode *node;
    Vector center;
    double radius;
} VertexCluster;

// One convex feature of each body: a vertex and an edge. If both are NULL, the features are the two
// whole hulls, which must not rotate relative to each other.
typedef struct {
    const Vector *vertex;
    const Edge *edge;
} FeaturePair;

static double horizon_of(const Advancement *sweep) {
    return lesser(sweep->search->until, sweep->search->impact);
}

static bool spend_or_abandon(const Advancement *sweep, const RelativeState *state, int work) {
    if (work_budget_spend(&sweep->search->budget, work)) {
        return true;
    }
    sweep->search->abandoned = lesser(sweep->search->abandoned, state->time);
    return false;
}

static RelativeState state_at(const Advancement *sweep, double time) {
    sweep->search->budget.left -= STATE_WORK;
    return relative_motion_at(&sweep->motion, time);
}

// Both features are convex, so the line through the closest point separates them.
static Clearance clearance_at(const Advancement *sweep, const RelativeState *state,
                              FeaturePair features) {
    if (!features.vertex) {
        Placed reference = {sweep->motion.reference->geometry, {{0, 0}, {1, 0}}};
        Placed moving = {sweep->motion.moving->geometry, state->transform};
        Separation hulls = dispatch_measure(&reference, &moving, &sweep->search->budget);
        return relative_motion_clearance(&sweep->motion, state, (Vector){0, 0}, hulls.normal,
                                         hulls.gap - sweep->search->distance, horizon_of(sweep));
    }
    Vector vertex = *features.vertex;
    Separation separation =
        edge_separation(*features.edge, transform_apply(state->transform, vertex), 0);
    return relative_motion_clearance(&sweep->motion, state, vertex, separation.normal,
                                     separation.gap - sweep->contact_gap, horizon_of(sweep));
}

// Refines a contact that is within the tolerance, by advancing while the features still approach.
static double refine_contact(const Advancement *sweep, RelativeState state, FeaturePair features,
                             Clearance now) {
    double fine = sweep->search->tolerance * REFINED_FRACTION;
    while (now.gap > fine && now.rate < 0 && state.time < horizon_of(sweep) &&
           spend_or_abandon(sweep, &state, CLEARANCE_WORK)) {
        double step = clearance_time(now, fine / 2);
        if (step == INFINITY) {
            step = now.rate / now.deceleration; // the time until the approach reverses
        }
        RelativeState later = state_at(sweep, lesser(state.time + step, horizon_of(sweep)));
        Clearance then = clearance_at(sweep, &later, features);
        // A step past the closest approach, or into sliding, would report the contact too late.
        bool has_gained = then.rate < now.rate / 4 ? then.gap < now.gap : then.gap <= now.gap / 2;
        if (then.rate > 0 || !has_gained) {
            break;
        }
        state = later;
        now = then;
    }
    return state.time;
}

static void advance_features(const Advancement *sweep, RelativeState state, FeaturePair features) {
    ImpactSearch *search = sweep->search;
    while (spend_or_abandon(sweep, &state, CLEARANCE_WORK)) {
        Clearance now = clearance_at(sweep, &state, features);
        bool touches = now.gap <= search->tolerance * (1 + REFINED_FRACTION);
        double time = touches ? state.time : state.time + clearance_time(now, search->tolerance);
        if (time > horizon_of(sweep)) {
            return;
        }
        if (time == state.time) {
            time = refine_contact(sweep, state, features, now);
            // Features that still approach at the end of an interval are left to the next one.
            if (time < search->until || time == 1) {
                search->impact = lesser(search->impact, time);
            }
            return;
        }
        state = state_at(sweep, time);
    }
}

// Measures from the target's box, or from its edge if it has only one. The point may be left unset.
static Separation target_separation(const Advancement *sweep, const EdgeNode *target,
                                    Vector point) {
    if (target->count == 1) {
        return edge_separation(sweep->edges->edges[target->first], point, 0);
    }
    Vector offset = bounds_offset(target->bounds, point);
    return (Separation){.normal = vector_unit(offset, offset), .gap = vector_length(offset)};
}

// Advances the state until the cluster is near the target. Returns false if that does not happen
// before the horizon.
static bool advance_near_target(const Advancement *sweep, RelativeState *state,
                                const VertexCluster *cluster, const EdgeNode *target) {
    double contact_gap = sweep->contact_gap + cluster->radius + 2 * sweep->search->tolerance;
    Vector extent = bounds_extent(target->bounds);
    double near = (cluster->radius + extent.x + extent.y) / 16;
    for (int step = 0; step < BOX_STEPS; step++) {
        sweep->search->budget.left -= CLEARANCE_WORK;
        Separation separation =
            target_separation(sweep, target, transform_apply(state->transform, cluster->center));
        if (separation.gap <= contact_gap) {
            break;
        }
        Clearance clearance =
            relative_motion_clearance(&sweep->motion, state, cluster->center, separation.normal,
                                      separation.gap, horizon_of(sweep));
        double time = state->time + clearance_time(clearance, contact_gap);
        if (time > horizon_of(sweep)) {
            return false;
        }
        if (separation.gap - contact_gap <= near) {
            break;
        }
        *state = state_at(sweep, time);
    }
    return true;
}

static VertexCluster cluster_of(const EdgeNode *node) {
    return (VertexCluster){node, bounds_center(node->bounds),
                           vector_length(bounds_half(node->bounds))};
}

static void advance_cluster(const Advancement *sweep, const RelativeState *state,
                            const VertexCluster *cluster, const EdgeNode *target);

static void advance_vertex(const Advancement *sweep, RelativeState state, Vector vertex,
                           const EdgeNode *target) {
    VertexCluster cluster = {NULL, vertex, 0};
    if (state.time <= horizon_of(sweep) && advance_near_target(sweep, &state, &cluster, target)) {
        advance_cluster(sweep, &state, &cluster, target);
    }
}

static void advance_leaf_vertices(const Advancement *sweep, const RelativeState *state,
                                  const EdgeNode *leaf, const EdgeNode *target) {
    for (uint32_t index = leaf->first; index < leaf->first + leaf->count; index++) {
        Edge edge = sweep->vertices->edges[index];
        advance_vertex(sweep, *state, edge.from, target);
        // The last vertex of an open chain starts no edge, so it is handled here.
        if (!edge_tree_is_loop_edge(sweep->vertices, index) && !vector_equal(edge.from, edge.to) &&
            (index + 1 == sweep->vertices->edge_count ||
             !vector_equal(edge.to, sweep->vertices->edges[index + 1].from))) {
            advance_vertex(sweep, *state, edge.to, target);
        }
    }
}

// The half that comes near sooner goes first, since an impact there may prune the other.
static void advance_halves(const Advancement *sweep, const RelativeState *state,
                           const VertexCluster clusters[2], const EdgeNode *const targets[2]) {
    RelativeState states[2] = {*state, *state};
    bool nears[2];
    for (int half = 0; half < 2; half++) {
        nears[half] = advance_near_target(sweep, &states[half], &clusters[half], targets[half]);
    }
    int sooner = states[1].time < states[0].time;
    for (int rank = 0; rank < 2; rank++) {
        int half = sooner ^ rank;
        if (nears[half]) {
            advance_cluster(sweep, &states[half], &clusters[half], targets[half]);
        }
    }
}

// Tests a leaf's edges one by one, because the box around a few long edges, such as a container's,
// may enclose the whole cluster.
static void advance_to_each_edge(const Advancement *sweep, const RelativeState *state,
                                 const VertexCluster *cluster, const EdgeNode *leaf) {
    for (uint32_t index = leaf->first; index < leaf->first + leaf->count; index++) {
        EdgeNode single = {edge_bounds(sweep->edges->edges[index]), index, 1, 0};
        RelativeState later = *state;
        if (advance_near_target(sweep, &later, cluster, &single)) {
            advance_cluster(sweep, &later, cluster, &single);
        }
    }
}

static void advance_cluster(const Advancement *sweep, const RelativeState *state,
                            const VertexCluster *cluster, const EdgeNode *target) {
    if (state->time >= sweep->search->impact || !spend_or_abandon(sweep, state, 1)) {
        return;
    }
    const EdgeNode *node = cluster->node;
    bool is_larger =
        cluster->radius * cluster->radius >= vector_square(bounds_half(target->bounds));
    if (!node_is_leaf(target) && !(node && is_larger)) {
        advance_halves(sweep, state, (VertexCluster[]){*cluster, *cluster},
                       (const EdgeNode *[]){target + 1, target + target->second_child});
    } else if (node && node->count >= MANY_VERTICES && !is_larger && target->count > 1) {
        advance_to_each_edge(sweep, state, cluster, target);
    } else if (node && !node_is_leaf(node)) {
        advance_halves(
            sweep, state,
            (VertexCluster[]){cluster_of(node + 1), cluster_of(node + node->second_child)},
            (const EdgeNode *[]){target, target});
    } else if (node) {
        advance_leaf_vertices(sweep, state, node, target);
    } else {
        for (uint32_t edge = target->first; edge < target->first + target->count; edge++) {
            if (state->time < sweep->search->impact) {
                advance_features(sweep, *state,
                                 (FeaturePair){&cluster->center, &sweep->edges->edges[edge]});
            }
        }
    }
}

static Advancement advancement_of(ImpactSearch *search, const Path *reference, const Outline *edges,
                                  const Path *moving) {
    return (Advancement){
        search, relative_motion_between(reference, moving, search->from, search->until), NULL,
        edges, reference->geometry->radius + moving->geometry->radius + search->distance};
}

static void advance_all_vertices(ImpactSearch *search, const Path *reference, const Outline *edges,
                                 const Path *moving, const Outline *vertices, double from) {
    Advancement sweep = advancement_of(search, reference, edges, moving);
    sweep.vertices = vertices;
    RelativeState state = state_at(&sweep, from);
    VertexCluster cluster = cluster_of(vertices->nodes);
    if (from <= horizon_of(&sweep) && advance_near_target(&sweep, &state, &cluster, edges->nodes)) {
        advance_cluster(&sweep, &state, &cluster, edges->nodes);
    }
}

// Returns the time until which the disc that the inner shape rotates within is clear of the outer
// shape's edges. Without this test, a shape that spins in a tight ring would have every vertex
// advanced past every edge of the ring.
static double bounding_disc_clear_until(ImpactSearch *search, const Path *outer,
                                        const Outline *edges, const Path *inner,
                                        const Outline *vertices) {
    double square = 0;
    for (uint32_t index = 0; index < vertices->edge_count; index++) {
        Edge edge = vertices->edges[index];
        square = greater(square, greater(vector_square(edge.from), vector_square(edge.to)));
    }
    ImpactSearch trial = *search;
    trial.budget.left -= vertices->edge_count;
    Advancement sweep = advancement_of(&trial, outer, edges, inner);
    sweep.contact_gap += sqrt(square) + 2 * search->tolerance;
    advance_vertex(&sweep, state_at(&sweep, search->from), (Vector){0, 0}, edges->nodes);
    search->budget = trial.budget;
    return lesser(trial.impact, trial.abandoned);
}

static void advance_outlines(ImpactSearch *search, const Path *a, const Path *b) {
    bool swaps = geometry_is_disc(a->geometry) == geometry_is_disc(b->geometry)
                     ? a->geometry->size < b->geometry->size
                     : geometry_is_disc(a->geometry);
    const Path *large = swaps ? b : a;
    const Path *small = swaps ? a : b;
    EdgeTreeStorage storage[2];
    const Outline *of_large = edge_tree_of(large->geometry, &storage[0]);
    const Outline *of_small = edge_tree_of(small->geometry, &storage[1]);
    bool is_disc = geometry_is_disc(small->geometry);
    double from = search->from;
    if (!is_disc && (a->rotation != 0 || b->rotation != 0) &&
        (uint64_t)of_large->edge_count * of_small->edge_count > MANY_EDGE_PAIRS) {
        from = bounding_disc_clear_until(search, large, of_large, small, of_small);
    }
    if (from > search->until) {
        return;
    }
    advance_all_vertices(search, large, of_large, small, of_small, from);
    // A disc needs no second pass: its centre has been tested against every edge, ends included.
    if (!is_disc) {
        advance_all_vertices(search, small, of_small, large, of_large, from);
    }
}

void advance_pair(ImpactSearch *search, const Path *a, const Path *b) {
    assert(0 <= search->from && search->from <= search->until && search->until <= 1);
    if (a->rotation == b->rotation && a->geometry->point_count > 1 &&
        b->geometry->point_count > 1) {
        Advancement sweep = advancement_of(search, a, NULL, b);
        advance_features(&sweep, state_at(&sweep, search->from), (FeaturePair){NULL, NULL});
    } else {
        advance_outlines(search, a, b);
    }
}
