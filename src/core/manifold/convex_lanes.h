// The manifold of two convex pieces, for as many pairs at a time as a Wide has lanes. It is
// compiled for one lane of doubles, which is exact enough for flight, and for SIMD floats, which
// serve crowds. The file that includes this defines the Wide types, and these functions of a piece:
//   edge_at, normal_at   those of a face
//   height_along         the projection of a point on a normal, from the piece's origin
//   center_height        the same for its centre
//   origin_distance      the projection of the way from its origin to another piece's origin
//   symmetric_lanes      those whose piece is centrally symmetric, and is given by half its points
//   mirror_offset        how many places after those their opposites come
//   mirrored             the lesser of a projection and that of its opposite, if it has one
//
// A swept separating axis test chooses the reference face, and the incident edge is clipped to it.
// Of the axes that separate the pieces now, the test takes the one that does so for longest. That
// is the face on which they would really meet, so a body slides over the joints of a tiled floor.
#pragma once

#include "core/base/wide_vector.h"

enum { NO_FACE = -1, FEW_CORNERS = 6 };

typedef struct {
    Wide score;
    Wide face;
} Axis;

// The face on which two pieces meet, and the edge of the other piece that meets it.
typedef struct {
    WideEdge face;
    WideVector normal;
    Wide face_radius;
    WideEdge edge;
    Wide edge_radius;
    WideVector travel; // of the edge
    WideMask is_point; // The edge is the centre of a disc.
} Features;

// The score is negative for an axis on which the pieces overlap, from 0 to 1 (the share of the
// travel that it takes) for one on which they will, and above 1 for one that keeps them apart.
WIDE_INLINE Wide axis_score(Wide separation, Wide closing, const WideQuery *query) {
    const Wide slop = query->slop;
    // A body that has sunk a little into one tile must still slide onto the next. Bodies with no
    // thickness may sink less, or they would cross.
    Wide room = separation - query->skin + wide_select(query->skin > 0, slop, 2 * slop);
    // An axis that closes counts for a little less, so a body slides onto a tile of its own level.
    closing += wide_lesser(16 * closing, slop / 2);
    WideMask will_meet = room < closing;
    // The score of an axis that closes fast rises slowly past 1. Otherwise the side of a tilted
    // tile would win over its top whenever the body stopped just short of it.
    Wide unit = wide_select(will_meet & (closing > 0), closing, wide_greater(closing, slop));
    Wide score = (room + wide_positive(unit - closing)) / unit;
    return wide_select(room < 0, room, score);
}

WIDE_INLINE Wide least_height(const WideConvex *piece, WideVector normal) {
    Wide least = mirrored(piece, height_along(piece, 0, normal));
    for (int index = 1; index < piece->count; index++) {
        least = wide_lesser(mirrored(piece, height_along(piece, index, normal)), least);
    }
    return least;
}

// Tries the first `face_count` faces of `piece`, which `other` approaches by `travel`. Of two
// opposite faces of a symmetric piece, only the one toward the other can be the best. Returns the
// lanes, of those that are `near`, in which no face keeps the two further apart than the margin.
WIDE_INLINE WideMask find_axis(const WideConvex *piece, Wide face_count, const WideConvex *other,
                               WideVector travel, const WideQuery *query, WideMask near,
                               Axis *best) {
    bool has_symmetric = wide_any(symmetric_lanes(piece));
    for (int face = 0; face < piece->count && wide_any(near); face++) {
        Wide number = wide_all((float)face);
        WideMask exists = near & (number < face_count);
        WideVector normal = piece->normals[face];
        Wide height = height_along(piece, face, normal) + piece->radius;
        Wide distance = origin_distance(piece, other, normal);
        if (has_symmetric) {
            WideMask is_behind = symmetric_lanes(piece) & (distance < 0);
            Wide sign = wide_select(is_behind, wide_all(-1), wide_all(1));
            normal = (WideVector){normal.x * sign, normal.y * sign};
            distance *= sign;
            number += wide_select(is_behind, mirror_offset(piece), wide_all(0));
        }
        distance -= height;
        // The other's inner circle shows that most faces of a curve cannot be the best.
        if (other->count > FEW_CORNERS) {
            exists &=
                distance + center_height(other, normal) - other->inner_radius + 2 * query->slop >
                wide_lesser(best->score, wide_all(0));
        }
        if (!wide_any(exists)) {
            continue;
        }
        Wide separation = distance - other->radius + least_height(other, normal);
        Wide closing = wide_positive(-wide_dot(normal, travel));
        near &= wide_not(exists & (separation - closing > query->margin));
        Wide score = axis_score(separation, closing, query);
        WideMask is_better = exists & (score > best->score);
        *best = (Axis){wide_select(is_better, score, best->score),
                       wide_select(is_better, number, best->face)};
    }
    return near;
}

// The edge that faces a normal most squarely. One of its ends is the deepest vertex.
WIDE_INLINE Wide facing_edge(const WideConvex *piece, WideVector normal) {
    Wide facing = wide_all(0);
    Wide least = wide_all(INFINITY);
    Wide cosine = least;
    for (int index = 0; index < piece->count; index++) {
        Wide own = wide_dot(piece->normals[index], normal);
        WideMask is_better = mirrored(piece, own) < least;
        facing = wide_select(is_better, wide_all((float)index), facing);
        cosine = wide_select(is_better, own, cosine);
        least = wide_lesser(mirrored(piece, own), least);
    }
    return wide_any(symmetric_lanes(piece))
               ? facing + wide_select(least < cosine, mirror_offset(piece), wide_all(0))
               : facing;
}

// Measures a disc round `anchor` against a face that has a radius. The normal is on the edge's
// right.
WIDE_INLINE WideManifold point_manifold(WideVector anchor, Wide radius, WideEdge face,
                                        WideVector normal, Wide face_radius) {
    WideVector along = {-normal.y, normal.x};
    WideVector from = wide_between(anchor, face.from);
    Wide height = -wide_dot(from, normal);
    Wide low = wide_dot(from, along);
    Wide high = wide_greater(wide_dot(wide_between(anchor, face.to), along), low);
    Wide beyond = -wide_clamp(wide_all(0), low, high);
    Wide length = wide_sqrt(beyond * beyond + height * height);
    WideMask is_round = (beyond != 0) & (length > 0);
    Wide inverse = 1 / wide_select(is_round, length, wide_all(1));
    WideVector outward = {(along.x * beyond + normal.x * height) * inverse,
                          (along.y * beyond + normal.y * height) * inverse};
    Wide distance = wide_select(is_round, length, height);
    return (WideManifold){.normal = wide_choose(is_round, outward, normal),
                          .anchors = {anchor, anchor},
                          .gaps = {distance - radius - face_radius},
                          .radius = radius,
                          .face_normal = normal,
                          .height = height,
                          .low = low,
                          .high = high,
                          .distance = distance,
                          .count = wide_all(1)};
}

// A disc that is about to slide onto a face of its own level meets that face, and not its corner.
WIDE_INLINE void lengthen_level_face(WideManifold *manifold, WideVector travel,
                                     const WideQuery *query) {
    Wide ahead = wide_clamp(wide_all(0), manifold->low, manifold->high);
    Wide slide = wide_cross(manifold->face_normal, travel);
    Wide gap = manifold->gaps[0] - manifold->distance + manifold->height;
    WideMask is_level = (ahead * slide > 0) & (wide_absolute(gap - query->skin) < query->slop / 8) &
                        (wide_absolute(ahead) < wide_absolute(slide) + manifold->radius / 8);
    if (wide_any(is_level)) {
        manifold->normal = wide_choose(is_level, manifold->face_normal, manifold->normal);
        manifold->gaps[0] = wide_select(is_level, gap, manifold->gaps[0]);
        manifold->distance = wide_select(is_level, manifold->height, manifold->distance);
        manifold->low = wide_select(is_level & (ahead > 0), wide_all(0), manifold->low);
        manifold->high = wide_select(is_level & (ahead < 0), wide_all(0), manifold->high);
    }
}

WIDE_INLINE WideMask comes_near(const WideManifold *manifold, WideVector travel,
                                const WideQuery *query) {
    return manifold->gaps[0] + wide_lesser(wide_dot(manifold->normal, travel), wide_all(0)) <=
           query->margin;
}

// Where the ends of the edge, and then those of the face, lie along the face.
typedef struct {
    Wide from;
    Wide to;
    Wide low;
    Wide high;
} Projections;

WIDE_INLINE Projections project_on_face(const Features *features) {
    WideVector along = {-features->normal.y, features->normal.x};
    return (Projections){wide_dot(features->edge.from, along), wide_dot(features->edge.to, along),
                         wide_dot(features->face.from, along), wide_dot(features->face.to, along)};
}

// Keeps the part of the edge that lies beside the face, and returns whether there is any. If there
// would be none, the face is lengthened by the way that the edge slides along it.
WIDE_INLINE WideMask clip(const Features *features, WideEdge *clipped) {
    Projections ends = project_on_face(features);
    Wide least = wide_lesser(ends.from, ends.to);
    Wide most = wide_greater(ends.from, ends.to);
    WideMask misses = (most < ends.low) | (least > ends.high);
    WideVector along = {-features->normal.y, features->normal.x};
    Wide slide = wide_select(misses, wide_dot(features->travel, along), wide_all(0));
    Wide low = ends.low - wide_positive(slide);
    Wide high = ends.high + wide_positive(-slide);
    Wide length = wide_select(ends.from != ends.to, ends.to - ends.from, wide_all(INFINITY));
    WideVector direction = wide_between(features->edge.from, features->edge.to);
    clipped->from = wide_moved(features->edge.from, direction,
                               (wide_clamp(ends.from, low, high) - ends.from) / length);
    clipped->to = wide_moved(features->edge.to, direction,
                             (wide_clamp(ends.to, low, high) - ends.to) / length);
    return (most >= low) & (least <= high);
}

WIDE_INLINE WideManifold edge_on_face(const Features *features, WideEdge edge, Wide slop) {
    Wide radii = features->face_radius + features->edge_radius;
    Wide from = wide_dot(wide_between(features->face.from, edge.from), features->normal);
    Wide to = wide_dot(wide_between(features->face.from, edge.to), features->normal);
    WideVector direction = wide_between(edge.from, edge.to);
    WideMask is_one = wide_dot(direction, direction) < slop * slop;
    WideMask is_to_first = is_one & (to < from);
    Wide height = wide_select(is_to_first, to, from);
    return (WideManifold){.normal = features->normal,
                          .anchors = {wide_choose(is_to_first, edge.to, edge.from), edge.to},
                          .gaps = {height - radii, to - radii},
                          .radius = features->edge_radius,
                          .face_normal = features->normal,
                          .height = height,
                          .low = wide_all(-INFINITY),
                          .high = wide_all(INFINITY),
                          .distance = height,
                          .count = wide_select(is_one, wide_all(1), wide_all(2))};
}

WIDE_INLINE void take_corner(WideManifold *manifold, WideMask which, const WideManifold *corner) {
    manifold->normal = wide_choose(which, corner->normal, manifold->normal);
    manifold->anchors[0] = wide_choose(which, corner->anchors[0], manifold->anchors[0]);
    manifold->anchors[1] = wide_choose(which, corner->anchors[0], manifold->anchors[1]);
    manifold->gaps[0] = wide_select(which, corner->gaps[0], manifold->gaps[0]);
    manifold->height = wide_select(which, corner->height, manifold->height);
    manifold->low = wide_select(which, corner->low, manifold->low);
    manifold->high = wide_select(which, corner->high, manifold->high);
    manifold->distance = wide_select(which, corner->distance, manifold->distance);
    manifold->count = wide_select(which, wide_all(1), manifold->count);
}

WIDE_INLINE WideManifold corner_manifold(const Features *features, WideVector corner) {
    return point_manifold(corner, features->edge_radius, features->face, features->normal,
                          features->face_radius);
}

// The end of the edge that meets the face. That is the deeper one. But if the whole edge lies past
// an end of the face, as when two capsules meet tip to tip, it is the one nearer to that end.
WIDE_INLINE WideVector leading_corner(const Features *features) {
    WideEdge edge = features->edge;
    Projections ends = project_on_face(features);
    WideMask is_before = wide_greater(ends.from, ends.to) < ends.low;
    WideMask is_past = is_before | (wide_lesser(ends.from, ends.to) > ends.high);
    WideVector end = wide_choose(is_before, features->face.from, features->face.to);
    WideVector to_middle =
        wide_moved(wide_between(end, edge.from), wide_between(edge.from, edge.to), wide_all(0.5F));
    WideVector outward = wide_choose(is_past, to_middle, features->normal);
    return wide_choose(wide_dot(wide_between(edge.from, edge.to), outward) < 0, edge.to, edge.from);
}

// Two rounded corners may be nearer to each other than any clipped point is to the face. Returns
// the lanes that have a manifold.
WIDE_INLINE WideMask face_manifold(const Features *features, const WideQuery *query,
                                   WideManifold *manifold) {
    if (!wide_any(wide_not(features->is_point))) {
        *manifold = corner_manifold(features, features->edge.from);
        lengthen_level_face(manifold, features->travel, query);
        return comes_near(manifold, features->travel, query);
    }
    WideEdge edge;
    WideMask is_clipped = clip(features, &edge) & wide_not(features->is_point);
    *manifold = edge_on_face(features, edge, query->slop);
    WideMask is_round =
        features->is_point | (features->face_radius + features->edge_radius > query->slop);
    if (!wide_any(is_round)) {
        return is_clipped;
    }
    WideManifold corner = corner_manifold(features, leading_corner(features));
    Wide gap = wide_lesser(manifold->gaps[0], manifold->gaps[1]);
    WideMask is_nearer =
        ((corner.low > 0) | (corner.high < 0)) & (corner.gaps[0] < gap - query->slop / 16);
    WideMask is_corner = is_round & (is_nearer | wide_not(is_clipped));
    lengthen_level_face(&corner, features->travel, query);
    take_corner(manifold, is_corner, &corner);
    return (is_corner & comes_near(&corner, features->travel, query)) |
           (is_clipped & wide_not(is_corner));
}

// `faces` has the index of the reference face, of A or of B.
WIDE_INLINE Features features_of(const WideConvex *a, const WideConvex *b, WideMask by_a,
                                 const Wide faces[2], WideVector travel) {
    WideVector normal = wide_choose(by_a, normal_at(a, faces[0]), normal_at(b, faces[1]));
    Wide on_a = faces[0];
    Wide on_b = faces[1];
    if (wide_any(wide_not(by_a))) {
        on_a = wide_select(by_a, on_a, facing_edge(a, normal));
    }
    if (wide_any(by_a)) {
        on_b = wide_select(by_a, facing_edge(b, normal), on_b);
    }
    WideEdge of_a = edge_at(a, on_a);
    WideEdge of_b = edge_at(b, on_b);
    return (Features){
        .face = {wide_choose(by_a, of_a.from, of_b.from), wide_choose(by_a, of_a.to, of_b.to)},
        .normal = normal,
        .face_radius = wide_select(by_a, a->radius, b->radius),
        .edge = {wide_choose(by_a, of_b.from, of_a.from), wide_choose(by_a, of_b.to, of_a.to)},
        .edge_radius = wide_select(by_a, b->radius, a->radius),
        .travel = wide_choose(by_a, (WideVector){-travel.x, -travel.y}, travel)};
}

// B's faces are preferred, since a choice that flickered would disturb a resting contact. A disc
// has no faces. Returns the lanes that have a manifold, and writes nothing if there is none.
WIDE_INLINE WideMask pieces_manifold(const WideConvex *a, const WideConvex *b,
                                     const Wide face_counts[2], const WideQuery *query,
                                     WideManifold *manifold) {
    Axis of_b = {wide_all(-INFINITY), wide_all(NO_FACE)};
    WideMask near = face_counts[0] + face_counts[1] > 0;
    near = find_axis(b, face_counts[1], a, query->travel, query, near, &of_b);
    Wide preference = wide_select(of_b.score < 0, query->slop, wide_all(1)) / 16;
    Axis of_a = {of_b.score + preference, wide_all(NO_FACE)};
    near = find_axis(a, face_counts[0], b, (WideVector){-query->travel.x, -query->travel.y}, query,
                     near, &of_a);
    WideMask by_a = of_a.face >= 0;
    near &= by_a | (of_b.face >= 0);
    if (!wide_any(near)) {
        return near;
    }
    Features features = features_of(
        a, b, by_a, (Wide[]){wide_positive(of_a.face), wide_positive(of_b.face)}, query->travel);
    features.is_point = wide_select(by_a, face_counts[1], face_counts[0]) == 0;
    near &= face_manifold(&features, query, manifold);
    manifold->a_is_reference = by_a;
    return near;
}
