// Finds the edges of a planar graph that may cross each other or pass close to a vertex, where
// their bounding boxes are too crowded to tell.
#pragma once

#include "core/polygon/planar_graph.h"

// A callback returns false to stop the search, after it has described the problem.
typedef struct {
    bool (*two_edges)(void *context, uint32_t first, uint32_t second);
    bool (*edge_and_vertex)(void *context, uint32_t edge, uint32_t vertex);
    void *context;
} CrossingVisitor;

// Reports every vertex within the weld distance of an edge, and every two edges that cross away
// from their ends. It may report other pairs too, and may report a pair twice. It skips pairs that
// involve neither an unchecked edge nor an end of one.
bool partition_search(const PlanarGraph *graph, CrossingVisitor visitor);
