// A curved shape is flattened into hundreds of edges, far more than two tumbling bodies need in
// order to lie on each other. Between two such bodies, a coarser copy stands in for it.
#pragma once

#include "core/shape/geometry.h"

// A zeroed value holds nothing.
typedef struct {
    Geometry *source;
    Geometry *coarse; // or NULL, if the source has no coarser copy
} CoarseShape;

static inline bool coarse_shape_is_needed(const Geometry *geometry) {
    return geometry->error > 0 && geometry_outline(geometry) &&
           geometry_outline(geometry)->edge_count > 64 &&
           geometry_outline(geometry)->loop_edge_count == geometry_outline(geometry)->edge_count;
}

// Makes the copy of a geometry, or shares that of `latest`, which then becomes this one. It returns
// false when memory runs out.
bool coarse_shape_update(CoarseShape *shape, Geometry *source, CoarseShape *latest);

void coarse_shape_free(CoarseShape *shape);
