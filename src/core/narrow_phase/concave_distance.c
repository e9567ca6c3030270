// Dual-tree traversal of two edge BVHs, nearer nodes first. Each query is a visitor that is called
// for the pairs of edges within range.
#include "core/narrow_phase/concave_distance.h"

#include "core/base/simd.h"

enum { SAMPLE_EDGES = 32, FEW_EDGES = 14, MANY_EDGES = 16 };

typedef struct DistanceSearch DistanceSearch;

// One edge of each outline, both in A's frame.
typedef struct {
    Edge a;
    Edge b;
    uint32_t of_a;
    uint32_t of_b;
    bool a_is_loop;
    bool b_is_loop;
} EdgePair;

struct DistanceSearch {
    const OutlinePair *pair;
    Transform inverse;
    // This is called for every pair of edges within range. It may lower `square_range`, and a
    // negative value ends the search.
    void (*visit)(DistanceSearch *search, const EdgePair *edges, double distance);
    double square_range;
    EdgePair nearest;
    double distance;
    Separation face;    // the best contact so far that is on an edge's interior
    double face_length; // the length over which the two edges overlap there
    EdgePair face_edges;
};

static void visit_edges(DistanceSearch *search, uint32_t of_a, uint32_t of_b, Edge placed_b,
                        double distance) {
    const OutlinePair *pair = search->pair;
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

// Whether the edges are out of range along the axis through the nodes' centres. This bound is
// tighter than that of the boxes.
static bool edges_are_apart(const DistanceSearch *search, const EdgeNode *a, const EdgeNode *b) {
    const OutlinePair *pair = search->pair;
    Vector axis = vector_subtract(transform_apply(pair->transform, bounds_center(b->bounds)),
                                  bounds_center(a->bounds));
    double gap =
        vector_dot(pair->transform.position, axis) - furthest_along(pair->a, a, axis) -
        furthest_along(pair->b, b, rotation_undo(pair->transform.rotation, vector_negate(axis)));
    return gap * fabs(gap) > search->square_range * vector_square(axis);
}

static void search_leaves(DistanceSearch *search, const EdgeNode *a, const EdgeNode *b) {
    const OutlinePair *pair = search->pair;
    for (uint32_t of_b = b->first; of_b < b->first + b->count; of_b++) {
        Edge edge = edge_placed(pair->transform, pair->b->edges[of_b]);
        Bounds bounds = edge_bounds(edge);
        pair->budget->left--;
        if (gaps_square(bounds_gaps(a->bounds, bounds)) > search->square_range) {
            continue;
        }
        pair->budget->left -= a->count;
        for (uint32_t of_a = a->first; of_a < a->first + a->count; of_a++) {
            Edge own = pair->a->edges[of_a];
            if (gaps_square(bounds_gaps(edge_bounds(own), bounds)) > search->square_range) {
                continue;
            }
            pair->budget->left -= 3;
            double square = edges_square_distance(own, edge);
            if (square <= search->square_range) {
                visit_edges(search, of_a, of_b, edge, sqrt(square));
            }
        }
    }
}

// A node's box as a centre and half extents, and the axis-aligned box that encloses it in the other
// outline's frame. Computing both axes in one SIMD vector halves the work of the traversal.
typedef struct {
    const EdgeNode *node;
    Doubles center;
    Doubles half;
    Doubles mapped_center;
    Doubles mapped_half;
} NodeBox;

static inline NodeBox node_box(const EdgeNode *node, Transform transform) {
    Doubles low = {node->bounds.low.x, node->bounds.low.y};
    Doubles high = {node->bounds.high.x, node->bounds.high.y};
    Doubles center = (low + high) * 0.5;
    Doubles half = (high - low) * 0.5;
    Doubles x_axis = {transform.rotation.cosine, transform.rotation.sine};
    Doubles y_axis = {-transform.rotation.sine, transform.rotation.cosine};
    Doubles origin = {transform.position.x, transform.position.y};
    return (NodeBox){node, center, half, origin + x_axis * center[0] + y_axis * center[1],
                     doubles_absolute(x_axis) * half[0] + doubles_absolute(y_axis) * half[1]};
}

static inline double square_distance_in_frame(const NodeBox *own, const NodeBox *other) {
    Doubles gaps =
        doubles_absolute(own->center - other->mapped_center) - own->half - other->mapped_half;
    gaps = (Doubles)((DoubleBits)gaps & (gaps > 0));
    gaps *= gaps;
    return gaps[0] + gaps[1];
}

// Returns a lower bound on the squared distance between the nodes.
static inline double node_square_distance(const NodeBox *a, const NodeBox *b) {
    return greater(square_distance_in_frame(a, b), square_distance_in_frame(b, a));
}

static bool splits_a(const NodeBox *a, const NodeBox *b) {
    if (node_is_leaf(a->node) || node_is_leaf(b->node)) {
        return node_is_leaf(b->node);
    }
    return a->half[0] + a->half[1] >= b->half[0] + b->half[1];
}

// Whether all edges of a leaf are out of range of a smaller node with many edges. The boxes cannot
// show this when a few long edges, such as a container's, surround that node.
static bool leaf_is_out_of_range(const DistanceSearch *search, const Outline *outline,
                                 const NodeBox *leaf, const NodeBox *dense) {
    if (leaf->half[0] + leaf->half[1] < dense->half[0] + dense->half[1]) {
        return false;
    }
    Vector center = {dense->mapped_center[0], dense->mapped_center[1]};
    double range =
        sqrt(search->square_range) + vector_length((Vector){dense->half[0], dense->half[1]});
    for (uint32_t index = 0; index < leaf->node->count; index++) {
        if (vector_square(edge_offset(outline->edges[leaf->node->first + index], center)) <=
            range * range) {
            return false;
        }
    }
    return true;
}

static void search_nodes(DistanceSearch *search, const NodeBox *a, const NodeBox *b) {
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
    const NodeBox *whole = of_a ? b : a;
    if (node_is_leaf(whole->node) && split->count >= MANY_EDGES &&
        leaf_is_out_of_range(search, of_a ? search->pair->b : search->pair->a, whole,
                             of_a ? a : b)) {
        return;
    }
    const Transform *transform = of_a ? &search->inverse : &search->pair->transform;
    NodeBox halves[2] = {node_box(split + 1, *transform),
                         node_box(split + split->second_child, *transform)};
    double squares[2] = {node_square_distance(&halves[0], whole),
                         node_square_distance(&halves[1], whole)};
    int nearer = squares[1] < squares[0];
    for (int rank = 0; rank < 2 && squares[nearer ^ rank] <= search->square_range; rank++) {
        const NodeBox *half = &halves[nearer ^ rank];
        search_nodes(search, of_a ? half : a, of_a ? b : half);
    }
}

// When the budget has run out among dense edges, a sample of B's edges still finds a clear overlap.
static void search_sample(DistanceSearch *search) {
    const OutlinePair *pair = search->pair;
    for (uint32_t sample = 0; sample < SAMPLE_EDGES && search->square_range >= 0; sample++) {
        uint32_t of_b = sample * pair->b->edge_count / SAMPLE_EDGES;
        Edge edge = edge_placed(pair->transform, pair->b->edges[of_b]);
        uint32_t of_a = edge_tree_edge_near(pair->a, edge, 0, pair->budget);
        if (of_a != NO_EDGE) {
            visit_edges(search, of_a, of_b, edge, 0);
        }
    }
}

static DistanceSearch search_run(const OutlinePair *pair, double range,
                                 void (*visit)(DistanceSearch *, const EdgePair *, double)) {
    DistanceSearch search = {.pair = pair,
                             .inverse = transform_inverse(pair->transform),
                             .visit = visit,
                             .square_range = range * range,
                             .distance = INFINITY,
                             .face.gap = INFINITY,
                             .face_length = -1};
    NodeBox a = node_box(pair->a->nodes, search.inverse);
    NodeBox b = node_box(pair->b->nodes, pair->transform);
    if (node_square_distance(&a, &b) <= search.square_range) {
        search_nodes(&search, &a, &b);
    }
    if (work_budget_is_spent(pair->budget)) {
        search_sample(&search);
    }
    return search;
}

static void visit_any(DistanceSearch *search, const EdgePair *edges, double distance) {
    (void)edges;
    search->distance = distance;
    search->square_range = -1;
}

bool distance_is_within(const OutlinePair *pair, double distance) {
    return search_run(pair, distance, visit_any).distance < INFINITY;
}

// Pairs within the slack of the nearest one stay in range, since they may be parallel faces.
static void visit_nearest(DistanceSearch *search, const EdgePair *edges, double distance) {
    double slack = search->pair->slack;
    if (distance < search->distance) {
        search->nearest = *edges;
        search->distance = distance;
        double range = distance + slack;
        search->square_range = distance <= slack_noise(slack) ? -1 : range * range;
    }
    EdgeOverlap overlap = edges_overlap(edges->a, edges->b, slack);
    bool is_superseded = search->face.gap > search->distance + slack;
    if (overlap.length > slack && (is_superseded || overlap.length > search->face_length)) {
        search->face = edge_separation(edges->a, overlap.middle, 0);
        search->face_length = overlap.length;
        search->face_edges = *edges;
    }
}

// Returns the best face contact, centred on the overlap of the straight runs that its edges are in.
static Separation face_at_mid_span(const DistanceSearch *search) {
    const OutlinePair *pair = search->pair;
    Separation face = search->face;
    if (search->face_length <= 0) {
        return face;
    }
    Edge run_a = edge_tree_straight_run(pair->a, search->face_edges.of_a, pair->slack / 2);
    Edge run_b = edge_tree_straight_run(pair->b, search->face_edges.of_b, pair->slack / 2);
    EdgeOverlap overlap = edges_overlap(run_a, edge_placed(pair->transform, run_b), pair->slack);
    if (overlap.length > search->face_length) {
        Vector along = vector_left(face.normal);
        double slide = vector_dot(vector_subtract(overlap.middle, face.point), along);
        face.point = vector_add_scaled(face.point, along, slide);
    }
    return face;
}

Separation distance_nearest(const OutlinePair *pair) {
    DistanceSearch search = search_run(pair, INFINITY, visit_nearest);
    if (search.distance == INFINITY) {
        // The budget ran out before any pair was visited. Any two edges give an upper bound.
        return edges_separation(pair->a->edges[0], edge_placed(pair->transform, pair->b->edges[0]),
                                0);
    }
    if (search.face.gap <= search.distance + pair->slack) {
        return (Separation){face_at_mid_span(&search).point, search.face.normal, search.distance};
    }
    return edges_separation(search.nearest.a, search.nearest.b, slack_noise(pair->slack));
}

static Vector center_to_center(const OutlinePair *pair) {
    Vector of_b = transform_apply(pair->transform, bounds_center(pair->b->nodes->bounds));
    Vector offset = vector_subtract(of_b, bounds_center(pair->a->nodes->bounds));
    return vector_length(offset) > pair->slack ? offset : (Vector){0, 0};
}

// Returns the edge's normal: outward for a loop, and toward `hint` for an open chain.
static Vector normal_of(Edge edge, bool is_loop, Vector hint) {
    Vector outward = edge_outward(edge);
    return is_loop || vector_dot(outward, hint) >= 0 ? outward : vector_negate(outward);
}

static void record_face(DistanceSearch *search, double length, Vector point, Vector normal) {
    if (length > search->face_length) {
        search->face = (Separation){point, normal, 0};
        search->face_length = length;
    }
}

// Records an end of `other` that touches the edge's interior. `sign` is -1 if the edge is B's.
static void record_endpoints(DistanceSearch *search, Edge edge, bool is_loop, Edge other,
                             double sign) {
    double range = sqrt(search->square_range);
    const Vector ends[2] = {other.from, other.to};
    for (int end = 0; end < 2; end++) {
        Vector endpoint = ends[end];
        double to_corner = lesser(vector_length(vector_subtract(endpoint, edge.from)),
                                  vector_length(vector_subtract(endpoint, edge.to)));
        if (to_corner > 2 * range && edge_distance(edge, endpoint) <= range) {
            Vector normal = normal_of(edge, is_loop, vector_subtract(ends[!end], endpoint));
            record_face(search, 0, endpoint, vector_scale(normal, sign));
        }
    }
}

static void visit_touching(DistanceSearch *search, const EdgePair *edges, double distance) {
    (void)distance;
    bool same_direction = vector_dot(edge_direction(edges->a), edge_direction(edges->b)) > 0;
    double range = sqrt(search->square_range);
    EdgeOverlap overlap = edges_overlap(edges->a, edges->b, range);
    if (overlap.length <= 2 * range) {
        record_endpoints(search, edges->a, edges->a_is_loop, edges->b, 1);
        record_endpoints(search, edges->b, edges->b_is_loop, edges->a, -1);
        return;
    }
    // Loop edges with the same direction have their areas on the same side, so they are no contact.
    if ((edges->a_is_loop && edges->b_is_loop && same_direction) ||
        overlap.length <= search->face_length) {
        return;
    }
    Vector normal = edges->b_is_loop && !edges->a_is_loop
                        ? vector_negate(edge_outward(edges->b))
                        : normal_of(edges->a, edges->a_is_loop, center_to_center(search->pair));
    record_face(search, overlap.length, overlap.middle, normal);
    search->face_edges = *edges;
}

Separation distance_touching(const OutlinePair *pair, Vector point, bool b_is_core) {
    DistanceSearch search = search_run(pair, 2 * pair->slack, visit_touching);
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
