// Periodic boundaries: an area whose opposite sides are joined, and the periodic copies (images) of
// a shape in it. A zeroed Torus is the open plane.
#pragma once

#include "core/base/problem.h"
#include "core/shape/geometry.h"

typedef struct {
    Vector low;
    Vector size; // never negative; 0 leaves that axis open
} Torus;

// The shifts that give each copy of a shape. The first is always zero.
typedef struct {
    int count;
    Vector shifts[LIMIT_COPIES];
} Copies;

static inline bool torus_equal(const Torus *a, const Torus *b) {
    return vector_equal(a->low, b->low) && vector_equal(a->size, b->size);
}

static inline bool torus_wraps(const Torus *torus) {
    return torus->size.x > 0 || torus->size.y > 0;
}

// Returns the equivalent displacement that goes the short way around.
static inline Vector torus_shortest(const Torus *torus, Vector offset) {
    if (torus->size.x > 0 && fabs(offset.x) > torus->size.x / 2) {
        offset.x = remainder(offset.x, torus->size.x);
    }
    if (torus->size.y > 0 && fabs(offset.y) > torus->size.y / 2) {
        offset.y = remainder(offset.y, torus->size.y);
    }
    return offset;
}

// Returns the equivalent point in [low, low + size).
Vector torus_wrap(const Torus *torus, Vector point);

// Fails when the shape's bounds, as posed, would need more than LIMIT_COPIES copies.
bool torus_check(const Torus *torus, Placed shape, Problem *problem);

// Lists the shape itself, and then every other copy that overlaps the area. With `loose`, the
// square around its bounding circle is tested instead. Fails if there are more than LIMIT_COPIES.
bool torus_copies(const Torus *torus, Placed shape, bool loose, Copies *copies, Problem *problem);

// A rectangular block of shifts by whole sides of the torus, in row order. The counts are doubles
// because they may overflow any integer.
typedef struct {
    Vector first; // in whole sides
    Vector count;
    Vector side;
} Tiling;

// Returns an axis-aligned box around the shape as posed.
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

// Returns the shifts that bring `moving` within `margin` of `fixed` along each axis.
Tiling tiling_near(const Torus *torus, Bounds fixed, Bounds moving, Vector margin);

static inline double tiling_count(const Tiling *tiling) {
    return tiling->count.x * tiling->count.y;
}

// Gets the shift at `index`, or returns false if that is past the last one.
bool tiling_shift(const Tiling *tiling, uint32_t index, Vector *shift);
