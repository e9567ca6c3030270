// Iterated snap noding, a relative of snap rounding. Each pass finds crossings and near misses, and
// splits the edges there.
#include "core/polygon/noding.h"

#include "core/base/sort.h"
#include "core/polygon/crossing_search.h"

#include <assert.h>

// Rerouted edges can make new crossings, so passes repeat. Where crossings are closer together than
// the weld distance this might never end, so each later pass halves that distance.
enum { FULL_WELD_PASSES = 4, MOST_PASSES = 40, FINEST_WELD = 2 };
enum { CROSSING_WORK = 60, SPLIT_WORK = 150 };

// A vertex that an edge must pass through.
typedef struct {
    int64_t along;
    uint32_t edge;
    uint32_t vertex;
    GraphEdge before;
} Split;

typedef struct {
    PlanarGraph *graph;
    ARRAY(Split) splits;
    HashTable seen;    // The pairs handled in this pass, since the search may repeat them.
    size_t edge_count; // The original edges, plus one for each crossing or near miss.
} Noder;

static bool passes_near(const PlanarGraph *graph, GraphEdge edge, uint32_t vertex) {
    LatticePoint from = graph_point(graph, edge.from);
    LatticePoint to = graph_point(graph, edge.to);
    LatticePoint point = graph_point(graph, vertex);
    // Only an obtuse angle counts. Both new edges are then shorter, so rerouting terminates.
    if (lattice_dot(point, from, to) >= 0) {
        return false;
    }
    double side = (double)lattice_side(from, to, point);
    return side * side <= graph->weld * graph->weld * (double)lattice_dot(from, to, to);
}

static bool add_split(Noder *noder, uint32_t index, uint32_t vertex) {
    const PlanarGraph *graph = noder->graph;
    GraphEdge edge = graph->edges.items[index];
    if (vertex == edge.from || vertex == edge.to) {
        return true;
    }
    int64_t along = lattice_dot(graph_point(graph, edge.from), graph_point(graph, edge.to),
                                graph_point(graph, vertex));
    return budget_allocated(graph->budget,
                            ARRAY_PUSH(&noder->splits, (Split){along, index, vertex, edge}));
}

static bool record_pair(Noder *noder, uint64_t pair) {
    BuildBudget *budget = noder->graph->budget;
    if (!budget_allocated(budget, hash_table_reserve(&noder->seen, noder->seen.count + 1))) {
        return false;
    }
    hash_table_put(&noder->seen, pair, 0);
    return budget_spend(budget, CROSSING_WORK) && budget_check_edges(budget, ++noder->edge_count);
}

static bool check_edge_and_vertex(void *context, uint32_t edge, uint32_t vertex) {
    Noder *noder = context;
    uint64_t pair = hash_key(edge, ~vertex);
    if (!passes_near(noder->graph, noder->graph->edges.items[edge], vertex) ||
        hash_table_find(&noder->seen, pair) != NO_INDEX) {
        return true;
    }
    return record_pair(noder, pair) && add_split(noder, edge, vertex);
}

static bool straddles(const PlanarGraph *graph, GraphEdge edge, GraphEdge line) {
    LatticePoint from = graph_point(graph, line.from);
    LatticePoint to = graph_point(graph, line.to);
    int64_t start = lattice_side(from, to, graph_point(graph, edge.from));
    int64_t end = lattice_side(from, to, graph_point(graph, edge.to));
    return (start < 0 && end > 0) || (start > 0 && end < 0);
}

// Tests for a proper crossing. Edges that pass close to each other's ends are left for the next
// pass, because they may no longer cross once they are rerouted.
static bool cross_properly(const PlanarGraph *graph, GraphEdge a, GraphEdge b) {
    return straddles(graph, a, b) && straddles(graph, b, a) && !passes_near(graph, a, b.from) &&
           !passes_near(graph, a, b.to) && !passes_near(graph, b, a.from) &&
           !passes_near(graph, b, a.to);
}

static LatticePoint crossing_of(const PlanarGraph *graph, GraphEdge a, GraphEdge b) {
    LatticePoint from = graph_point(graph, a.from);
    LatticePoint to = graph_point(graph, a.to);
    double start = (double)lattice_side(graph_point(graph, b.from), graph_point(graph, b.to), from);
    double end = (double)lattice_side(graph_point(graph, b.from), graph_point(graph, b.to), to);
    assert((start < 0) != (end < 0));
    Vector along = vector_subtract(lattice_vector(to), lattice_vector(from));
    return lattice_round(graph->lattice,
                         vector_add_scaled(lattice_vector(from), along, start / (start - end)));
}

static bool check_two_edges(void *context, uint32_t first, uint32_t second) {
    Noder *noder = context;
    PlanarGraph *graph = noder->graph;
    GraphEdge a = graph->edges.items[first];
    GraphEdge b = graph->edges.items[second];
    uint64_t pair = hash_key(first, second);
    if (!cross_properly(graph, a, b) || hash_table_find(&noder->seen, pair) != NO_INDEX) {
        return true;
    }
    if (!record_pair(noder, pair) || !graph_reserve(graph, 1, 0)) {
        return false;
    }
    uint32_t vertex = graph_vertex(graph, crossing_of(graph, a, b));
    return add_split(noder, first, vertex) && add_split(noder, second, vertex);
}

static bool split_precedes(const void *first, const void *second, const void *context) {
    (void)context;
    const Split *a = first;
    const Split *b = second;
    if (a->edge != b->edge) {
        return a->edge < b->edge;
    }
    return a->along != b->along ? a->along < b->along : a->vertex < b->vertex;
}

static bool apply_splits(Noder *noder) {
    PlanarGraph *graph = noder->graph;
    Split *splits = noder->splits.items;
    size_t count = noder->splits.count;
    if (!budget_spend(graph->budget, count * SPLIT_WORK) || !graph_reserve(graph, 0, 2 * count)) {
        return false;
    }
    sort_items(splits, count, sizeof *splits, split_precedes, NULL);
    for (size_t index = 0; index < graph->edges.count; index++) {
        graph->edges.items[index].is_unchecked = false;
    }
    for (size_t index = 0; index < count; index++) {
        graph->edges.items[splits[index].edge].weight = 0;
        graph->edges.items[splits[index].edge].is_polyline = false;
    }
    for (size_t index = 0; index < count; index++) {
        Split split = splits[index];
        bool is_first = index == 0 || splits[index - 1].edge != split.edge;
        graph_join(graph, is_first ? split.before.from : splits[index - 1].vertex, split.vertex,
                   split.before);
        if (index + 1 == count || splits[index + 1].edge != split.edge) {
            graph_join(graph, split.vertex, split.before.to, split.before);
        }
    }
    return true;
}

static bool run_passes(Noder *noder) {
    PlanarGraph *graph = noder->graph;
    for (int pass = 1; pass <= MOST_PASSES; pass++) {
        noder->splits.count = 0;
        hash_table_clear(&noder->seen);
        if (!crossing_search(graph,
                             (CrossingVisitor){check_two_edges, check_edge_and_vertex, noder})) {
            return false;
        }
        if (noder->splits.count == 0) {
            return true;
        }
        if (!apply_splits(noder)) {
            return false;
        }
        if (pass >= FULL_WELD_PASSES) {
            graph->weld = greater(graph->weld / 2, FINEST_WELD);
        }
    }
    // The passes did not converge, which is reported as too much work.
    return budget_spend(graph->budget, BUILD_WORK);
}

bool noding_split_edges(PlanarGraph *graph) {
    Noder noder = {.graph = graph, .edge_count = graph->edges.count};
    bool noded = run_passes(&noder);
    ARRAY_FREE(&noder.splits);
    hash_table_free(&noder.seen);
    return noded;
}
