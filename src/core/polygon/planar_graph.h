// A planar graph with its vertices on a lattice. A point within the weld distance of a vertex
// merges with that vertex, and edges with the same ends merge into one edge. Vertices never move.
//
// A stretch of clear edges that runs one way in the order of lattice_sort_key is a single edge of
// the graph, called a chain. Noding passes it by, and the sweep has no events along it.
#pragma once

#include "core/base/hash_table.h"
#include "core/polygon/budget.h"
#include "core/polygon/lattice.h"

typedef struct {
    LatticePoint point;
    uint32_t next_in_bucket;
    // The heads of two lists of edges, which continue through `next_starting` and `next_ending`.
    uint32_t first_starting;
    uint32_t first_ending;
    bool is_on_polyline;
} GraphVertex;

// `from` comes before `to` in the order of lattice_sort_key.
typedef struct {
    uint32_t from;
    uint32_t to;
    uint32_t next_starting;
    uint32_t next_ending;
    // For a chain, the indices of its ends among the points of the paths. Otherwise they are equal.
    uint32_t path_from;
    uint32_t path_to;
    int32_t weight; // The winding number on its left minus that on its right.
    bool is_polyline;
    bool is_unchecked; // It may still cross another edge or pass close to a vertex.
} GraphEdge;

typedef struct {
    const LatticePoint *path_points;
    Lattice *lattice;
    BuildBudget *budget;
    double weld;
    int cell_shift;
    ARRAY(GraphVertex) vertices;
    ARRAY(GraphEdge) edges;
    // A chained hash table of the vertices by their cells. Its count is a power of two.
    ARRAY(uint32_t) buckets;
} PlanarGraph;

// The live edges that meet at one vertex. Both lists run from bottom to top.
typedef struct {
    uint32_t vertex;
    uint32_t edge_below; // The nearest edge that passes under the vertex, or NO_INDEX.
    const uint32_t *ending;
    const uint32_t *starting;
    size_t ending_count;
    size_t starting_count;
} SweepEvent;

// A visitor returns false to stop the sweep, after it has described the problem.
typedef bool (*SweepVisitor)(void *context, const SweepEvent *event);

// The graph is not noded yet. The caller frees it even if this fails.
bool graph_from_paths(PlanarGraph *graph, const LatticePaths *paths, Lattice *lattice,
                      BuildBudget *budget);
void graph_free(PlanarGraph *graph);

// Makes room for this many more calls of graph_vertex and of graph_join.
bool graph_reserve(PlanarGraph *graph, size_t vertex_count, size_t edge_count);

// Returns the nearest vertex within the weld distance, or else adds a new one.
uint32_t graph_vertex(PlanarGraph *graph, LatticePoint point);

// Adds the weight and the flags of `kind` to the straight edge between two vertices, creating the
// edge if necessary.
void graph_join(PlanarGraph *graph, uint32_t from, uint32_t to, GraphEdge kind);

// Sweeps a noded graph from left to right, with one event at each vertex.
bool graph_sweep(const PlanarGraph *graph, SweepVisitor visit, void *context);

static inline LatticePoint graph_point(const PlanarGraph *graph, uint32_t vertex) {
    return graph->vertices.items[vertex].point;
}

// An edge that was split, or cancelled by an opposite edge, stays in the array but is ignored.
static inline bool graph_edge_is_live(GraphEdge edge) {
    return edge.weight != 0 || edge.is_polyline;
}

static inline bool graph_edge_is_chain(GraphEdge edge) {
    return edge.path_from != edge.path_to;
}

// Whether noding has to look at the edge.
static inline bool graph_edge_is_noded(GraphEdge edge) {
    return graph_edge_is_live(edge) && !graph_edge_is_chain(edge);
}
