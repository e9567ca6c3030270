// Manifolds in floats, as the solver reads them, and a batch of pairs whose manifolds are found by
// SIMD.
#pragma once

#include "core/manifold/convex_manifold.h"

#define NO_SECOND_POINT 1e25F

// The fields come in fours, which are loaded and stored together.
typedef struct {
    float anchors[2][2]; // from the incident body's pivot

    float face_normal[2];
    float low;
    float high;

    float height;
    float standoff; // the distance less the gap
    float gaps[2];  // The second may be NO_SECOND_POINT.

    float offset[2]; // from the reference body's pivot to the incident one's
    float radius;
    float side; // -1 for a concave circle, 1 for any other face, and 0 if there is no manifold

    float arms[2][2]; // from A's pivot to the points

    float direction[2]; // from A toward B
    float sign;         // -1 if A is the reference body, and otherwise 1
    float advance;      // A morphing surface comes this much nearer during the whole step,

    float flow_speed;  // pushes at this speed,
    float sweep_speed; // and closes the gap at this one.
    float scale;
    float unused;
} PackedManifold;

// `to_b` leads from A's pivot to B's, before the manifold's shift.
void manifold_pack(const Manifold *manifold, Vector to_b, double scale, PackedManifold *packed);

// Unpacks the manifold as it is when B has moved relative to A, but neither has turned.
Manifold manifold_unpack(const PackedManifold *packed, Vector to_b, Vector moved);

static inline float packed_gap(const PackedManifold *packed) {
    return lesser_float(packed->gaps[0], packed->gaps[1]);
}

// The bits of a ConvexBody's `form`. The count is that of the hull's points, or half of it if the
// hull is symmetric.
enum { AXIS_COUNT = 0xFF, IS_SYMMETRIC = 0x100, IS_CONCAVE = 0x200 };

static inline int32_t convex_form(const SolidShape *shape) {
    return shape->hull.count >> shape->is_symmetric | IS_SYMMETRIC * shape->is_symmetric |
           IS_CONCAVE * (shape->pieces.count > 1);
}

// A body's convex hull, in the world's axes.
typedef struct {
    float center[2]; // from its pivot
    float cosine;
    float sine;

    float velocity[2];
    float spin;
    float margin;

    float piece_radius;
    float inner_radius;
    float radius;
    float scale; // A wall's is infinite.

    union {
        const float *corners;
        int32_t address[2]; // Bodies of one shape have the same.
    };
    int32_t form;
    float leeway; // Against a wall, this is added to the margin.
} ConvexBody;

typedef struct {
    float offset[2]; // from B to A
    uint32_t a;      // This is the smaller body.
    uint32_t b;
} ConvexPair;

// The count is a multiple of the SIMD width, and each pair gets one of the manifolds.
typedef struct {
    const ConvexBody *bodies;
    const ConvexPair *pairs;
    PackedManifold *manifolds;
    size_t count;
    float span; // in seconds
} ConvexBatch;
