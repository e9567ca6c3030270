// Noding splits the edges of a planar graph until they meet only at their ends.
#pragma once

#include "core/polygon/planar_graph.h"

// Builds the graph of the paths. Each crossing becomes a vertex, and each edge is rerouted through
// every vertex within the weld distance of it. The rerouting closes narrow gaps and removes
// slivers. The graph refers to the paths, and the caller frees it even if this fails.
bool noding_build_graph(PlanarGraph *graph, const LatticePaths *paths, Lattice *lattice,
                        BuildBudget *budget);
