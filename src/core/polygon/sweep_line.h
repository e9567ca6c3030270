// A plane sweep from left to right over a noded planar graph, with one event at each vertex.
#pragma once

#include "core/polygon/planar_graph.h"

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

bool sweep_line_run(const PlanarGraph *graph, SweepVisitor visit, void *context);
