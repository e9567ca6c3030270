// Splitting a mesh's links until they meet only at their ends.
#pragma once

#include "core/polygon/planar_graph.h"

// Crossings become vertices, and a link bends through each vertex within welding distance of it,
// which is what closes cracks and removes slivers.
bool noding_split_edges(PlanarGraph *mesh);
