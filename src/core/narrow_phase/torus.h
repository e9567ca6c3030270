// An area whose opposite sides are joined. A zeroed Torus is the open plane.
#pragma once

#include "core/base/limits.h"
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

static inline bool torus_wraps(const Torus *torus) {
    return torus->size.x > 0 || torus->size.y > 0;
}

// The same displacement, taken the short way round.
static inline Vector torus_shortest(const Torus *torus, Vector offset) {
    if (torus->size.x > 0 && fabs(offset.x) > torus->size.x / 2) {
        offset.x = remainder(offset.x, torus->size.x);
    }
    if (torus->size.y > 0 && fabs(offset.y) > torus->size.y / 2) {
        offset.y = remainder(offset.y, torus->size.y);
    }
    return offset;
}

// The same point in [low, low + size).
Vector torus_wrap(const Torus *torus, Vector point);

// Fails when the shape's bounds, as posed, would need more than LIMIT_COPIES copies.
bool torus_check(const Torus *torus, Placed shape, Problem *problem);

// The shape where it stands, then each other copy that really overlaps the area or, when `loose`,
// whose square round its bounding circle does. Fails past LIMIT_COPIES.
bool torus_copies(const Torus *torus, Placed shape, bool loose, Copies *copies, Problem *problem);
