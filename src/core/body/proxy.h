// A body's broad-phase proxy: its oriented bounding box and bounding circle, in floats. Proxies
// decide only the pairs that clearly hit or miss. The narrow phase decides the rest in doubles.
#pragma once

#include "core/base/array.h"
#include "core/narrow_phase/torus.h"

// The fraction of a bounding radius that covers the size tolerance and the error of the float
// tests.
#define PROXY_RELATIVE_MARGIN 1e-4F

// The fraction of a coordinate that covers rounding, both Pd's and the proxy's.
#define PROXY_ROUNDING 1e-6F

// Most tests read only the first four fields, and most moves write only the first three.
typedef struct {
    float x; // the centre of the bounds, not wrapped
    float y;
    float angle;
    float radius; // includes the slop
    float half_width;
    float half_height;
    float slop;       // how far the body may be from where the proxy puts it
    float sure_depth; // the overlap that proves a hit: 0 for a box, otherwise infinite
} Proxy;

typedef struct {
    uint32_t a;
    uint32_t b;
} SlotPair;

typedef ARRAY(SlotPair) SlotPairs;

// The torus and release distance as proxies need them. Sizes and inverses are 0 on an axis that
// does not wrap.
typedef struct {
    Vector size;
    Vector inverse;
    double release;
    float padding; // half the release, plus the rounding error over one period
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

// A branch-free torus_shortest, equal to it within rounding.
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

// Two bodies can be in contact only if their bounding circles overlap after each is widened by its
// padding.
static inline float proxy_padding(const Proxy *proxy, const Space *space) {
    return rounding_at(proxy->x, proxy->y) + space->padding;
}
