#include "core/narrow_phase/concave_distance.h"

#include "core/base/simd.h"

enum { SAMPLE_EDGES = 32, FEW_EDGES = 14, MANY_EDGES = 16 };

typedef struct Search Search;

// An edge of each boundary, both in A's transform.
typedef struct {
    Edge a;
    Edge b;
    uint32_t of_a;
    uint32_t of_b;
    bool a_is_loop;
    bool b_is_loop;
} EdgePair;

struct Search {
    const Boundaries *pair;
    Transform inverse;
    // Hears of every pair of edges within reach, and may lower the reach. Under 0 the search ends.
    void (*visit)(Search *search, const EdgePair *edges, double distance);
    double square_reach;
    EdgePair nearest;
    double distance;
    Separation face;    // the best place found where an edge, not just a corner, is met
    double face_length; // over which two edges lie along each other there
    EdgePair face_edges;
};

static void visit_edges(Search *search, uint32_t of_a, uint32_t of_b, Edge placed_b,
                        double distance) {
    const Boundaries *pair = search->pair;
    EdgePair edges = {pair->a->edges[of_a],
                      placed_b,
                      of_a,
                      of_b,
                      edge_tree_is_loop_edge(pair->a, of_a),
                      edge_tree_is_loop_edge(pair->b, of_b)};
    search->visit(search, &edges, distance);
}

static double furthest_along(const Outline *outline, const EdgeNode *node, Vector direction) {
    double most = -INFINITY;
    for (uint32_t index = node->first; index < node->first + node->count; index++) {
        Edge edge = outline->edges[index];
        most = greater(most,
                       greater(vector_dot(edge.from, direction), vector_dot(edge.to, direction)));
    }
    return most;
}

// Whether the edges are out of reach along the line between the nodes, which is tighter than
// boxes.
static bool edges_are_apart(const Search *search, const EdgeNode *a, const EdgeNode *b) {
    const Boundaries *pair = search->pair;
    Vector axis = vector_subtract(transform_apply(pair->transform, bounds_center(b->bounds)),
                                  bounds_center(a->bounds));
    double gap =
        vector_dot(pair->transform.position, axis) - furthest_along(pair->a, a, axis) -
        furthest_along(pair->b, b, rotation_undo(pair->transform.rotation, vector_negate(axis)));
    return gap * fabs(gap) > search->square_reach * vector_square(axis);
}

static void search_leaves(Search *search, const EdgeNode *a, const EdgeNode *b) {
    const Boundaries *pair = search->pair;
    for (uint32_t of_b = b->first; of_b < b->first + b->count; of_b++) {
        Edge edge = edge_placed(pair->transform, pair->b->edges[of_b]);
        Bounds bounds = edge_bounds(edge);
        pair->budget->left--;
        if (gaps_square(bounds_gaps(a->bounds, bounds)) > search->square_reach) {
            continue;
        }
        pair->budget->left -= a->count;
        for (uint32_t of_a = a->first; of_a < a->first + a->count; of_a++) {
            Edge own = pair->a->edges[of_a];
            if (gaps_square(bounds_gaps(edge_bounds(own), bounds)) > search->square_reach) {
                continue;
            }
            pair->budget->left -= 3;
            double square = edges_square_distance(own, edge);
            if (square <= search->square_reach) {
                visit_edges(search, of_a, of_b, edge, sqrt(square));
            }
        }
    }
}

// A node's box by its centre and half sizes, and the same for an upright box round it in the other
// boundary's transform. Both axes go together, which halves the work of the descent.
typedef struct {
    const EdgeNode *node;
    Doubles center;
    Doubles half;
    Doubles center_abroad;
    Doubles half_abroad;
} View;

static inline View view_of(const EdgeNode *node, Transform transform) {
    Doubles low = {node->bounds.low.x, node->bounds.low.y};
    Doubles high = {node->bounds.high.x, node->bounds.high.y};
    Doubles center = (low + high) * 0.5;
    Doubles half = (high - low) * 0.5;
    Doubles x_axis = {transform.rotation.cosine, transform.rotation.sine};
    Doubles y_axis = {-transform.rotation.sine, transform.rotation.cosine};
    Doubles origin = {transform.position.x, transform.position.y};
    return (View){node, center, half, origin + x_axis * center[0] + y_axis * center[1],
                  doubles_absolute(x_axis) * half[0] + doubles_absolute(y_axis) * half[1]};
}

static inline double square_to_abroad(const View *home, const View *visitor) {
    Doubles gaps =
        doubles_absolute(home->center - visitor->center_abroad) - home->half - visitor->half_abroad;
    gaps = (Doubles)((DoubleBits)gaps & (gaps > 0));
    gaps *= gaps;
    return gaps[0] + gaps[1];
}

// A lower bound on the square of the distance.
static inline double views_square(const View *a, const View *b) {
    return greater(square_to_abroad(a, b), square_to_abroad(b, a));
}

static bool splits_a(const View *a, const View *b) {
    if (node_is_leaf(a->node) || node_is_leaf(b->node)) {
        return node_is_leaf(b->node);
    }
    return a->half[0] + a->half[1] >= b->half[0] + b->half[1];
}

// Whether a leaf's edges all pass clear of a smaller node with many edges. The box round a few long
// edges, such as a container's, may hold the whole of it.
static bool passes_clear(const Search *search, const Outline *outline, const View *leaf,
                         const View *crowd) {
    if (leaf->half[0] + leaf->half[1] < crowd->half[0] + crowd->half[1]) {
        return false;
    }
    Vector center = {crowd->center_abroad[0], crowd->center_abroad[1]};
    double reach =
        sqrt(search->square_reach) + vector_length((Vector){crowd->half[0], crowd->half[1]});
    for (uint32_t index = 0; index < leaf->node->count; index++) {
        if (vector_square(edge_offset(outline->edges[leaf->node->first + index], center)) <=
            reach * reach) {
            return false;
        }
    }
    return true;
}

static void search_nodes(Search *search, const View *a, const View *b) {
    if (!work_budget_spend(search->pair->budget, 4)) {
        return;
    }
    if (a->node->count + b->node->count <= FEW_EDGES && edges_are_apart(search, a->node, b->node)) {
        return;
    }
    if (node_is_leaf(a->node) && node_is_leaf(b->node)) {
        search_leaves(search, a->node, b->node);
        return;
    }
    bool of_a = splits_a(a, b);
    const EdgeNode *split = (of_a ? a : b)->node;
    const View *whole = of_a ? b : a;
    if (node_is_leaf(whole->node) && split->count >= MANY_EDGES &&
        passes_clear(search, of_a ? search->pair->b : search->pair->a, whole, of_a ? a : b)) {
        return;
    }
    const Transform *transform = of_a ? &search->inverse : &search->pair->transform;
    View halves[2] = {view_of(split + 1, *transform),
                      view_of(split + split->second_child, *transform)};
    double squares[2] = {views_square(&halves[0], whole), views_square(&halves[1], whole)};
    int nearer = squares[1] < squares[0];
    for (int turn = 0; turn < 2 && squares[nearer ^ turn] <= search->square_reach; turn++) {
        const View *half = &halves[nearer ^ turn];
        search_nodes(search, of_a ? half : a, of_a ? b : half);
    }
}

// When the quota has run out among crowded edges, a sample of B's still shows a plain overlap.
static void search_sample(Search *search) {
    const Boundaries *pair = search->pair;
    for (uint32_t sample = 0; sample < SAMPLE_EDGES && search->square_reach >= 0; sample++) {
        uint32_t of_b = sample * pair->b->edge_count / SAMPLE_EDGES;
        Edge edge = edge_placed(pair->transform, pair->b->edges[of_b]);
        uint32_t of_a = edge_tree_edge_near(pair->a, edge, 0, pair->budget);
        if (of_a != NO_EDGE) {
            visit_edges(search, of_a, of_b, edge, 0);
        }
    }
}

static Search search_run(const Boundaries *pair, double reach,
                         void (*visit)(Search *, const EdgePair *, double)) {
    Search search = {.pair = pair,
                     .inverse = transform_inverse(pair->transform),
                     .visit = visit,
                     .square_reach = reach * reach,
                     .distance = INFINITY,
                     .face.gap = INFINITY,
                     .face_length = -1};
    View a = view_of(pair->a->nodes, search.inverse);
    View b = view_of(pair->b->nodes, pair->transform);
    if (views_square(&a, &b) <= search.square_reach) {
        search_nodes(&search, &a, &b);
    }
    if (work_budget_is_spent(pair->budget)) {
        search_sample(&search);
    }
    return search;
}

static void visit_any(Search *search, const EdgePair *edges, double distance) {
    (void)edges;
    search->distance = distance;
    search->square_reach = -1;
}

bool distance_is_within(const Boundaries *pair, double distance) {
    return search_run(pair, distance, visit_any).distance < INFINITY;
}

// Pairs up to the slack further than the nearest stay in reach, as they may be parallel faces.
static void visit_nearest(Search *search, const EdgePair *edges, double distance) {
    double slack = search->pair->slack;
    if (distance < search->distance) {
        search->nearest = *edges;
        search->distance = distance;
        double reach = distance + slack;
        search->square_reach = distance <= slack_noise(slack) ? -1 : reach * reach;
    }
    Facing facing = edges_facing(edges->a, edges->b, slack);
    bool is_outdone = search->face.gap > search->distance + slack;
    if (facing.length > slack && (is_outdone || facing.length > search->face_length)) {
        search->face = edge_separation(edges->a, facing.middle, 0);
        search->face_length = facing.length;
        search->face_edges = *edges;
    }
}

// The best face, moved to the middle of the whole straight runs that its two edges are part of.
static Separation face_at_mid_span(const Search *search) {
    const Boundaries *pair = search->pair;
    Separation face = search->face;
    if (search->face_length <= 0) {
        return face;
    }
    Edge run_a = edge_tree_straight_run(pair->a, search->face_edges.of_a, pair->slack / 2);
    Edge run_b = edge_tree_straight_run(pair->b, search->face_edges.of_b, pair->slack / 2);
    Facing facing = edges_facing(run_a, edge_placed(pair->transform, run_b), pair->slack);
    if (facing.length > search->face_length) {
        Vector along = vector_left(face.normal);
        double slide = vector_dot(vector_subtract(facing.middle, face.point), along);
        face.point = vector_add_scaled(face.point, along, slide);
    }
    return face;
}

Separation distance_nearest(const Boundaries *pair) {
    Search search = search_run(pair, INFINITY, visit_nearest);
    if (search.distance == INFINITY) {
        // The quota allowed no look at all, and any two edges give a gap that is at least not too
        // small.
        return edges_separation(pair->a->edges[0], edge_placed(pair->transform, pair->b->edges[0]),
                                0);
    }
    if (search.face.gap <= search.distance + pair->slack) {
        return (Separation){face_at_mid_span(&search).point, search.face.normal, search.distance};
    }
    return edges_separation(search.nearest.a, search.nearest.b, slack_noise(pair->slack));
}

static Vector center_to_center(const Boundaries *pair) {
    Vector of_b = transform_apply(pair->transform, bounds_center(pair->b->nodes->bounds));
    Vector offset = vector_subtract(of_b, bounds_center(pair->a->nodes->bounds));
    return vector_length(offset) > pair->slack ? offset : (Vector){0, 0};
}

// The edge's normal: outward for a loop, and for a string on the side that `hint` points to.
static Vector normal_of(Edge edge, bool is_loop, Vector hint) {
    Vector outward = edge_outward(edge);
    return is_loop || vector_dot(outward, hint) >= 0 ? outward : vector_negate(outward);
}

static void note_face(Search *search, double length, Vector point, Vector normal) {
    if (length > search->face_length) {
        search->face = (Separation){point, normal, 0};
        search->face_length = length;
    }
}

// Notes an end of `other` that rests on the edge, away from its corners. `sign` is -1 for B's edge.
static void note_tips(Search *search, Edge edge, bool is_loop, Edge other, double sign) {
    double reach = sqrt(search->square_reach);
    const Vector ends[2] = {other.from, other.to};
    for (int end = 0; end < 2; end++) {
        Vector tip = ends[end];
        double to_corner = lesser(vector_length(vector_subtract(tip, edge.from)),
                                  vector_length(vector_subtract(tip, edge.to)));
        if (to_corner > 2 * reach && edge_distance(edge, tip) <= reach) {
            Vector normal = normal_of(edge, is_loop, vector_subtract(ends[!end], tip));
            note_face(search, 0, tip, vector_scale(normal, sign));
        }
    }
}

static void visit_touching(Search *search, const EdgePair *edges, double distance) {
    (void)distance;
    bool run_together = vector_dot(edge_direction(edges->a), edge_direction(edges->b)) > 0;
    double reach = sqrt(search->square_reach);
    Facing facing = edges_facing(edges->a, edges->b, reach);
    if (facing.length <= 2 * reach) {
        note_tips(search, edges->a, edges->a_is_loop, edges->b, 1);
        note_tips(search, edges->b, edges->b_is_loop, edges->a, -1);
        return;
    }
    // Loops that run together have their areas on one side, so neither faces the other.
    if ((edges->a_is_loop && edges->b_is_loop && run_together) ||
        facing.length <= search->face_length) {
        return;
    }
    Vector normal = edges->b_is_loop && !edges->a_is_loop
                        ? vector_negate(edge_outward(edges->b))
                        : normal_of(edges->a, edges->a_is_loop, center_to_center(search->pair));
    note_face(search, facing.length, facing.middle, normal);
    search->face_edges = *edges;
}

Separation distance_touching(const Boundaries *pair, Vector point, bool b_is_core) {
    Search search = search_run(pair, 2 * pair->slack, visit_touching);
    bool has_face = search.face_length >= 0;
    if (b_is_core) {
        Edge core = edge_placed(pair->transform, pair->b->edges[0]);
        Vector normal = search.face.normal;
        double lowest = lesser(vector_dot(core.from, normal), vector_dot(core.to, normal));
        if (!has_face || lowest < vector_dot(search.face.point, normal) - 2 * pair->slack) {
            return (Separation){point, normal_of(core, false, center_to_center(pair)), 0};
        }
    }
    return has_face ? face_at_mid_span(&search)
                    : (Separation){point, vector_unit(center_to_center(pair), (Vector){0, 0}), 0};
}
