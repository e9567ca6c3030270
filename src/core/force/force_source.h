// A force, a body that causes it, and the separation of one point from that body.
#pragma once

#include "core/narrow_phase/pair_query.h"
#include "core/narrow_phase/torus.h"

typedef enum { FORCE_ATTRACT, FORCE_ORBIT, FORCE_WIND } ForceKind;

typedef struct {
    ForceKind kind;
    double strength; // G, GM, or the rate of a wind
    double range;
    Vector velocity; // of a wind
} Force;

// A body, where it will be in the middle of the step.
typedef struct {
    Placed placed;
    Vector center; // This is its centroid for an orbit, and otherwise the middle of its bounds.
    Vector local_center; // in the geometry's frame
    Vector pivot;        // It is wrapped onto the torus, exactly as a target's centre is.
    uint32_t slot;
} ForceSource;

// Measures from the nearest copy of the source's surface to a point. A copy that is further than
// `reach` may be overlooked.
Separation force_source_measure(const ForceSource *source, const Torus *torus, Vector point,
                                double reach);
