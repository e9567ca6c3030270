// A body as the fast path sees it: its bounds and bounding circle, in floats. A spot only ever
// rules pairs in or out with room to spare; whatever is close is decided in doubles.
#pragma once

#include "core/base/array.h"
#include "core/pair/torus.h"

// The share of a body's reach that covers the tolerance for size and the fast path's own errors.
#define SPOT_ROUGHNESS 1e-4F

// The share of a position that covers the tolerance for Pd's rounding, and the floats' own.
#define SPOT_ROUNDING 1e-6

typedef struct {
    float x; // the centre of the bounds, taken the short way from the origin; NAN in a new body
    float y;
    float angle; // in radians, within a quarter turn of zero: a box is the same after a half turn
    float slop;  // how far any point may be from where the spot puts it
    float half_width;
    float half_height;
    float reach;
    float sure_depth; // bounds that overlap by this much are a hit; infinite for all but boxes
} Spot;

typedef struct {
    uint32_t a;
    uint32_t b;
} SlotPair;

typedef ARRAY(SlotPair) SlotPairs;

// What spots share. The sizes and their inverses are 0 on an open axis.
typedef struct {
    Vector size;
    Vector inverse;
    double release;
} Space;

static inline Space space_from(const Torus *torus, double release) {
    Vector size = torus->size;
    return (Space){size, {size.x > 0 ? 1 / size.x : 0, size.y > 0 ? 1 / size.y : 0}, release};
}

// Like torus_shortest, with no branch and to within rounding.
static inline Vector space_shortest(const Space *space, Vector offset) {
    return (Vector){offset.x - space->size.x * nearest_whole(offset.x * space->inverse.x),
                    offset.y - space->size.y * nearest_whole(offset.y * space->inverse.y)};
}

static inline void spot_set_geometry(Spot *spot, const Geometry *geometry) {
    Vector extent = bounds_extent(geometry->bounds);
    spot->half_width = (float)(extent.x / 2 + geometry->error);
    spot->half_height = (float)(extent.y / 2 + geometry->error);
    spot->reach = (float)(geometry->reach + geometry->error) * (1 + SPOT_ROUGHNESS);
    spot->sure_depth = geometry->form == FORM_BOX ? 0 : INFINITY;
}

// `center` is the pose of the bounds' centre, and no point strays more than `slop` from there.
static inline void spot_place(Spot *spot, const Space *space, Pose center, double slop) {
    Vector position = space_shortest(space, center.position);
    double half_turns = center.angle * (1.0 / 180);
    spot->x = (float)position.x;
    spot->y = (float)position.y;
    spot->angle = (float)((half_turns - nearest_whole(half_turns)) * PI);
    spot->slop =
        (float)(slop + SPOT_ROUNDING * (fabs(center.position.x) + fabs(center.position.y) + slop));
}

// Two spots can be in contact only while circles of this radius overlap.
static inline float spot_radius(const Spot *spot, const Space *space) {
    return spot->reach + spot->slop + (float)space->release * (0.5F + SPOT_ROUGHNESS);
}
