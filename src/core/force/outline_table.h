// The outline of one source as posed, in floats that are measured from its centre.
#pragma once

#include "core/base/simd.h"
#include "core/force/force_source.h"

enum { MOST_TABLE_VERTICES = 4096, VERTICES_IN_WORD = 64 };

// The edge that starts at a vertex.
typedef struct {
    Floats segment; // its start and its direction
    Floats side;    // its outward normal, the inverse of its squared length, and 1 if in a loop
    Floats corners; // the outward normals at its start and its end, if it is in a loop
    float place;    // in the table
} TableEdge;

// Each chain has one vertex more than it has edges. A zeroed table is empty.
typedef struct {
    size_t count; // of vertices, whose arrays go on to a whole word with copies of the first
    float *x;
    float *y;
    float *slack; // a quarter of the squared length of the longer edge at the vertex
    uint64_t starts_edge[MOST_TABLE_VERTICES / VERTICES_IN_WORD]; // one bit for each vertex
    ARRAY(TableEdge) edges;
    ARRAY(float) storage;
    ARRAY(const TableEdge *) candidates; // scratch, with room for each edge of nine copies
} OutlineTable;

// The shape must not be too intricate, nor overlap its own copies.
bool outline_table_accepts(const Placed *shape, const Torus *torus);

// Makes room for a geometry that is accepted. Returns false when memory runs out.
bool outline_table_reserve(OutlineTable *table, const Geometry *geometry);

void outline_table_fill(OutlineTable *table, const ForceSource *source);

void outline_table_free(OutlineTable *table);
