// Iterated snap noding, a relative of snap rounding. Each pass finds crossings and near misses, and
// splits the edges there. The candidates come from sweep and prune or, where the edges' boxes are
// too crowded for that, from a partition of the plane.
#include "core/polygon/noding.h"

#include "core/polygon/box_sweep.h"
#include "core/polygon/bucket_sort.h"
#include "core/polygon/partition_search.h"

#include <string.h>

// Rerouted edges can make new crossings, so passes repeat. Where crossings are closer together than
// the weld distance this might never end, so each later pass halves that distance.
enum { FULL_WELD_PASSES = 4, MOST_PASSES = 40, FINEST_WELD = 2 };
enum { LISTING_WORK = 6, MEETING_WORK = 25, SPLIT_WORK = 40, MOST_TESTS_PER_EDGE = 96 };

// A bitmap of the lattice has this many rows and columns, each 2^MAP_SHIFT steps wide.
enum { MAP_SIDE = 64, MAP_SHIFT = 24 };

// A vertex that an edge must pass through.
typedef struct {
    uint32_t edge;
    uint32_t vertex;
    uint32_t
        crosser; // The edge whose crossing made the vertex, or NO_INDEX if it was there before.
} Split;

typedef struct {
    PlanarGraph *graph;
    ARRAY(Split) splits;
    ARRAY(KeyedIndex) order;   // of the splits, by edge and then along it
    ARRAY(GraphEdge) replaced; // the edges that are being split, as they were
    ARRAY(EdgeBox) boxes;
    ARRAY(uint32_t) items; // For each box, an edge, or a vertex counted on from the last edge.
    size_t edge_count;     // The original edges, plus one for each crossing.
    int32_t margin;
    // A coarse bitmap of where the unchecked edges lie. After the first pass they are few.
    uint64_t unchecked_map[MAP_SIDE];
} Noder;

static bool passes_near(const PlanarGraph *graph, uint32_t index, uint32_t vertex) {
    LatticePoint from = graph_point(graph, graph->edges.items[index].from);
    LatticePoint to = graph_point(graph, graph->edges.items[index].to);
    LatticePoint point = graph_point(graph, vertex);
    double side = (double)lattice_side(from, to, point);
    // Only an obtuse angle counts. Both new edges are then shorter, so rerouting terminates.
    return side * side <= graph->weld * graph->weld * (double)lattice_dot(from, to, to) &&
           lattice_dot(point, from, to) < 0;
}

static bool add_split(Noder *noder, Split split) {
    const PlanarGraph *graph = noder->graph;
    const GraphEdge *edge = &graph->edges.items[split.edge];
    return split.vertex == edge->from || split.vertex == edge->to ||
           (budget_spend(graph->budget, SPLIT_WORK) &&
            budget_allocated(graph->budget, ARRAY_PUSH(&noder->splits, split)));
}

static bool check_edge_and_vertex(void *context, uint32_t edge, uint32_t vertex) {
    Noder *noder = context;
    return !passes_near(noder->graph, edge, vertex) ||
           add_split(noder, (Split){edge, vertex, NO_INDEX});
}

// Tests whether two edges cross, with each end more than the margin from the other edge's line.
static inline bool cross_beyond(const LatticePoint ends[4], int32_t margin) {
    return lattice_straddles(ends[0], ends[1], ends[2], ends[3], margin) &&
           lattice_straddles(ends[2], ends[3], ends[0], ends[1], margin);
}

static bool add_crossing(Noder *noder, uint32_t first, uint32_t second,
                         const LatticePoint ends[4]) {
    PlanarGraph *graph = noder->graph;
    double start = (double)lattice_side(ends[2], ends[3], ends[0]);
    double end = (double)lattice_side(ends[2], ends[3], ends[1]);
    Edge edge = {lattice_vector(ends[0]), lattice_vector(ends[1])};
    if (!graph_reserve(graph, 1, 0)) {
        return false;
    }
    size_t count = graph->vertices.count;
    uint32_t vertex =
        graph_vertex(graph, lattice_round(graph->lattice, edge_point(edge, start / (start - end))));
    bool is_new = vertex == count;
    noder->edge_count += is_new;
    return budget_check_edges(graph->budget, noder->edge_count) &&
           add_split(noder, (Split){first, vertex, is_new ? second : NO_INDEX}) &&
           add_split(noder, (Split){second, vertex, is_new ? first : NO_INDEX});
}

// If an edge passes close to the other's end, their crossing is left for the next pass, because
// they may no longer cross once it is rerouted.
static bool check_two_edges(void *context, uint32_t first, uint32_t second) {
    Noder *noder = context;
    const PlanarGraph *graph = noder->graph;
    const GraphEdge *a = &graph->edges.items[first];
    const GraphEdge *b = &graph->edges.items[second];
    // Edges that follow each other from left to right cannot fold back.
    if (!(a->is_unchecked || b->is_unchecked) || a->to == b->from || b->to == a->from) {
        return true;
    }
    const uint32_t vertices[] = {a->from, a->to, b->from, b->to};
    const LatticePoint ends[] = {graph_point(graph, a->from), graph_point(graph, a->to),
                                 graph_point(graph, b->from), graph_point(graph, b->to)};
    if (!lattice_edges_may_meet(ends[0], ends[1], ends[2], ends[3], noder->margin)) {
        return true;
    }
    graph->budget->work.left -= MEETING_WORK;
    size_t count = noder->splits.count;
    bool cross_clearly = cross_beyond(ends, noder->margin);
    for (size_t end = 0; !cross_clearly && end < COUNT_OF(vertices); end++) {
        if (!check_edge_and_vertex(noder, end < 2 ? second : first, vertices[end])) {
            return false;
        }
    }
    bool cross = cross_clearly || (noder->splits.count == count && cross_beyond(ends, 0));
    return !cross || add_crossing(noder, first, second, ends);
}

static bool check_items(void *context, uint32_t first_box, uint32_t second_box) {
    Noder *noder = context;
    uint32_t edge_count = (uint32_t)noder->graph->edges.count;
    uint32_t first = noder->items.items[first_box];
    uint32_t second = noder->items.items[second_box];
    if (second < edge_count) {
        return check_two_edges(noder, first, second);
    }
    return first >= edge_count || check_edge_and_vertex(noder, first, second - edge_count);
}

static int map_cell(int32_t coordinate) {
    return coordinate >> MAP_SHIFT < MAP_SIDE ? coordinate >> MAP_SHIFT : MAP_SIDE - 1;
}

static uint64_t map_columns(EdgeBox box) {
    return (UINT64_C(2) << map_cell(box.high.x)) - (UINT64_C(1) << map_cell(box.low.x));
}

static EdgeBox box_between(const Noder *noder, uint32_t from, uint32_t to) {
    return edge_box(graph_point(noder->graph, from), graph_point(noder->graph, to), noder->margin);
}

static void map_as_unchecked(Noder *noder, EdgeBox box) {
    for (int row = map_cell(box.low.y); row <= map_cell(box.high.y); row++) {
        noder->unchecked_map[row] |= map_columns(box);
    }
}

static void list_if_near_unchecked(Noder *noder, size_t item, EdgeBox box) {
    int low = map_cell(box.low.y);
    int high = map_cell(box.high.y);
    uint64_t columns = noder->unchecked_map[low] | noder->unchecked_map[high];
    for (int row = low + 1; row < high; row++) {
        columns |= noder->unchecked_map[row];
    }
    noder->items.items[noder->items.count] = (uint32_t)item;
    noder->boxes.items[noder->items.count] = box;
    noder->items.count += (columns & map_columns(box)) != 0;
}

// Lists the edges, and then the vertices of polylines, which may have no edge.
static void list_items(Noder *noder) {
    const PlanarGraph *graph = noder->graph;
    noder->items.count = 0;
    for (size_t index = 0; index < graph->edges.count; index++) {
        GraphEdge edge = graph->edges.items[index];
        if (graph_edge_is_noded(edge)) {
            list_if_near_unchecked(noder, index, box_between(noder, edge.from, edge.to));
        }
    }
    for (uint32_t index = 0; index < graph->vertices.count; index++) {
        if (graph->vertices.items[index].is_on_polyline) {
            list_if_near_unchecked(noder, graph->edges.count + index,
                                   box_between(noder, index, index));
        }
    }
}

static bool find_splits(Noder *noder) {
    PlanarGraph *graph = noder->graph;
    size_t room = graph->edges.count + graph->vertices.count;
    noder->splits.count = 0;
    noder->margin = (int32_t)graph->weld + 1;
    if (!budget_spend(graph->budget, room * LISTING_WORK) ||
        !budget_allocated(graph->budget, ARRAY_RESERVE(&noder->boxes, room) &&
                                             ARRAY_RESERVE(&noder->items, room))) {
        return false;
    }
    list_items(noder);
    BoxSweep sweep = {noder->boxes.items, (uint32_t)noder->items.count,
                      MOST_TESTS_PER_EDGE * (uint64_t)graph->edges.count, check_items,
                      .context = noder};
    CrossingVisitor visitor = {check_two_edges, check_edge_and_vertex, noder};
    return box_sweep_run(&sweep, graph->budget) &&
           (!sweep.is_too_crowded || partition_search(graph, visitor));
}

// The key of a split is its distance along its edge. Adding 2^63 makes it unsigned.
static bool sort_splits(Noder *noder) {
    const PlanarGraph *graph = noder->graph;
    size_t count = noder->splits.count;
    if (!ARRAY_RESERVE(&noder->order, count)) {
        return false;
    }
    for (uint32_t index = 0; index < count; index++) {
        Split split = noder->splits.items[index];
        const GraphEdge *edge = &graph->edges.items[split.edge];
        int64_t along = lattice_dot(graph_point(graph, edge->from), graph_point(graph, edge->to),
                                    graph_point(graph, split.vertex));
        noder->order.items[index] =
            (KeyedIndex){(uint64_t)along + (UINT64_C(1) << 63), split.edge, index};
    }
    return bucket_sort(noder->order.items, count, graph->edges.count, graph->budget->scratch);
}

static Split split_at(const Noder *noder, size_t place) {
    return noder->splits.items[noder->order.items[place].index];
}

// Rounding a crossing moves an edge by less than a step, so its pieces can meet nothing new unless
// a third edge passes close to that crossing. Such an edge either gives a near miss or crosses this
// one as well, and then two neighbouring crossings are close to each other's edges.
static bool is_disturbed(const Noder *noder, size_t place) {
    Split split = split_at(noder, place);
    if (split.crosser == NO_INDEX) {
        return true;
    }
    Split before = place > 0 ? split_at(noder, place - 1) : (Split){NO_INDEX, 0, NO_INDEX};
    return before.edge == split.edge && before.crosser != NO_INDEX &&
           (passes_near(noder->graph, before.crosser, split.vertex) ||
            passes_near(noder->graph, split.crosser, before.vertex));
}

// All the old edges go before any piece is added, since a piece may lie on one of them.
static void take_out_split_edges(Noder *noder, bool is_first_pass) {
    GraphEdge *edges = noder->graph->edges.items;
    for (size_t index = 0; index < noder->graph->edges.count; index++) {
        edges[index].is_unchecked = false;
    }
    noder->replaced.count = 0;
    for (size_t place = 0; place < noder->splits.count; place++) {
        GraphEdge *edge = &edges[split_at(noder, place).edge];
        if (graph_edge_is_live(*edge)) {
            ARRAY_APPEND(&noder->replaced, *edge);
            edge->weight = 0;
            edge->is_polyline = false;
        }
        noder->replaced.items[noder->replaced.count - 1].is_unchecked |=
            !is_first_pass || is_disturbed(noder, place);
    }
}

static void add_piece(Noder *noder, uint32_t from, uint32_t to, GraphEdge whole) {
    graph_join(noder->graph, from, to, whole);
    if (whole.is_unchecked) {
        map_as_unchecked(noder, box_between(noder, from, to));
    }
}

// Returns whether any of the pieces is unchecked.
static bool add_pieces(Noder *noder) {
    bool has_unchecked = false;
    memset(noder->unchecked_map, 0, sizeof noder->unchecked_map);
    size_t place = 0;
    for (size_t index = 0; index < noder->replaced.count; index++) {
        GraphEdge whole = noder->replaced.items[index];
        uint32_t edge = split_at(noder, place).edge;
        uint32_t from = whole.from;
        for (; place < noder->splits.count && split_at(noder, place).edge == edge; place++) {
            add_piece(noder, from, split_at(noder, place).vertex, whole);
            from = split_at(noder, place).vertex;
        }
        add_piece(noder, from, whole.to, whole);
        has_unchecked |= whole.is_unchecked;
    }
    return has_unchecked;
}

static bool run_passes(Noder *noder) {
    PlanarGraph *graph = noder->graph;
    for (int pass = 1; pass <= MOST_PASSES; pass++) {
        if (!find_splits(noder)) {
            return false;
        }
        size_t count = noder->splits.count;
        if (count == 0) {
            return true;
        }
        if (!graph_reserve(graph, 0, 2 * count) ||
            !budget_allocated(graph->budget,
                              sort_splits(noder) && ARRAY_RESERVE(&noder->replaced, count))) {
            return false;
        }
        take_out_split_edges(noder, pass == 1);
        if (!add_pieces(noder)) {
            return true;
        }
        if (pass >= FULL_WELD_PASSES) {
            graph->weld = greater(graph->weld / 2, FINEST_WELD);
        }
    }
    // The passes did not converge, which is reported as too much work.
    return budget_spend(graph->budget, BUILD_WORK);
}

bool noding_build_graph(PlanarGraph *graph, const LatticePaths *paths, Lattice *lattice,
                        BuildBudget *budget) {
    if (!graph_from_paths(graph, paths, lattice, budget)) {
        return false;
    }
    Noder noder = {.graph = graph, .edge_count = paths->points.count - paths->list.count};
    memset(noder.unchecked_map, 0xFF, sizeof noder.unchecked_map);
    SCRATCH_BORROW(budget->scratch, &noder.splits);
    SCRATCH_BORROW(budget->scratch, &noder.order);
    SCRATCH_BORROW(budget->scratch, &noder.replaced);
    SCRATCH_BORROW(budget->scratch, &noder.boxes);
    SCRATCH_BORROW(budget->scratch, &noder.items);
    bool noded = run_passes(&noder);
    SCRATCH_RETURN(budget->scratch, &noder.items);
    SCRATCH_RETURN(budget->scratch, &noder.boxes);
    SCRATCH_RETURN(budget->scratch, &noder.replaced);
    SCRATCH_RETURN(budget->scratch, &noder.order);
    SCRATCH_RETURN(budget->scratch, &noder.splits);
    return noded;
}
