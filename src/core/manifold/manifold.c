// Tests each convex piece of A against B's pieces or against the edges of B's outline, for each
// periodic copy of B, and keeps the most useful manifolds. The work is done in B's frame.
#include "core/manifold/manifold.h"

#include "core/manifold/edge_cursor.h"

// These are shares of the scale.
#define CURVE_TOLERANCE 0.002
#define LARGEST_CURVE_RADIUS 1000.0 // A flatter curve would be too imprecise in the solver.

// From afar, a concave curve may bulge behind its chord by this share of the distance.
#define FAR_TOLERANCE 0.01

enum { SHORT_RUN = 6 }; // of edges

// Work is counted in about the time of one test of a box.
enum { QUERY_WORK = 50, TEST_WORK = 12, CORNER_WORK = 3, PAIR_WORK_LIMIT = 20000 };

typedef struct {
    const ManifoldQuery *query;
    Manifolds *found;
    ConvexQuery convex;
    Transform a_in_b;
    Vector shift;
    double half_travel;
    int work;
    // This is the piece of A that is being tested, in B's frame.
    Convex piece;
    Vector points[MOST_CORNERS];
    Vector normals[MOST_CORNERS];
} Search;

static void place_piece(Search *search, const Convex *piece) {
    search->piece = (Convex){search->points,
                             search->normals,
                             piece->count,
                             piece->radius,
                             transform_apply(search->a_in_b, piece->center),
                             piece->inner_radius,
                             piece->outer_radius};
    search->points[0] = search->piece.center;
    search->normals[0] = (Vector){0, 0};
    for (int index = 0; index < piece->count && piece->count > 1; index++) {
        search->points[index] = transform_apply(search->a_in_b, piece->points[index]);
        search->normals[index] = rotation_apply(search->a_in_b.rotation, piece->normals[index]);
    }
    search->work += piece->count;
}

static Vector middle_of(const Manifold *manifold) {
    return vector_midpoint(manifold_point(manifold, 0),
                           manifold_point(manifold, manifold->count - 1));
}

// Drops the manifold that is most like a nearer one, or much the furthest.
static void drop_least_useful(Search *search) {
    Manifolds *found = search->found;
    double scale = search->query->scale;
    double gaps[MOST_MANIFOLDS + 1];
    Vector places[MOST_MANIFOLDS + 1];
    Vector directions[MOST_MANIFOLDS + 1];
    for (int index = 0; index < found->count; index++) {
        gaps[index] = greater(manifold_gap(&found->items[index]), -scale);
        places[index] = vector_scale(middle_of(&found->items[index]), 0.5 / scale);
        directions[index] = manifold_direction(&found->items[index]);
    }
    int worst = 0;
    double least = INFINITY;
    for (int first = 1; first < found->count; first++) {
        for (int second = 0; second < first; second++) {
            int further = gaps[first] >= gaps[second] ? first : second;
            double difference =
                vector_square(vector_subtract(directions[first], directions[second])) +
                lesser(vector_square(vector_subtract(places[first], places[second])), 1);
            double use = difference / (greater(gaps[further], 0) + SLOP * scale);
            worst = use < least ? further : worst;
            least = lesser(use, least);
        }
    }
    found->items[worst] = found->items[--found->count];
    search->work += 2 * TEST_WORK;
}

static Manifold *next_manifold(const Search *search) {
    return &search->found->items[search->found->count];
}

// Takes the manifold that has just been written, and moves it from B's frame to the query's.
static void keep_manifold(Search *search, Vector flow) {
    const ManifoldQuery *query = search->query;
    Manifold *manifold = next_manifold(search);
    Transform frame = {vector_add(query->b.transform.position, search->shift),
                       query->b.transform.rotation};
    double thickness = greater(search->piece.inner_radius, DEEP * query->scale);
    search->found->is_deep |= manifold_gap(manifold) < -DEEP * thickness;
    manifold->normal = rotation_apply(frame.rotation, manifold->normal);
    manifold->face_normal = rotation_apply(frame.rotation, manifold->face_normal);
    manifold->flow = rotation_apply(frame.rotation, flow);
    manifold->shift = search->shift;
    for (int index = 0; index < 2; index++) {
        manifold->anchors[index] = transform_apply(frame, manifold->anchors[index]);
        manifold->gaps[index] -= query->skin;
    }
    if (++search->found->count > MOST_MANIFOLDS) {
        drop_least_useful(search);
    }
}

static void test_pieces(Search *search, const Convex *piece, Pieces others) {
    const ConvexQuery *query = &search->convex;
    Vector middle =
        vector_add_scaled(transform_apply(search->a_in_b, piece->center), query->travel, 0.5);
    double own_reach = piece->outer_radius + query->margin + search->half_travel;
    bool is_placed = false;
    search->work += others.count;
    for (int index = 0; index < others.count; index++) {
        const Convex *other = &others.items[index];
        double reach = own_reach + other->outer_radius;
        if (others.count > 1 &&
            vector_square(vector_subtract(middle, other->center)) > reach * reach) {
            continue;
        }
        if (!is_placed) {
            place_piece(search, piece);
            is_placed = true;
        }
        search->work += TEST_WORK + CORNER_WORK * (piece->count + other->count);
        if (convex_manifold(&search->piece, other, query, next_manifold(search))) {
            keep_manifold(search, (Vector){0, 0});
        }
    }
}

// Whether one end of an edge juts out, toward the edge's right if `side` is 1 and its left if -1.
// The end of a polyline does.
static bool is_corner(const Outline *outline, uint32_t index, int end, double side) {
    uint32_t neighbours[2];
    edge_tree_neighbours(outline, index, neighbours);
    Vector own = edge_direction(outline->edges[index]);
    Vector other = edge_direction(outline->edges[neighbours[end]]);
    double turn = side * (end ? vector_cross(own, other) : vector_cross(other, own));
    return turn > 0 || neighbours[end] == index || (turn == 0 && !(vector_dot(own, other) > 0));
}

// Consecutive edges of an outline that are met as one.
typedef struct {
    const Outline *outline;
    uint32_t ends[2]; // the first and the last
    Edge chord;
} Run;

// Whether the piece may reach an end of the run that juts out.
static bool may_meet_corner(const Search *search, const Run *run, double side) {
    const Convex *piece = &search->piece;
    Vector middle = vector_add_scaled(piece->center, search->convex.travel, 0.5);
    double reach = piece->outer_radius + search->convex.margin + search->half_travel;
    for (int end = 0; end < 2; end++) {
        Vector offset = vector_subtract(end ? run->chord.to : run->chord.from, middle);
        if (vector_square(offset) < reach * reach &&
            is_corner(run->outline, run->ends[end], end, side)) {
            return true;
        }
    }
    return false;
}

// A piece that juts out over a peak is behind the lines of that peak's undersides. But no edge then
// lies between its centre and the point of the manifold that has just been written.
static bool only_seems_to_overlap(const Search *search, const Outline *outline) {
    const Convex *piece = &search->piece;
    const Manifold *manifold = next_manifold(search);
    int deeper = manifold->count == 2 && manifold->gaps[1] < manifold->gaps[0];
    return piece->count > 1 && manifold->gaps[deeper] < -(piece->radius + search->convex.slop) &&
           edge_tree_edge_near(outline, (Edge){piece->center, manifold->anchors[deeper]}, 0,
                               search->query->budget) == NO_EDGE;
}

static bool is_behind(Edge edge, Vector point) {
    return vector_cross(edge_direction(edge), vector_subtract(point, edge.from)) > 0;
}

// An edge of a loop is met only from outside, and one of a polyline from the side of the piece.
static void test_edge(Search *search, const Run *run, const Edge *move) {
    const Convex *piece = &search->piece;
    Edge edge = run->chord;
    Vector offset = vector_subtract(piece->center, edge.from);
    bool is_flipped = is_behind(edge, piece->center);
    if (is_flipped && edge_tree_is_loop_edge(run->outline, run->ends[0])) {
        return;
    }
    ConvexQuery query = search->convex;
    Vector flow = {0, 0};
    if (move) {
        flow = edge_point(*move, edge_fraction(edge, piece->center));
        query.travel = vector_add_scaled(query.travel, flow, -search->query->flow_share);
    }
    edge = is_flipped ? (Edge){edge.to, edge.from} : edge;
    Vector normal =
        vector_equal(edge.from, edge.to) ? vector_unit(offset, (Vector){1, 0}) : edge_outward(edge);
    bool has_corner =
        piece->count > 1 && (move || may_meet_corner(search, run, is_flipped ? -1 : 1));
    search->work +=
        has_corner ? 2 * TEST_WORK + CORNER_WORK * piece->count : TEST_WORK + piece->count;
    if (edge_manifold(piece, edge, normal, has_corner, &query, next_manifold(search)) &&
        (has_corner || !only_seems_to_overlap(search, run->outline))) {
        keep_manifold(search, flow);
    }
}

static bool bounds_contain(Bounds outer, Bounds inner) {
    return vector_is_zero(bounds_offset(outer, inner.low)) &&
           vector_is_zero(bounds_offset(outer, inner.high));
}

// How the edges of a BVH node bulge behind their chord, which they do where the outline is concave.
typedef struct {
    double sagittas[2]; // as the points at a third and at two thirds of the way suggest
    double length;      // of the chord
} Bulge;

// Returns whether the edges are evenly spaced, as those of a flattened curve are.
static bool measure_bulge(const Edge *edges, uint32_t count, Bulge *bulge) {
    Vector direction = vector_subtract(edges[count - 1].to, edges->from);
    double square = vector_square(direction);
    double evenly = vector_square(edge_direction(*edges)) * count * count;
    if (!(fabs(evenly - square) < square / 4)) {
        return false;
    }
    bulge->length = sqrt(square);
    for (uint32_t side = 0; side < 2; side++) {
        uint32_t index = count * (side + 1) / 3;
        Vector offset = vector_subtract(edges[index].from, edges->from);
        double along = vector_dot(offset, direction) / square;
        if (!(fabs(along * count - index) < 0.05 * count)) {
            return false;
        }
        bulge->sagittas[side] =
            vector_cross(direction, offset) / (4 * bulge->length * along * (1 - along));
    }
    return true;
}

static void test_arc(Search *search, const Run *run) {
    const Outline *outline = run->outline;
    const bool has_corners[] = {is_corner(outline, run->ends[0], 0, 1),
                                is_corner(outline, run->ends[1], 1, 1)};
    Vector middle = outline->edges[(run->ends[0] + run->ends[1] + 1) / 2].from;
    search->work += 2 * TEST_WORK;
    if (arc_manifold(&search->piece, run->chord, middle, has_corners, &search->convex,
                     next_manifold(search))) {
        keep_manifold(search, (Vector){0, 0});
    }
}

// Whether a polygon may meet the chord of an arc in its place. A long path would otherwise meet
// hundreds of edges. The chord of a concave arc lies in front of it, so it will do from afar and no
// hit comes late. A convex arc whose ends both face away cannot be met at all.
static bool chord_will_do(const Search *search, const Run *run, const EdgeNode *node,
                          double sagitta) {
    Vector center = search->piece.center;
    if (sagitta < 0) {
        return is_behind(run->chord, center) &&
               is_behind(run->outline->edges[run->ends[0]], center) &&
               is_behind(run->outline->edges[run->ends[1]], center);
    }
    double far = sagitta / FAR_TOLERANCE + search->piece.outer_radius;
    return vector_square(bounds_offset(node->bounds, center)) > far * far;
}

// A flattened curve has hundreds of short edges. Where all those of a BVH node lie on a shallow
// circular arc, a disc meets that arc, and any other piece may meet its chord. Returns whether they
// did.
static bool test_curve(Search *search, const Outline *outline, const EdgeNode *node) {
    const Edge *edges = outline->edges + node->first;
    Bulge bulge;
    if (node->count < 3 || node->first + node->count > outline->loop_edge_count ||
        !measure_bulge(edges, node->count, &bulge)) {
        return false;
    }
    search->work += TEST_WORK;
    Run run = {outline,
               {node->first, node->first + node->count - 1},
               {edges->from, edges[node->count - 1].to}};
    double tolerance = CURVE_TOLERANCE * search->query->scale;
    double sagitta = greater(fabs(bulge.sagittas[0]), fabs(bulge.sagittas[1]));
    Chain chain = edge_tree_chain_of(outline, node->first);
    if (node->first + node->count > chain.first + chain.count ||
        !bounds_contain(bounds_grow(edge_bounds(run.chord), sagitta + tolerance), node->bounds)) {
        return false;
    }
    bool is_arc =
        sagitta < bulge.length / 16 &&
        fabs(bulge.sagittas[0] - bulge.sagittas[1]) < lesser(tolerance, sagitta / 2) &&
        bulge.length * bulge.length < 8 * sagitta * LARGEST_CURVE_RADIUS * search->query->scale;
    if (is_arc && search->piece.count == 1) {
        test_arc(search, &run);
        return true;
    }
    bool is_flat =
        sagitta < tolerance || (is_arc && chord_will_do(search, &run, node, bulge.sagittas[0]));
    if (is_flat) {
        test_edge(search, &run, NULL);
    }
    return is_flat;
}

static Bounds swept_bounds(const Search *search) {
    const Convex *piece = &search->piece;
    Bounds bounds = points_bounds(piece->points, (size_t)piece->count);
    bounds = bounds_merge(bounds, bounds_shifted(bounds, search->convex.travel));
    return bounds_grow(bounds, piece->radius + search->convex.margin);
}

// A leaf may be too short to show a curve, or hold the ends of two loops. So a few edges from this
// one, or the last few of its loop, are tried as a curve. Returns how many edges that covers.
static uint32_t test_short_curve(Search *search, const Outline *outline, uint32_t index) {
    Chain chain = edge_tree_chain_of(outline, index);
    uint32_t end = chain.first + chain.count;
    if (chain.count < SHORT_RUN) {
        return 0;
    }
    EdgeNode run = {.bounds = bounds_empty(),
                    .first = index + SHORT_RUN < end ? index : end - SHORT_RUN,
                    .count = SHORT_RUN};
    for (uint32_t edge = run.first; edge < run.first + run.count; edge++) {
        run.bounds = bounds_merge(run.bounds, edge_bounds(outline->edges[edge]));
    }
    search->work += TEST_WORK;
    return test_curve(search, outline, &run) ? run.first + run.count - index : 0;
}

static void test_leaf(Search *search, const Outline *outline, const EdgeNode *leaf, Bounds box,
                      bool has_curves) {
    const Collider *b = &search->query->b;
    for (uint32_t index = leaf->first; index < leaf->first + leaf->count; index++) {
        Edge edge = edge_displaced(outline, b->moves, index, b->phase);
        Bounds bounds = edge_bounds(edge);
        if (b->moves) {
            double later = b->phase + search->query->flow_share;
            bounds =
                bounds_merge(bounds, edge_bounds(edge_displaced(outline, b->moves, index, later)));
        }
        if (!bounds_overlap(bounds, box)) {
            continue;
        }
        uint32_t covered = has_curves ? test_short_curve(search, outline, index) : 0;
        if (covered > 0) {
            index += covered - 1;
        } else {
            test_edge(search, &(Run){outline, {index, index}, edge},
                      b->moves ? &b->moves[index] : NULL);
        }
    }
}

static void test_outline(Search *search, const Convex *piece, const Outline *outline) {
    const Collider *b = &search->query->b;
    place_piece(search, piece);
    Bounds box = swept_bounds(search);
    bool has_curves = geometry_is_faceted(b->geometry) && !b->moves;
    EdgeCursor cursor;
    cursor_start(&cursor, outline, bounds_grow(box, b->longest_move));
    for (const EdgeNode *node = cursor_next(&cursor);
         node && search->work + cursor.visits < PAIR_WORK_LIMIT; node = cursor_next(&cursor)) {
        if (has_curves && test_curve(search, outline, node)) {
            continue;
        }
        if (node_is_leaf(node)) {
            test_leaf(search, outline, node, box, has_curves && piece->count == 1);
        } else {
            cursor_descend(&cursor, node);
        }
    }
    search->work += 2 * cursor.visits;
}

// A morphing disc or capsule keeps its radius, so it is met as a piece and not as an outline.
static void test_morphing_core(Search *search, const Convex *piece, const Outline *outline) {
    const Collider *b = &search->query->b;
    Edge core = edge_displaced(outline, b->moves, 0, b->phase);
    const Vector points[] = {core.from, core.to};
    const Vector normals[] = {edge_outward(core), vector_negate(edge_outward(core))};
    double radius = b->geometry->radius;
    Convex other = {points, normals, b->geometry->point_count, radius, edge_point(core, 0.5),
                    radius, 0};
    place_piece(search, piece);
    Vector flow = edge_point(b->moves[0], edge_fraction(core, search->piece.center));
    ConvexQuery query = search->convex;
    query.travel = vector_add_scaled(query.travel, flow, -search->query->flow_share);
    if (convex_manifold(&search->piece, &other, &query, next_manifold(search))) {
        keep_manifold(search, flow);
    }
}

static void test_copy(Search *search, Pieces of_a, Pieces of_b) {
    const ManifoldQuery *query = search->query;
    Transform b = {vector_add(query->b.transform.position, search->shift),
                   query->b.transform.rotation};
    search->a_in_b = transform_relative(b, query->a.transform);
    EdgeTreeStorage storage;
    const Outline *outline = query->b.shape ? NULL : edge_tree_of(query->b.geometry, &storage);
    for (const Convex *piece = of_a.items;
         piece < of_a.items + of_a.count && search->work < PAIR_WORK_LIMIT &&
         !(query->stops_if_deep && search->found->is_deep);
         piece++) {
        if (query->b.shape) {
            test_pieces(search, piece, of_b);
        } else if (query->b.geometry->radius > 0) {
            test_morphing_core(search, piece, outline);
        } else {
            test_outline(search, piece, outline);
        }
    }
}

static void search_copies(const ManifoldQuery *query, Pieces of_a, Pieces of_b, Manifolds *found) {
    Search search;
    search.query = query;
    search.found = found;
    search.convex = (ConvexQuery){rotation_undo(query->b.transform.rotation, query->travel),
                                  query->margin + query->skin, SLOP * query->scale, query->skin};
    search.shift = (Vector){0, 0};
    search.half_travel = vector_length(query->travel) / 2;
    search.work = QUERY_WORK;
    found->count = 0;
    found->is_deep = false;
    if (!torus_wraps(query->torus)) {
        test_copy(&search, of_a, of_b);
    } else {
        double reach = search.convex.margin + query->b.longest_move;
        Bounds a = placed_bounds(&(Placed){query->a.geometry, query->a.transform});
        Tiling copies = tiling_near(query->torus, bounds_merge(a, bounds_shifted(a, query->travel)),
                                    placed_bounds(&(Placed){query->b.geometry, query->b.transform}),
                                    (Vector){reach, reach});
        for (uint32_t index = 0;
             search.work < PAIR_WORK_LIMIT && tiling_shift(&copies, index, &search.shift);
             index++) {
            search.work += TEST_WORK;
            test_copy(&search, of_a, of_b);
        }
    }
    query->budget->left -= search.work;
}

void manifolds_find(const ManifoldQuery *query, Manifolds *found) {
    const SolidShape *b = query->b.shape;
    search_copies(query, solid_shape_pieces(query->a.shape, query->b.smallest_part),
                  b ? solid_shape_pieces(b, query->a.smallest_part) : (Pieces){NULL, 0}, found);
}

void manifolds_find_of_hulls(const ManifoldQuery *query, Manifolds *found) {
    search_copies(query, (Pieces){&query->a.shape->hull, 1}, (Pieces){&query->b.shape->hull, 1},
                  found);
}
