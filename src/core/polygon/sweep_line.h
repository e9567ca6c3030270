// A line that passes over an untangled mesh from left to right, stopping at each vertex.
#pragma once

#include "core/polygon/planar_graph.h"

// The live links round one vertex. Both lists run from the bottom up.
typedef struct {
    uint32_t vertex;
    uint32_t link_below; // the nearest that passes under the vertex, or NO_INDEX
    const uint32_t *ending;
    const uint32_t *starting;
    size_t ending_count;
    size_t starting_count;
} SweepEvent;

// Returns false to end the scan, having described the problem.
typedef bool (*SweepVisitor)(void *context, const SweepEvent *stop);

bool sweep_line_run(const PlanarGraph *mesh, SweepVisitor visit, void *context);
