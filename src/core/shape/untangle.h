// Splitting a mesh's links until they meet only at their ends.
#pragma once

#include "core/shape/mesh.h"

// Crossings become vertices, and a link bends through each vertex within welding distance of it,
// which is what closes cracks and removes slivers.
bool untangle(Mesh *mesh);
