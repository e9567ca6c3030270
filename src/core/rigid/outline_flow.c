// Normal flow by closest-point matching, with a test of the normals and a forward-backward
// consistency check, as in the iterative closest point method.
#include "core/rigid/outline_flow.h"

#include "core/narrow_phase/edge_tree.h"

// Two places match only if their normals have at least this cosine.
#define MATCHING_COSINE 0.5

// A place is new surface if its match has another partner that is nearer by this factor.
#define CONSISTENCY 2.0

// A corner that turns by more than this sine follows both of its edges.
#define CORNER_SINE 0.5

enum { MATCH_WORK = 4000, FLOW_WORK = 4000000 };

typedef struct {
    Vector point;
    Vector normal; // or zero, which matches any
} Place;

typedef struct {
    const Outline *outline;
    Place from;
    Place best;
    double square; // of the distance to it, or INFINITY
    uint32_t edge; // that it lies on
} Match;

typedef struct {
    const Outline *old;
    const Outline *new;
    Transform transform; // the new frame, in the old one
    WorkBudget budget;
    uint32_t last_match; // This old edge is tried first, which spares most of the search.
} Flow;

static Vector normal_of(Edge edge) {
    return vector_equal(edge.from, edge.to) ? (Vector){0, 0} : edge_outward(edge);
}

static inline double try_edge(void *context, uint32_t index) {
    Match *match = context;
    Edge edge = match->outline->edges[index];
    Vector offset = edge_offset(edge, match->from.point);
    if (vector_square(offset) >= match->square) {
        return match->square;
    }
    Vector normal = normal_of(edge);
    double cosine = vector_dot(normal, match->from.normal);
    if (!edge_tree_is_loop_edge(match->outline, index) && cosine < 0) {
        normal = vector_negate(normal);
        cosine = -cosine;
    }
    if (cosine >= MATCHING_COSINE || vector_is_zero(normal) || vector_is_zero(match->from.normal)) {
        match->best = (Place){vector_subtract(match->from.point, offset), normal};
        match->square = vector_square(offset);
        match->edge = index;
    }
    return match->square;
}

static void improve(Flow *flow, Match *match) {
    if (!work_budget_is_spent(&flow->budget)) {
        flow->budget.left -= edge_tree_search(match->outline, match->from.point, match->square,
                                              MATCH_WORK, try_edge, match);
    }
}

static Place place_in(Transform transform, Place place) {
    return (Place){transform_apply(transform, place.point),
                   rotation_apply(transform.rotation, place.normal)};
}

// Returns the offset to a place of the new outline from its match on the old one.
static Vector move_of(Flow *flow, Place place) {
    Match forward = {
        .outline = flow->old, .from = place_in(flow->transform, place), .square = INFINITY};
    try_edge(&forward, flow->last_match);
    improve(flow, &forward);
    if (forward.square == INFINITY) {
        return (Vector){0, 0};
    }
    flow->last_match = forward.edge;
    Place source = place_in(transform_inverse(flow->transform), forward.best);
    double limit = forward.square / (CONSISTENCY * CONSISTENCY);
    Match backward = {.outline = flow->new, .from = source, .square = limit};
    improve(flow, &backward);
    return backward.square < limit ? (Vector){0, 0} : vector_subtract(place.point, source.point);
}

static double advance_of(Flow *flow, Vector point, Vector normal) {
    return vector_dot(move_of(flow, (Place){point, normal}), normal);
}

// A smooth vertex moves along its normal. A corner moves so that each edge advances by its own
// amount, unless it is so sharp that this would throw it far away.
static Vector vertex_move(Flow *flow, Edge before, Edge after) {
    Vector first = normal_of(before);
    Vector second = normal_of(after);
    double sine = vector_cross(first, second);
    if (fabs(sine) > CORNER_SINE) {
        Vector move = vector_scale(vector_left(first), advance_of(flow, after.from, second));
        move = vector_add_scaled(move, vector_left(second), -advance_of(flow, after.from, first));
        return vector_scale(move, 1 / sine);
    }
    if (vector_dot(first, second) < 0) {
        return vector_midpoint(move_of(flow, (Place){after.from, first}),
                               move_of(flow, (Place){after.from, second}));
    }
    Vector normal = vector_unit(vector_add(first, second), first);
    return vector_scale(normal, advance_of(flow, after.from, normal));
}

static void flow_of_chain(Flow *flow, Chain chain, Edge *moves) {
    const Edge *edges = flow->new->edges;
    uint32_t last = chain.first + chain.count - 1;
    for (uint32_t index = chain.first; index < last; index++) {
        moves[index].to = vertex_move(flow, edges[index], edges[index + 1]);
        moves[index + 1].from = moves[index].to;
    }
    if (edge_tree_is_loop_edge(flow->new, chain.first)) {
        moves[last].to = vertex_move(flow, edges[last], edges[chain.first]);
        moves[chain.first].from = moves[last].to;
        return;
    }
    moves[chain.first].from =
        move_of(flow, (Place){edges[chain.first].from, normal_of(edges[chain.first])});
    moves[last].to = move_of(flow, (Place){edges[last].to, normal_of(edges[last])});
}

static Vector middle_of(Placed shape) {
    return transform_apply(shape.transform, bounds_center(shape.geometry->bounds));
}

void outline_flow(Placed old, Placed new, const Torus *torus, Edge *moves) {
    Vector offset = vector_subtract(middle_of(new), middle_of(old));
    new = placed_shifted(&new, vector_subtract(torus_shortest(torus, offset), offset));
    EdgeTreeStorage storage[2];
    Flow flow = {edge_tree_of(old.geometry, &storage[0]),
                 edge_tree_of(new.geometry, &storage[1]),
                 transform_relative(old.transform, new.transform),
                 {FLOW_WORK},
                 0};
    for (uint32_t chain = 0; chain < flow.new->chain_count; chain++) {
        flow_of_chain(&flow, flow.new->chains[chain], moves);
    }
}
