// Builds and inverts affine maps. The type, and how to apply and compose one, are in vector.h.
#pragma once

#include "core/base/vector.h"

static inline Affine affine_translation(Vector offset) {
    return (Affine){1, 0, 0, 1, offset};
}

static inline Affine affine_from_transform(Transform transform) {
    Rotation turn = transform.rotation;
    return (Affine){turn.cosine, turn.sine, -turn.sine, turn.cosine, transform.position};
}

// Returns the map that takes the unit square to the bounds.
static inline Affine affine_onto(Bounds bounds) {
    Vector size = bounds_extent(bounds);
    return (Affine){size.x, 0, 0, size.y, bounds.low};
}

static inline double affine_determinant(Affine map) {
    return map.a * map.d - map.b * map.c;
}

// The determinant must not be 0.
static inline Affine affine_inverse(Affine map) {
    double area = affine_determinant(map);
    Affine inverse = {map.d / area, -map.b / area, -map.c / area, map.a / area, {0, 0}};
    inverse.offset = vector_negate(affine_apply(inverse, map.offset));
    return inverse;
}
