// Tests each convex piece of A against B's pieces or against the edges of B's outline, for each
// periodic copy of B, and keeps the most useful manifolds. The work is done in B's frame.
#include "core/manifold/edge_cursor.h"
#include "core/manifold/manifold_search.h"

// Two pieces begin to cross at this share of the sum of their inner radii.
#define CROSSING 0.4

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
    search->faces[worst] = search->faces[found->count];
    search->faces[found->count].edge = NO_EDGE;
    search->work += 2 * TEST_WORK;
}

// Concave bodies that overlap deeply meet by their hulls, which would push apart a pair that only
// carries a heavy load. So their overlap is judged against the thickness of both pieces.
static double deep_overlap(const Search *search) {
    const double own = search->piece.inner_radius;
    double depth = DEEP * greater(own, DEEP * search->query->scale);
    return search->query->stops_if_deep
               ? greater(depth, CROSSING * (own + search->other_inner_radius))
               : depth;
}

void keep_manifold(Search *search, Vector flow) {
    const ManifoldQuery *query = search->query;
    Manifold *manifold = next_manifold(search);
    Transform frame = {vector_add(query->b.transform.position, search->shift),
                       query->b.transform.rotation};
    search->found->is_deep |= manifold_gap(manifold) < -deep_overlap(search);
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
            search->other_inner_radius = other->inner_radius;
            keep_manifold(search, (Vector){0, 0});
        }
    }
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
            place_piece(search, piece);
            test_outline(search, outline);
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
    search.other_inner_radius = 0;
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
