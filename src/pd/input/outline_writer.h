// Queues contours as a `shape` or `ghost` message, without building their geometry.
#pragma once

#include "core/body/body_key.h"
#include "core/polygon/contours.h"
#include "pd/runtime/outbox.h"

typedef struct {
    BodyKey key;
    Vector position;
    const Vector *points;
    const Contour *contours; // Those with no points are left out. At least one must have some.
    size_t contour_count;
    Affine to_local; // This takes the points to the body's own frame.
} OutlineShape;

// One loop becomes a `poly`, several become `loops`, and an open contour becomes a `line` or, with
// one point, a `circle 0`. Where there is more than one of these, an `or` joins them.
void write_outline_shape(Outbox *outbox, t_outlet *outlet, const char *selector,
                         const OutlineShape *shape);
