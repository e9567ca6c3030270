// Which copies of one box, shifted by whole sides of a torus, come near another box.
#pragma once

#include "core/narrow_phase/segment.h"
#include "core/narrow_phase/torus.h"

// A block of shifts, in rows. The counts are doubles since they may be past any integer.
typedef struct {
    Vector first; // in whole sides
    Vector count;
    Vector side;
} Tiling;

// An upright box round the shape as posed.
static inline Bounds placed_bounds(const Placed *shape) {
    const Geometry *geometry = shape->geometry;
    Vector half = half_turned(shape->transform.rotation, bounds_half(geometry->bounds));
    half = (Vector){lesser(half.x, geometry->bounding_radius),
                    lesser(half.y, geometry->bounding_radius)};
    return bounds_around(transform_apply(shape->transform, bounds_center(geometry->bounds)), half);
}

static inline Placed placed_shifted(const Placed *shape, Vector shift) {
    return (Placed){shape->geometry,
                    {vector_add(shape->transform.position, shift), shape->transform.rotation}};
}

static inline Bounds bounds_shifted(Bounds bounds, Vector shift) {
    return (Bounds){vector_add(bounds.low, shift), vector_add(bounds.high, shift)};
}

// The shifts that leave `moving` at most `margin` from `fixed` along each axis.
Tiling tiling_near(const Torus *torus, Bounds fixed, Bounds moving, Vector margin);

static inline double tiling_count(const Tiling *tiling) {
    return tiling->count.x * tiling->count.y;
}

// False past the last shift.
bool tiling_shift(const Tiling *tiling, uint32_t index, Vector *shift);
