// Finds the manifolds of a ConvexBatch, for WIDTH pairs at a time. Every piece of a batch is padded
// with its first corner, which changes no result, so the width makes no difference.
#pragma once

#include "core/base/wide_lanes.h"

#include "core/base/wide_vector.h"
#include "core/manifold/packed_manifold.h"

typedef struct {
    WideVector from;
    WideVector to;
} WideEdge;

// These three mirror Convex, ConvexQuery and Manifold.
typedef struct {
    WideVector spokes[MOST_CORNERS + 1]; // from the centre, with one more to end the last edge
    WideVector normals[MOST_CORNERS + 1];
    int count; // So many are placed, which is enough for every lane.
    Wide own_count;
    WideMask is_symmetric;
    Wide radius;
    WideVector center;
    Wide inner_radius;
} WideConvex;

typedef struct {
    WideVector travel;
    Wide margin;
    Wide slop;
    Wide skin;
} WideQuery;

typedef struct {
    WideVector normal;
    WideVector anchors[2];
    Wide gaps[2];
    Wide radius;
    WideVector face_normal;
    Wide height;
    Wide low;
    Wide high;
    Wide distance;
    Wide count;
    WideMask a_is_reference;
} WideManifold;

WIDE_INLINE WideVector vector_at(const WideConvex *piece, const WideVector *vectors, Wide face) {
    WideMask is_opposite = face >= piece->own_count;
    face -= wide_keep(is_opposite, piece->own_count);
    WideVector chosen = vectors[0];
    for (int index = 1; index < piece->count; index++) {
        chosen = wide_choose(face == (float)index, vectors[index], chosen);
    }
    return (WideVector){wide_signed(chosen.x, (Wide)is_opposite),
                        wide_signed(chosen.y, (Wide)is_opposite)};
}

WIDE_INLINE WideVector normal_at(const WideConvex *piece, Wide face) {
    return vector_at(piece, piece->normals, face);
}

WIDE_INLINE WideEdge edge_at(const WideConvex *piece, Wide face) {
    WideVector from = vector_at(piece, piece->spokes, face);
    WideVector to = vector_at(piece, piece->spokes + 1, face);
    return (WideEdge){{piece->center.x + from.x, piece->center.y + from.y},
                      {piece->center.x + to.x, piece->center.y + to.y}};
}

WIDE_INLINE Wide height_along(const WideConvex *piece, int point, WideVector normal) {
    return wide_dot(normal, piece->spokes[point]);
}

// A piece's origin is its centre.
#define center_height(piece, normal) 0
#define origin_distance(piece, other, normal)                                                      \
    wide_dot(normal, wide_between((piece)->center, (other)->center))

WIDE_INLINE WideMask symmetric_lanes(const WideConvex *piece) {
    return piece->is_symmetric;
}

WIDE_INLINE Wide mirror_offset(const WideConvex *piece) {
    return piece->own_count;
}

WIDE_INLINE Wide mirrored(const WideConvex *piece, Wide projection) {
    return (Wide)((WideMask)projection | (piece->is_symmetric & INT32_MIN));
}

#include "core/manifold/pack_lanes.h"

// The fields of one body of each pair.
typedef struct {
    WideRecords pose;
    WideRecords motion;
    WideRecords lengths;
    WideRecords kind;
} WideBody;

WIDE_INLINE WideBody gather_bodies(const ConvexBody *bodies, const int32_t *slots) {
    return (WideBody){WIDE_GATHER(bodies, center, slots), WIDE_GATHER(bodies, velocity, slots),
                      WIDE_GATHER(bodies, piece_radius, slots),
                      WIDE_GATHER(bodies, address, slots)};
}

WIDE_INLINE void place_corner(WideConvex *piece, int index, WideRecords pose, WideRecords corner) {
    piece->spokes[index] =
        (WideVector){pose.z * corner.x - pose.w * corner.y, pose.w * corner.x + pose.z * corner.y};
    piece->normals[index] =
        (WideVector){pose.z * corner.z - pose.w * corner.w, pose.w * corner.z + pose.z * corner.w};
}

// Most crowds are of one shape, whose corners need no gather.
WIDE_INLINE void place_alike(const ConvexBody *first, WideRecords pose, WideConvex *piece) {
    piece->count = first->form & AXIS_COUNT;
    for (int index = 0; index <= piece->count; index++) {
        const float *corner = first->corners + (size_t)index * LANES;
        place_corner(piece, index, pose,
                     (WideRecords){wide_all(corner[0]), wide_all(corner[1]), wide_all(corner[2]),
                                   wide_all(corner[3])});
    }
}

WIDE_INLINE void place_various(const ConvexBody *bodies, const int32_t *slots, WideRecords pose,
                               WideConvex *piece) {
    char *corners[WIDTH];
    int most = 0;
    for (int lane = 0; lane < WIDTH; lane++) {
        const ConvexBody *body = &bodies[slots[lane]];
        corners[lane] = (char *)body->corners;
        most = (body->form & AXIS_COUNT) > most ? body->form & AXIS_COUNT : most;
    }
    piece->count = most;
    for (int index = 0; index <= most; index++) {
        place_corner(piece, index, pose,
                     load_records((RecordPlaces){.stride = index * sizeof(Floats),
                                                 .pointers = corners,
                                                 .is_indirect = true}));
    }
}

// Places the pieces round their bodies' pivots, and returns how many faces of each to try.
WIDE_INLINE Wide place_pieces(const ConvexBody *bodies, const int32_t *slots, const WideBody *body,
                              WideVector pivot, WideConvex *piece) {
    const ConvexBody *first = &bodies[slots[0]];
    WideMask address = (WideMask)body->kind.x;
    WideMask address_end = (WideMask)body->kind.y;
    if (wide_any((address != first->address[0]) | (address_end != first->address[1]))) {
        place_various(bodies, slots, body->pose, piece);
    } else {
        place_alike(first, body->pose, piece);
    }
    WideMask form = (WideMask)body->kind.z;
    WideMask counts = form & AXIS_COUNT;
    piece->own_count = __builtin_convertvector(counts, Wide);
    piece->center = (WideVector){pivot.x + body->pose.x, pivot.y + body->pose.y};
    piece->radius = body->lengths.x;
    piece->inner_radius = body->lengths.y;
    piece->is_symmetric = (form & IS_SYMMETRIC) != 0;
    return wide_keep((counts > 1) | piece->is_symmetric, piece->own_count);
}

// The travel is that of A's centre in the frame that turns with B. The margin covers how far their
// rotations may take A from that line.
WIDE_INLINE WideQuery query_of(const WideBody *a, const WideBody *b, WideVector to_b, Wide scale,
                               float span) {
    WideVector travel = {
        (a->motion.x - b->motion.x - a->motion.z * a->pose.y + b->motion.z * (a->pose.y - to_b.y)) *
            span,
        (a->motion.y - b->motion.y + a->motion.z * a->pose.x - b->motion.z * (a->pose.x - to_b.x)) *
            span};
    Wide turn = wide_lesser(wide_absolute(b->motion.z) * span, wide_all(2));
    Wide own_turn = wide_lesser(wide_absolute(a->motion.z - b->motion.z) * span, wide_all(2));
    Wide straying = turn * (wide_absolute(travel.x) + wide_absolute(travel.y)) +
                    wide_keep(a->lengths.z > a->lengths.x, own_turn * a->lengths.z);
    return (WideQuery){travel, a->motion.w + b->motion.w + straying, (float)SLOP * scale, {0}};
}

static inline void kernel_find_manifolds(const ConvexBatch *batch) {
    for (size_t first = 0; first < batch->count; first += WIDTH) {
        WideRecords head = WIDE_LOAD(batch->pairs + first, offset);
        int32_t slots[2][WIDTH];
        __builtin_memcpy(slots[0], &head.z, sizeof slots[0]);
        __builtin_memcpy(slots[1], &head.w, sizeof slots[1]);
        WideBody a = gather_bodies(batch->bodies, slots[0]);
        WideBody b = gather_bodies(batch->bodies, slots[1]);
        WideVector to_b = {-head.x, -head.y};
        WideConvex pieces[2];
        const Wide face_counts[] = {
            place_pieces(batch->bodies, slots[0], &a, (WideVector){{0}, {0}}, &pieces[0]),
            place_pieces(batch->bodies, slots[1], &b, to_b, &pieces[1])};
        Wide scale = wide_lesser(a.lengths.w, b.lengths.w);
        WideQuery query = query_of(&a, &b, to_b, scale, batch->span);
        query.margin += wide_keep(b.lengths.w == INFINITY, a.kind.w);
        WideManifold manifold;
        WideMask is_found = pieces_manifold(&pieces[0], &pieces[1], face_counts, &query, &manifold);
        PackedManifold *packed = batch->manifolds + first;
        if (!wide_any(is_found)) {
            WIDE_STORE(packed, offset, {0}, {0}, {0}, {0});
            continue;
        }
        WideRecords records[PACKED_RECORDS];
        pack_lanes(&manifold, is_found, to_b, scale, records);
#pragma GCC unroll 8
        for (size_t index = 0; index < PACKED_RECORDS; index++) {
            store_records((RecordPlaces){.first = (char *)packed + index * sizeof(Floats),
                                         .stride = sizeof *packed},
                          records[index]);
        }
    }
}
