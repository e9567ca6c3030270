// A planar graph with its vertices on a lattice. A point within the weld distance of a vertex
// merges with that vertex, and edges with the same ends merge into one edge. Vertices never move.
#pragma once

#include "core/base/hash_table.h"
#include "core/polygon/budget.h"
#include "core/polygon/lattice.h"

typedef struct {
    LatticePoint point;
    uint32_t next_in_cell;
    bool is_on_polyline;
} GraphVertex;

// `from` comes before `to` in the order of lattice_sort_key.
typedef struct {
    uint32_t from;
    uint32_t to;
    int32_t weight; // The winding number on its left minus that on its right.
    bool is_polyline;
    bool is_unchecked; // It may still cross another edge or pass close to a vertex.
} GraphEdge;

typedef struct {
    Lattice *lattice;
    BuildBudget *budget;
    double weld;
    int cell_shift;
    ARRAY(GraphVertex) vertices;
    ARRAY(GraphEdge) edges;
    HashTable vertex_by_cell;
    HashTable edge_by_ends;
} PlanarGraph;

// Builds the graph of the contours. Loops are clipped to the lattice's window, and polylines must
// already lie inside it. The caller frees the graph even if this fails.
bool graph_from_contours(PlanarGraph *graph, const Contours *contours, Lattice *lattice,
                         BuildBudget *budget);
void graph_free(PlanarGraph *graph);

// Makes room for this many more calls of graph_vertex and of graph_join.
bool graph_reserve(PlanarGraph *graph, size_t vertex_count, size_t edge_count);

// Returns the nearest vertex within the weld distance, or else adds a new one.
uint32_t graph_vertex(PlanarGraph *graph, LatticePoint point);

// Adds the weight and the polyline flag of `kind` to the edge between two vertices, creating the
// edge if necessary.
void graph_join(PlanarGraph *graph, uint32_t from, uint32_t to, GraphEdge kind);

static inline LatticePoint graph_point(const PlanarGraph *graph, uint32_t vertex) {
    return graph->vertices.items[vertex].point;
}

// An edge that was split, or cancelled by an opposite edge, stays in the array but is ignored.
static inline bool graph_edge_is_live(GraphEdge edge) {
    return edge.weight != 0 || edge.is_polyline;
}
