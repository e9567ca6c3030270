// Noding splits the edges of a planar graph until they meet only at their ends.
#pragma once

#include "core/polygon/planar_graph.h"

// Each crossing becomes a vertex, and each edge is rerouted through every vertex within the weld
// distance of it. The rerouting closes narrow gaps and removes slivers.
bool noding_split_edges(PlanarGraph *graph);
