// Descends a tree of the points with a list of the edges that may be nearest to some point of the
// node. The list shrinks on the way, and each leaf tries what is left of it by brute force in SIMD.
#include "core/force/nearest_edges.h"

#include "core/narrow_phase/edge_tree.h"

enum { MOST_EDGES = 1024, MOST_COPIES = 16, SHORT_LIST = 6, BLOCKS = POINT_BATCH / LANES };

static_assert(MOST_EDGES * MOST_COPIES <= UINT16_MAX, "a list must hold the index of any edge");

typedef struct {
    NearestEdges *scratch;
    const NearestEdgeQuery *query;
    Bounds bounds; // of the shape
    Vector origin;
} Search;

// A list is in rising order, so the latest edge to win a comparison is the highest. Past its count,
// it repeats an edge up to a whole number of lanes.
typedef struct {
    uint16_t *edges;
    size_t count;
} Candidates;

typedef struct {
    Floats x;
    Floats y;
} Offsets;

// Returns the offsets to points from the nearest points of segments. It is given their offsets from
// the segments' starts.
static inline Offsets offsets_from(Offsets point, Offsets direction, Floats inverse_square) {
    Floats along = (point.x * direction.x + point.y * direction.y) * inverse_square;
    along = lanes_lesser(lanes_greater(along, lanes_all(0)), lanes_all(1));
    return (Offsets){point.x - along * direction.x, point.y - along * direction.y};
}

#define COLUMNS_OF(edges, field)                                                                   \
    lanes_transpose((edges)[0]->field, (edges)[1]->field, (edges)[2]->field, (edges)[3]->field)

static inline Offsets offsets_select(Masks which, const Floats if_true[2], Offsets if_false) {
    return (Offsets){lanes_select(which, if_true[0], if_false.x),
                     lanes_select(which, if_true[1], if_false.y)};
}

// Returns the signed distances of four points from their nearest edges. At a corner, the sum of the
// two edges' normals tells inside from outside (the pseudo-normal).
static inline Floats signed_distances(const MeasuredEdge *const edges[LANES], Offsets points,
                                      Offsets *normals) {
    Columns segment = COLUMNS_OF(edges, segment);
    Columns side = COLUMNS_OF(edges, side);
    Columns corners = COLUMNS_OF(edges, corners);
    Offsets start = {points.x - segment.column[0], points.y - segment.column[1]};
    Offsets direction = {segment.column[2], segment.column[3]};
    Floats along = (start.x * direction.x + start.y * direction.y) * side.column[2];
    Offsets outward = {side.column[0], side.column[1]};
    outward = offsets_select(along <= 0, corners.column, outward);
    outward = offsets_select(along >= 1, corners.column + 2, outward);
    Offsets offset = offsets_from(start, direction, side.column[2]);
    Floats distance = lanes_root(offset.x * offset.x + offset.y * offset.y);
    Masks is_behind = offset.x * outward.x + offset.y * outward.y < 0;
    Masks has_inside = side.column[3] > 0;
    // The edge's own normal is exact even for a point that all but lies on it.
    Masks faces_side = ((along > 0) & (along < 1)) | (distance == 0);
    Floats sign = lanes_select(is_behind & ~has_inside, lanes_all(-1), lanes_all(1));
    const Floats facing[] = {side.column[0] * sign, side.column[1] * sign};
    distance = lanes_select(is_behind & has_inside, -distance, distance);
    Floats inverse = 1 / lanes_select(faces_side, lanes_all(1), distance);
    *normals =
        offsets_select(faces_side, facing, (Offsets){offset.x * inverse, offset.y * inverse});
    return distance;
}

static void report_batch(const Search *search, const Circle *points, size_t count,
                         const Offsets *blocks, const Floats *winners) {
    Separations separations;
    for (size_t first = 0; first < count; first += LANES, blocks++, winners++) {
        const MeasuredEdge *edges[LANES];
        for (int lane = 0; lane < LANES; lane++) {
            edges[lane] = &search->scratch->edges.items[(int)(*winners)[lane]];
        }
        Offsets normals;
        Floats gaps = signed_distances(edges, *blocks, &normals) -
                      (float)search->query->shape.geometry->radius;
        memcpy(separations.x + first, &normals.x, sizeof(Floats));
        memcpy(separations.y + first, &normals.y, sizeof(Floats));
        memcpy(separations.gap + first, &gaps, sizeof(Floats));
    }
    search->query->on_batch(search->query->context, points, &separations, count);
}

static void measure_batch(const Search *search, const Circle *points, size_t count,
                          Candidates candidates) {
    const NearestEdges *scratch = search->scratch;
    size_t block_count = (count + LANES - 1) / LANES;
    Offsets blocks[BLOCKS];
    Floats least[BLOCKS];
    Floats winners[BLOCKS]; // the nearest edges so far
    for (size_t block = 0; block < block_count; block++) {
        Floats lanes[LANES];
        for (size_t lane = 0; lane < LANES; lane++) {
            size_t index = block * LANES + lane;
            lanes[lane] = lanes_load(&points[index < count ? index : 0]);
        }
        Columns columns = lanes_transpose(lanes[0], lanes[1], lanes[2], lanes[3]);
        blocks[block] = (Offsets){columns.column[0] - (float)search->origin.x,
                                  columns.column[1] - (float)search->origin.y};
        least[block] = lanes_all(INFINITY);
        winners[block] = lanes_all(0);
    }
    for (size_t place = 0; place < candidates.count; place++) {
        const MeasuredEdge *edge = &scratch->edges.items[candidates.edges[place]];
        Floats segment = edge->segment;
        Offsets direction = {lanes_all(segment[2]), lanes_all(segment[3])};
        Floats inverse = lanes_all(edge->side[2]);
        Masks label = (Masks)lanes_all(candidates.edges[place]);
        for (size_t block = 0; block < block_count; block++) {
            Offsets start = {blocks[block].x - segment[0], blocks[block].y - segment[1]};
            Offsets offset = offsets_from(start, direction, inverse);
            Floats square = offset.x * offset.x + offset.y * offset.y;
            Masks if_nearer = label & (square < least[block]);
            winners[block] = lanes_greater(winners[block], (Floats)if_nearer);
            least[block] = lanes_lesser(least[block], square);
        }
    }
    report_batch(search, points, count, blocks, winners);
}

// Stores, for each four candidates, their directions to the point and their distances from it.
// Returns the place of the nearest.
static size_t measure_candidates(const Search *search, Vector point, Candidates candidates) {
    const MeasuredEdge *all = search->scratch->edges.items;
    Floats *stored = search->scratch->offsets.items;
    Floats least = lanes_all(INFINITY);
    Floats winners = lanes_all(0);
    point = vector_subtract(point, search->origin);
    for (int place = 0; place < (int)candidates.count; place += LANES, stored += 3) {
        const uint16_t *edges = candidates.edges + place;
        Columns four = lanes_transpose(all[edges[0]].segment, all[edges[1]].segment,
                                       all[edges[2]].segment, all[edges[3]].segment);
        Offsets start = {(float)point.x - four.column[0], (float)point.y - four.column[1]};
        Offsets direction = {four.column[2], four.column[3]};
        Offsets offset =
            offsets_from(start, direction,
                         1 / (direction.x * direction.x + direction.y * direction.y + FLT_MIN));
        Floats distance = lanes_root(offset.x * offset.x + offset.y * offset.y);
        Floats inverse = 1 / (distance + FLT_MIN);
        stored[0] = offset.x * inverse;
        stored[1] = offset.y * inverse;
        stored[2] = distance;
        winners = lanes_greater(winners, (Floats)((Masks)lanes_all(place) & (distance < least)));
        least = lanes_lesser(least, distance);
    }
    Floats lowest = lanes_lesser(least, SHUFFLE(least, least, 2, 3, 0, 1));
    lowest = lanes_lesser(lowest, SHUFFLE(lowest, lowest, 1, 0, 3, 2));
    int lane = __builtin_ctz(lanes_bits(least == lowest));
    return (size_t)winners[lane] + lane;
}

static double gap_at(const Search *search, Vector point, uint16_t nearest) {
    const MeasuredEdge *edge = &search->scratch->edges.items[nearest];
    point = vector_subtract(point, search->origin);
    Offsets unused;
    Floats distances = signed_distances((const MeasuredEdge *[]){edge, edge, edge, edge},
                                        (Offsets){lanes_all(point.x), lanes_all(point.y)}, &unused);
    return distances[0] - search->query->shape.geometry->radius;
}

static Candidates padded(Candidates candidates) {
    for (size_t lane = 0; lane < LANES; lane++) {
        candidates.edges[candidates.count + lane] = candidates.edges[0];
    }
    return candidates;
}

// The distance from an edge is convex, so within the box it is at least its tangent plane at the
// box's centre. The distance from the nearest edge is at most its own tangent plane plus a term for
// the curvature. An edge is dropped if the first bound exceeds the second all over the box.
// Returns no edges if the whole box is out of reach.
static Candidates narrow(const Search *search, Bounds box, Candidates wide) {
    const Floats *stored = search->scratch->offsets.items;
    Candidates kept = {wide.edges + wide.count + LANES, 0};
    Vector half = bounds_half(box);
    double radius = vector_length(half);
    size_t best = measure_candidates(search, bounds_center(box), wide);
    const Floats *own = stored + 3 * (best / LANES);
    float x = own[0][best % LANES];
    float y = own[1][best % LANES];
    float distance = own[2][best % LANES];
    double far = search->query->reach + radius;
    if (distance > far && gap_at(search, bounds_center(box), wide.edges[best]) > far) {
        return kept;
    }
    float limit = distance + (float)lesser(radius * radius / (2 * distance + DBL_MIN), 2 * radius);
    for (size_t place = 0; place < wide.count; place += LANES, stored += 3) {
        Floats lowest = stored[2] - lanes_absolute(stored[0] - x) * (float)half.x -
                        lanes_absolute(stored[1] - y) * (float)half.y;
        unsigned bits = lanes_bits(lowest <= limit);
        for (size_t lane = 0; lane < LANES && place + lane < wide.count; lane++) {
            kept.edges[kept.count] = wide.edges[place + lane];
            kept.count += bits >> lane & 1;
        }
    }
    return padded(kept);
}

static bool is_out_of_reach(const Search *search, Bounds box) {
    const NearestEdgeQuery *query = search->query;
    Bounds bounds = search->bounds;
    Vector offset = vector_subtract(bounds_center(box), bounds_center(bounds));
    Vector gaps = vector_subtract(vector_absolute(torus_shortest(query->torus, offset)),
                                  vector_add(bounds_half(box), bounds_half(bounds)));
    return gaps_square(gaps) > query->reach * query->reach;
}

// A box that is much wider than the shape drops few edges, so the list is not narrowed for it.
static void visit(const Search *search, const PointNode *node, Candidates candidates) {
    if (is_out_of_reach(search, node->bounds)) {
        return;
    }
    double size = search->query->shape.geometry->size;
    bool is_small = vector_square(bounds_extent(node->bounds)) < size * size;
    if (candidates.count > SHORT_LIST && (is_small || node->size == 1)) {
        candidates = narrow(search, node->bounds, candidates);
    }
    if (candidates.count > 0 && node->size > 1) {
        visit(search, node + 1, candidates);
        visit(search, node + 1 + node[1].size, candidates);
    } else if (candidates.count > 0) {
        for (uint32_t done = 0; done < node->count; done += POINT_BATCH) {
            measure_batch(search, search->query->points + node->first + done,
                          (size_t)lesser(node->count - done, POINT_BATCH), candidates);
        }
    }
}

static void add_copy(const Search *search, const Outline *outline, Transform transform) {
    NearestEdges *scratch = search->scratch;
    MeasuredEdge *edges = scratch->edges.items + scratch->edges.count;
    for (uint32_t index = 0; index < outline->edge_count; index++) {
        Edge edge = edge_placed(transform, outline->edges[index]);
        Vector direction = edge_direction(edge);
        Vector start = vector_subtract(edge.from, search->origin);
        Vector outward = edge_outward(edge);
        const double segment[] = {start.x, start.y, direction.x, direction.y};
        const double side[] = {outward.x, outward.y, 1 / (vector_square(direction) + FLT_MIN),
                               edge_tree_is_loop_edge(outline, index)};
        ARRAY_APPEND(&scratch->edges,
                     (MeasuredEdge){lanes_narrow(segment), lanes_narrow(side), {0}});
    }
    for (uint32_t index = 0; index < outline->loop_count; index++) {
        MeasuredEdge *loop = edges + outline->chains[index].first;
        uint32_t last = outline->chains[index].count - 1;
        for (uint32_t edge = 0; edge <= last; edge++) {
            Floats before = loop[edge > 0 ? edge - 1 : last].side;
            Floats own = loop[edge].side;
            Floats after = loop[edge < last ? edge + 1 : 0].side;
            loop[edge].corners = SHUFFLE(before, after, 0, 1, 4, 5) + SHUFFLE(own, own, 0, 1, 0, 1);
        }
    }
}

bool nearest_edges_accepts(Placed shape, const Torus *torus) {
    Vector extent = bounds_extent(placed_bounds(&shape));
    return geometry_edge_count(shape.geometry) <= MOST_EDGES &&
           (torus->size.x == 0 || extent.x < torus->size.x) &&
           (torus->size.y == 0 || extent.y < torus->size.y);
}

static bool reserve(NearestEdges *scratch, size_t count) {
    scratch->edges.count = 0;
    return ARRAY_RESERVE(&scratch->edges, count) &&
           ARRAY_RESERVE(&scratch->offsets, count + LANES) &&
           ARRAY_RESERVE(&scratch->lists, (count + LANES) * (POINT_TREE_DEPTH + 2));
}

// The nearest copy of anything is within half of the torus.
static double margin_along(double reach, double size) {
    return size > 0 ? lesser(reach, size / 2) : reach;
}

bool nearest_edges_measure(NearestEdges *scratch, const NearestEdgeQuery *query) {
    const Torus *torus = query->torus;
    Bounds bounds = placed_bounds(&query->shape);
    Vector margin = {margin_along(query->reach, torus->size.x),
                     margin_along(query->reach, torus->size.y)};
    Tiling copies = tiling_near(torus, query->tree->items->bounds, bounds, margin);
    assert(nearest_edges_accepts(query->shape, torus));
    EdgeTreeStorage storage;
    const Outline *outline = edge_tree_of(query->shape.geometry, &storage);
    // Making room for every copy at once spares an allocation when the shape first nears a seam.
    if (!reserve(scratch, outline->edge_count * (size_t)(torus_wraps(torus) ? MOST_COPIES : 1))) {
        return false;
    }
    // The origin is a float, so that the points are measured from it without a second rounding.
    Floats center =
        lanes_narrow((double[]){bounds_center(bounds).x, bounds_center(bounds).y, 0, 0});
    Search search = {scratch, query, bounds, {center[0], center[1]}};
    Vector shift;
    for (uint32_t index = 0; index < MOST_COPIES && tiling_shift(&copies, index, &shift); index++) {
        add_copy(&search, outline, placed_shifted(&query->shape, shift).transform);
    }
    Candidates all = {scratch->lists.items, scratch->edges.count};
    for (size_t index = 0; index < all.count; index++) {
        all.edges[index] = (uint16_t)index;
    }
    if (all.count > 0) {
        visit(&search, query->tree->items, padded(all));
    }
    return true;
}

void nearest_edges_free(NearestEdges *scratch) {
    ARRAY_FREE(&scratch->edges);
    ARRAY_FREE(&scratch->lists);
    ARRAY_FREE(&scratch->offsets);
}
