// Finding which links of a mesh may cross each other or pass by a vertex, without trying all pairs.
// The plane is halved again and again, along the links themselves where they are long and close,
// as in a spiky star, whose edges' boxes all overlap.
#pragma once

#include "core/polygon/planar_graph.h"

// Each returns false to stop the search, having described the problem.
typedef struct {
    bool (*two_links)(void *context, uint32_t first, uint32_t second);
    bool (*link_and_vertex)(void *context, uint32_t link, uint32_t vertex);
    void *context;
} CrossingVisitor;

// Reports, perhaps more than once, at least each vertex within welding distance of a link, and each
// two links that cross away from their ends. Pairs that involve no unchecked link, or end of one,
// are left out.
bool crossing_search(const PlanarGraph *mesh, CrossingVisitor suspects);
