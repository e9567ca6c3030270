// A body as the fast path sees it: its bounds and bounding circle, in floats. A spot only ever
// rules pairs in or out with room to spare; whatever is close is decided in doubles.
#pragma once

#include "core/base/array.h"
#include "core/narrow_phase/torus.h"

// The share of a body's reach that covers the tolerance for size and the fast path's own errors.
#define PROXY_RELATIVE_MARGIN 1e-4F

// The share of a position that covers the tolerance for Pd's rounding, and the floats' own.
#define PROXY_ROUNDING 1e-6F

// The first four fields are all that most tests read, and three of them all that most moves write.
typedef struct {
    float x; // the centre of the bounds, not wrapped
    float y;
    float angle;
    float radius; // the slop included
    float half_width;
    float half_height;
    float slop;       // how far any point may stray from where the spot puts it
    float sure_depth; // bounds that overlap by this much are a hit; infinite for all but boxes
} Proxy;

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
    float padding; // half the release, and the rounding of a position one seam further out
} Space;

static inline float rounding_at(float x, float y) {
    return PROXY_ROUNDING * (fabsf(x) + fabsf(y));
}

static inline Space space_from(const Torus *torus, double release) {
    Vector size = torus->size;
    Vector inverse = {size.x > 0 ? 1 / size.x : 0, size.y > 0 ? 1 / size.y : 0};
    float padding =
        (float)release * (0.5F + PROXY_RELATIVE_MARGIN) + rounding_at((float)size.x, (float)size.y);
    return (Space){size, inverse, release, padding};
}

// Like torus_shortest, with no branch and to within rounding.
static inline Vector space_shortest(const Space *space, Vector offset) {
    return (Vector){offset.x - space->size.x * nearest_whole(offset.x * space->inverse.x),
                    offset.y - space->size.y * nearest_whole(offset.y * space->inverse.y)};
}

// `center` is the pose of the bounds' centre.
static inline Proxy proxy_from(const Geometry *geometry, Pose center, double slop) {
    Vector extent = bounds_extent(geometry->bounds);
    return (Proxy){
        (float)center.position.x,
        (float)center.position.y,
        (float)center.angle,
        (float)((geometry->bounding_radius + geometry->error + slop) * (1 + PROXY_RELATIVE_MARGIN)),
        (float)(extent.x / 2 + geometry->error),
        (float)(extent.y / 2 + geometry->error),
        (float)slop,
        geometry->form == FORM_BOX ? 0 : INFINITY};
}

// Two spots can be in contact only while their circles, each wider by this much, overlap.
static inline float proxy_padding(const Proxy *proxy, const Space *space) {
    return rounding_at(proxy->x, proxy->y) + space->padding;
}
