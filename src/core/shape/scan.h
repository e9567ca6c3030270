// A line that passes over an untangled mesh from left to right, stopping at each vertex.
#pragma once

#include "core/shape/mesh.h"

// The live links round one vertex. Both lists run from the bottom up.
typedef struct {
    uint32_t vertex;
    uint32_t link_below; // the nearest that passes under the vertex, or NO_INDEX
    const uint32_t *ending;
    const uint32_t *starting;
    size_t ending_count;
    size_t starting_count;
} Stop;

// Returns false to end the scan, having described the problem.
typedef bool (*StopVisitor)(void *context, const Stop *stop);

bool scan_mesh(const Mesh *mesh, StopVisitor visit, void *context);
