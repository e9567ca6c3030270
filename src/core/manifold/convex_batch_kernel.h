// Finds the manifolds of a ConvexBatch, for WIDTH pairs at a time. Every piece of a batch is padded
// with its first corner, which changes no result, so the width makes no difference.
#pragma once

#include "core/base/wide_lanes.h"
#include "core/manifold/packed_manifold.h"

typedef struct {
    WideVector from;
    WideVector to;
} WideEdge;

// These three mirror Convex, ConvexQuery and Manifold.
typedef struct {
    WideVector points[MOST_CORNERS + 1]; // The first comes again after the last.
    WideVector normals[MOST_CORNERS];
    int count;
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

WIDE_INLINE WideVector vector_at(const WideVector *vectors, int count, Wide indexes) {
    WideVector chosen = vectors[0];
    for (int index = 1; index < count; index++) {
        WideMask is_this = indexes == (float)index;
        chosen = (WideVector){wide_select(is_this, vectors[index].x, chosen.x),
                              wide_select(is_this, vectors[index].y, chosen.y)};
    }
    return chosen;
}

WIDE_INLINE WideVector normal_at(const WideConvex *piece, Wide face) {
    return vector_at(piece->normals, piece->count, face);
}

WIDE_INLINE WideEdge edge_at(const WideConvex *piece, Wide face) {
    return (WideEdge){vector_at(piece->points, piece->count, face),
                      vector_at(piece->points + 1, piece->count, face)};
}

#include "core/manifold/pack_lanes.h"

// The fields of one body of each pair.
typedef struct {
    WideRecords pose;
    WideRecords motion;
    WideRecords lengths;
} WideBody;

WIDE_INLINE WideBody gather_bodies(const ConvexBody *bodies, const int32_t *slots) {
    return (WideBody){WIDE_GATHER(bodies, center, slots), WIDE_GATHER(bodies, velocity, slots),
                      WIDE_GATHER(bodies, piece_radius, slots)};
}

// Places the pieces round their bodies' pivots, and returns their numbers of faces.
WIDE_INLINE Wide place_pieces(const ConvexBody *bodies, const int32_t *slots, const WideBody *body,
                              WideVector pivot, WideConvex *piece) {
    char *corners[WIDTH];
    int32_t counts[WIDTH];
    const ConvexBody *first = &bodies[slots[0]];
    uintptr_t differences = 0;
    for (int lane = 0; lane < WIDTH; lane++) {
        corners[lane] = (char *)bodies[slots[lane]].corners;
        differences |= (uintptr_t)corners[lane] ^ (uintptr_t)first->corners;
    }
    int most = first->count;
    WideMask each = (WideMask){0} + most;
    if (differences != 0) {
        for (int lane = 0; lane < WIDTH; lane++) {
            counts[lane] = bodies[slots[lane]].count;
            most = counts[lane] > most ? counts[lane] : most;
        }
        __builtin_memcpy(&each, counts, sizeof each);
    }
    WideRecords pose = body->pose;
    piece->count = most;
    piece->center = (WideVector){pivot.x + pose.x, pivot.y + pose.y};
    piece->radius = body->lengths.x;
    piece->inner_radius = body->lengths.y;
    for (int index = 0; index < most; index++) {
        const float *shared = first->corners + (size_t)index * LANES;
        WideRecords corner = differences == 0
                                 ? (WideRecords){wide_all(shared[0]), wide_all(shared[1]),
                                                 wide_all(shared[2]), wide_all(shared[3])}
                                 : load_records((RecordPlaces){.pointers = corners,
                                                               .stride = index * sizeof(Floats)});
        piece->points[index] =
            (WideVector){piece->center.x + (pose.z * corner.x - pose.w * corner.y),
                         piece->center.y + (pose.w * corner.x + pose.z * corner.y)};
        piece->normals[index] = (WideVector){pose.z * corner.z - pose.w * corner.w,
                                             pose.w * corner.z + pose.z * corner.w};
    }
    piece->points[most] = piece->points[0];
    return __builtin_convertvector(each & (each > 1), Wide);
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
        WideMask at_wall = b.lengths.w == INFINITY;
        for (int lane = 0; lane < WIDTH && wide_any(at_wall); lane++) {
            query.margin[lane] += at_wall[lane] ? batch->bodies[slots[0][lane]].leeway : 0;
        }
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
