// Tests one convex piece against the edges of an outline. The many short edges of a flattened curve
// are met as a few arcs or chords.
#include "core/manifold/edge_cursor.h"
#include "core/manifold/manifold_search.h"

// These are shares of the scale.
#define CURVE_TOLERANCE 0.002
#define LINE_TOLERANCE 5e-5 // This is enough for points that were rounded to floats.
#define GRAZING 0.1         // A piece this near to the line of an edge may be sliding along it.
#define LARGEST_CURVE_RADIUS 1000.0 // A flatter curve would be too imprecise in the solver.

// From afar, a concave curve may bulge behind its chord by this share of the distance.
#define FAR_TOLERANCE 0.01

// A vertex may push in a direction that is outside those of its two edges by an angle of this sine.
#define GHOST_SINE 0.03

// An edge whose end may touch needs the separating axis test in both directions.
enum { BOTH_AXES_WORK = 4 * TEST_WORK };

enum { SHORT_RUN = 6, LONGEST_WALK = 64 }; // of edges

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

static Vector normal_toward(Edge edge, Vector point) {
    return vector_scale(edge_outward(edge), is_behind(edge, point) ? -1 : 1);
}

// Whether the piece reaches just about down to the line of an edge.
static bool grazes(const Search *search, Edge edge) {
    const Convex *piece = &search->piece;
    Vector normal = normal_toward(edge, piece->center);
    double least = INFINITY;
    for (int index = 0; index < piece->count; index++) {
        least = lesser(least, vector_dot(vector_subtract(piece->points[index], edge.from), normal));
    }
    return fabs(least - piece->radius) < GRAZING * search->query->scale;
}

// Whether the manifold that has just been written has a face of the piece against a vertex which
// that face cannot reach, because the next edge is in its way. A box that slides over a hill would
// be stopped by such a vertex. A piece that is at rest or is landing may need the manifold.
static bool is_ghost_collision(const Search *search, const Run *run) {
    const Manifold *manifold = next_manifold(search);
    Vector own = edge_direction(run->chord);
    double slant = vector_dot(own, manifold->normal);
    if (!manifold->a_is_reference || search->half_travel <= search->convex.slop ||
        fabs(slant) <= GHOST_SINE * vector_length(own)) {
        return false;
    }
    const Collider *b = &search->query->b;
    int end = slant < 0;
    uint32_t neighbours[2];
    edge_tree_neighbours(run->outline, run->ends[end], neighbours);
    Edge next = edge_displaced(run->outline, b->moves, neighbours[end], b->phase);
    double approach = vector_dot(edge_direction(next), manifold->normal) * (end ? -1 : 1);
    return neighbours[end] != run->ends[end] &&
           approach > GHOST_SINE * vector_length(edge_direction(next)) &&
           grazes(search, run->chord);
}

// Notes the edge of the manifold that has just been written, if a round part could roll off its
// end.
static void note_face(Search *search, const Run *run) {
    const Manifold *manifold = next_manifold(search);
    if (!manifold->a_is_reference && isfinite(manifold->low) && run->ends[0] == run->ends[1] &&
        !vector_equal(run->chord.from, run->chord.to)) {
        search->faces[search->found->count] = (Face){run->ends[0], manifold->anchors[0]};
    }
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
        has_corner ? BOTH_AXES_WORK + CORNER_WORK * piece->count : TEST_WORK + piece->count;
    if (edge_manifold(piece, edge, normal, has_corner, &query, next_manifold(search)) &&
        !(has_corner ? is_ghost_collision(search, run)
                     : only_seems_to_overlap(search, run->outline))) {
        note_face(search, run);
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

static Vector middle_vertex(const Run *run) {
    return run->outline->edges[(run->ends[0] + run->ends[1] + 1) / 2].from;
}

static void test_arc(Search *search, const Run *run) {
    const Outline *outline = run->outline;
    const bool has_corners[] = {is_corner(outline, run->ends[0], 0, 1),
                                is_corner(outline, run->ends[1], 1, 1)};
    search->work += 2 * TEST_WORK;
    if (arc_manifold(&search->piece, run->chord, middle_vertex(run), has_corners, &search->convex,
                     next_manifold(search))) {
        keep_manifold(search, (Vector){0, 0});
    }
}

static void test_corners(Search *search, const Run *run) {
    Manifold corners[2];
    int count =
        corner_manifolds(&search->piece, run->chord, middle_vertex(run), &search->convex, corners);
    search->work += 2 * TEST_WORK + CORNER_WORK * search->piece.count;
    for (int index = 0; index < count; index++) {
        *next_manifold(search) = corners[index];
        if (!only_seems_to_overlap(search, run->outline)) {
            keep_manifold(search, (Vector){0, 0});
        }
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
// circular arc, a disc meets that arc. Any other piece may meet its chord or, if the arc is
// concave, meet the arc with its corners. Returns whether the node has been dealt with.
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
        return true;
    }
    if (is_arc && bulge.sagittas[0] > 0 && !may_meet_corner(search, &run, 1)) {
        test_corners(search, &run);
        return true;
    }
    return false;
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

// How far the outline goes on in front of the line of an edge, past one of its ends and with the
// piece on the same side of it. The walk stops once it has found `enough`.
static double covered_length(Search *search, const Outline *outline, uint32_t index, int end,
                             double enough) {
    const Collider *b = &search->query->b;
    const Vector center = search->piece.center;
    const Edge edge = edge_displaced(outline, b->moves, index, b->phase);
    const bool is_flipped = is_behind(edge, center);
    const Vector joint = end ? edge.to : edge.from;
    const Vector normal = normal_toward(edge, center);
    const Vector along = vector_scale(vector_left(edge_outward(edge)), end ? 1 : -1);
    double length = 0;
    for (int count = 0; count < LONGEST_WALK && length < enough; count++) {
        uint32_t neighbours[2];
        edge_tree_neighbours(outline, index, neighbours);
        Edge next = edge_displaced(outline, b->moves, neighbours[end], b->phase);
        Vector offset = vector_subtract(end ? next.to : next.from, joint);
        search->work += CORNER_WORK;
        if (neighbours[end] == index || vector_dot(offset, along) <= length ||
            is_behind(next, center) != is_flipped ||
            vector_dot(offset, normal) < -LINE_TOLERANCE * search->query->scale) {
            break;
        }
        length = vector_dot(offset, along);
        index = neighbours[end];
    }
    return length;
}

// Only a few of the short edges of a curve are kept, and a round body would hit their ends as if
// they were corners. So each face is lengthened along the body's way, for as far as the
// outline itself stands in front of it.
static void lengthen_face(Search *search, const Outline *outline, Face face, Manifold *manifold) {
    const uint32_t index = face.edge;
    const Collider *b = &search->query->b;
    const ConvexQuery *query = &search->convex;
    const Edge edge = edge_displaced(outline, b->moves, index, b->phase);
    const Vector along = vector_left(edge_outward(edge));
    const double slide = vector_dot(query->travel, along);
    double from = vector_dot(vector_subtract(edge.from, face.anchor), along);
    double to = vector_dot(vector_subtract(edge.to, face.anchor), along);
    double before = from - (lesser(slide, 0) - query->margin);
    double after = greater(slide, 0) + query->margin - to;
    from -= before > 0 ? covered_length(search, outline, index, 0, before) : 0;
    to += after > 0 ? covered_length(search, outline, index, 1, after) : 0;
    bool is_flipped = is_behind(edge, search->piece.center);
    manifold_lengthen(manifold, is_flipped ? -to : from, is_flipped ? -from : to);
}

void test_outline(Search *search, const Outline *outline) {
    const Collider *b = &search->query->b;
    for (int index = 0; index <= MOST_MANIFOLDS; index++) {
        search->faces[index].edge = NO_EDGE;
    }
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
            test_leaf(search, outline, node, box, has_curves);
        } else {
            cursor_descend(&cursor, node);
        }
    }
    search->work += 2 * cursor.visits;
    for (int index = 0; index < search->found->count; index++) {
        if (search->faces[index].edge != NO_EDGE) {
            lengthen_face(search, outline, search->faces[index], &search->found->items[index]);
        }
    }
}
