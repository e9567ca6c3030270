// Vertices on a lattice and the links between them. A point within welding distance of a vertex is
// that vertex, and links with the same ends are one link. Vertices never move.
#pragma once

#include "core/base/hash_table.h"
#include "core/shape/budget.h"
#include "core/shape/lattice.h"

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
} Link;

typedef struct {
    Lattice *lattice;
    Budget *budget;
    double weld;
    int cell_shift;
    ARRAY(GraphVertex) vertices;
    ARRAY(Link) links;
    HashTable vertex_by_cell;
    HashTable link_by_ends;
} Mesh;

// Makes a mesh of the figure, with its loops clipped to the lattice's window, in which its strings
// must lie. Free the mesh whether or not this fails.
bool mesh_from_figure(Mesh *mesh, const Figure *figure, Lattice *lattice, Budget *budget);
void mesh_free(Mesh *mesh);

// Makes room for this many more calls of mesh_vertex and of mesh_join.
bool mesh_reserve(Mesh *mesh, size_t vertex_count, size_t link_count);

// The nearest vertex within welding distance, or else a new one.
uint32_t mesh_vertex(Mesh *mesh, LatticePoint spot);

// Adds the weight and the stringhood of `kind` along the way from one vertex to another.
void mesh_join(Mesh *mesh, uint32_t from, uint32_t to, Link kind);

static inline LatticePoint mesh_spot(const Mesh *mesh, uint32_t vertex) {
    return mesh->vertices.items[vertex].spot;
}

// A link that was split, or cancelled by an opposite one, stays in the array but means nothing.
static inline bool link_is_live(Link link) {
    return link.weight != 0 || link.is_string;
}
