// Vertices on a lattice and the links between them. A point within welding distance of a vertex is
// that vertex, and links with the same ends are one link. Vertices never move.
#pragma once

#include "core/base/hash_table.h"
#include "core/polygon/budget.h"
#include "core/polygon/lattice.h"

typedef struct {
    LatticePoint spot;
    uint32_t next_in_cell;
    bool is_on_string;
} GraphVertex;

// `from` ranks before `to`.
typedef struct {
    uint32_t from;
    uint32_t to;
    int32_t weight; // the winding number on its left, less that on its right
    bool is_string;
    bool is_unchecked; // it may still cross another link or pass by a vertex
} GraphEdge;

typedef struct {
    Lattice *lattice;
    BuildBudget *budget;
    double weld;
    int cell_shift;
    ARRAY(GraphVertex) vertices;
    ARRAY(GraphEdge) links;
    HashTable vertex_by_cell;
    HashTable link_by_ends;
} PlanarGraph;

// Makes a mesh of the figure, with its loops clipped to the lattice's window, in which its strings
// must lie. Free the mesh whether or not this fails.
bool graph_from_contours(PlanarGraph *mesh, const Contours *figure, Lattice *lattice,
                         BuildBudget *budget);
void graph_free(PlanarGraph *mesh);

// Makes room for this many more calls of graph_vertex and of graph_join.
bool graph_reserve(PlanarGraph *mesh, size_t vertex_count, size_t link_count);

// The nearest vertex within welding distance, or else a new one.
uint32_t graph_vertex(PlanarGraph *mesh, LatticePoint spot);

// Adds the weight and the stringhood of `kind` along the way from one vertex to another.
void graph_join(PlanarGraph *mesh, uint32_t from, uint32_t to, GraphEdge kind);

static inline LatticePoint graph_point(const PlanarGraph *mesh, uint32_t vertex) {
    return mesh->vertices.items[vertex].spot;
}

// A link that was split, or cancelled by an opposite one, stays in the array but means nothing.
static inline bool graph_edge_is_live(GraphEdge link) {
    return link.weight != 0 || link.is_string;
}
