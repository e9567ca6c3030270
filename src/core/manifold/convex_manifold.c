// Compiles convex_lanes.h for one lane of doubles, and adds circles and arcs.
#include "core/manifold/convex_manifold.h"

#include "core/manifold/packed_manifold.h"

typedef double Wide;
typedef bool WideMask;
typedef Vector WideVector;
typedef Edge WideEdge;
typedef Convex WideConvex;
typedef ConvexQuery WideQuery;
typedef Manifold WideManifold;

typedef struct {
    double x;
    double y;
    double z;
    double w;
} WideRecords;

#define wide_all(value) ((double)(value))
#define wide_any(mask) (mask)
#define wide_not(mask) (!(mask))
#define wide_greater greater
#define wide_lesser lesser
#define wide_absolute fabs
#define wide_sqrt sqrt
#define wide_positive positive_part

// This avoids the branch that the compiler would make, which is hard to predict.
static inline double wide_select(bool which, double if_true, double if_false) {
    DoubleBits mask = {-(int64_t)which};
    return ((Doubles)((mask & (DoubleBits)(Doubles){if_true}) |
                      (~mask & (DoubleBits)(Doubles){if_false})))[0];
}

static inline Vector normal_at(const Convex *piece, double face) {
    return piece->normals[(int)face];
}

static inline Edge edge_at(const Convex *piece, double face) {
    int from = (int)face;
    return (Edge){piece->points[from], piece->points[from + 1 < piece->count ? from + 1 : 0]};
}

// One lane gains too little from symmetry, so both pieces have the frame's origin.
#define origin_distance(piece, other, normal) 0
#define center_height(piece, normal) vector_dot(normal, (piece)->center)
#define symmetric_lanes(piece) false
#define mirror_offset(piece) 0
#define mirrored(piece, projection) (projection)

static inline double height_along(const Convex *piece, int point, Vector normal) {
    return vector_dot(normal, piece->points[point]);
}

#include "core/manifold/pack_lanes.h"

void circle_manifold(const Convex *disc, Vector center, double radius, Manifold *manifold) {
    Vector offset = vector_subtract(disc->points[0], center);
    double distance = copysign(vector_length(offset), radius);
    Vector normal = distance != 0 ? vector_scale(offset, 1 / distance) : (Vector){-1, 0};
    *manifold = (Manifold){.normal = normal,
                           .anchors = {disc->points[0], disc->points[0]},
                           .gaps = {distance - radius - disc->radius, 0},
                           .radius = disc->radius,
                           .face_normal = normal,
                           .height = distance,
                           .distance = distance,
                           .count = 1};
}

static bool polygon_manifold(const Convex *a, const Convex *b, int b_face_count,
                             const ConvexQuery *query, Manifold *manifold) {
    return pieces_manifold(a, b, (double[]){a->count > 1 ? a->count : 0, b_face_count}, query,
                           manifold);
}

bool convex_manifold(const Convex *a, const Convex *b, const ConvexQuery *query,
                     Manifold *manifold) {
    if (a->count > 1 || b->count > 1) {
        return polygon_manifold(a, b, b->count > 1 ? b->count : 0, query, manifold);
    }
    circle_manifold(a, b->points[0], b->radius, manifold);
    return comes_near(manifold, query->travel, query);
}

// B's one face is the only axis that is tried.
static bool side_manifold(const Convex *a, const Convex *b, const ConvexQuery *query,
                          Manifold *manifold) {
    if (!find_axis(b, 1, a, query->travel, query, true, &(Axis){-INFINITY, NO_FACE})) {
        return false;
    }
    Features features = features_of(a, b, false, (double[]){0, 0}, query->travel);
    return face_manifold(&features, query, manifold);
}

bool edge_manifold(const Convex *a, Edge edge, Vector normal, bool has_corner,
                   const ConvexQuery *query, Manifold *manifold) {
    if (a->count == 1) {
        *manifold = point_manifold(a->points[0], a->radius, edge, normal, 0);
        lengthen_level_face(manifold, query->travel, query);
        return comes_near(manifold, query->travel, query);
    }
    const Vector points[] = {edge.from, edge.to};
    const Vector normals[] = {normal, vector_negate(normal)};
    Convex b = {points, normals, vector_equal(edge.from, edge.to) ? 1 : 2, 0, edge_point(edge, 0.5),
                0,      0};
    return has_corner || b.count == 1 ? polygon_manifold(a, &b, b.count - 1, query, manifold)
                                      : side_manifold(a, &b, query, manifold);
}

static Vector circumcenter(Edge chord, Vector middle) {
    Vector from = vector_subtract(chord.from, middle);
    Vector to = vector_subtract(chord.to, middle);
    Vector sum = vector_subtract(vector_scale(from, vector_square(to)),
                                 vector_scale(to, vector_square(from)));
    return vector_add_scaled(middle, vector_left(sum), 0.5 / vector_cross(from, to));
}

// Returns -1 or 1 for a point that is beyond the arc's first or last end, and otherwise 0.
static int side_of_arc(Edge chord, Vector center, double radius, Vector point) {
    Vector spoke = vector_scale(vector_subtract(point, center), radius);
    if (vector_cross(vector_subtract(chord.from, center), spoke) < 0) {
        return -1;
    }
    return vector_cross(vector_subtract(chord.to, center), spoke) > 0;
}

bool arc_manifold(const Convex *a, Edge chord, Vector middle, const bool has_corners[2],
                  const ConvexQuery *query, Manifold *manifold) {
    Vector center = circumcenter(chord, middle);
    Vector spoke = vector_subtract(middle, center);
    double radius = copysign(vector_length(spoke), vector_dot(spoke, edge_outward(chord)));
    int side = side_of_arc(chord, center, radius, a->points[0]);
    int later = side_of_arc(chord, center, radius, vector_add(a->points[0], query->travel));
    circle_manifold(a, center, radius, manifold);
    if (manifold->gaps[0] < -a->radius && side == 0) {
        return false;
    }
    if (side != 0 && (side == later || manifold->gaps[0] < -query->slop)) {
        Vector end = side < 0 ? chord.from : chord.to;
        bool is_in_front =
            radius * vector_dot(vector_subtract(a->points[0], end), vector_subtract(end, center)) >
            0;
        if (!has_corners[side > 0] || !is_in_front) {
            return false;
        }
        circle_manifold(a, end, 0, manifold);
    }
    // The bound that comes_near uses does not hold for a concave surface, which bends toward A.
    return radius < 0 ? manifold->gaps[0] <= query->margin + vector_length(query->travel)
                      : comes_near(manifold, query->travel, query);
}

// The distance, along a chord, between that chord and the path of a point. It is 0 if the point is
// beside the chord at some time.
static double distance_past(Edge chord, Vector point, Vector travel) {
    Vector direction = edge_direction(chord);
    double length = vector_length(direction);
    double now = vector_dot(vector_subtract(point, chord.from), direction) / length;
    double later = now + vector_dot(travel, direction) / length;
    return greater(greater(-greater(now, later), lesser(now, later) - length), 0);
}

// Returns the new count of a list that keeps the two nearest manifolds.
static int keep_nearest(Manifold manifolds[2], int count, const Manifold *added) {
    Manifold *place = &manifolds[count < 2 ? count : manifolds[1].gaps[0] > manifolds[0].gaps[0]];
    if (count < 2 || added->gaps[0] < place->gaps[0]) {
        *place = *added;
    }
    return count < 2 ? count + 1 : 2;
}

int corner_manifolds(const Convex *a, Edge chord, Vector middle, const ConvexQuery *query,
                     Manifold manifolds[2]) {
    Vector center = circumcenter(chord, middle);
    double radius = vector_length(vector_subtract(middle, center));
    if (vector_square(vector_subtract(a->center, center)) > radius * radius) {
        return 0;
    }
    int count = 0;
    for (const Vector *corner = a->points; corner < a->points + a->count; corner++) {
        Manifold own;
        circle_manifold(&(Convex){.points = corner, .radius = a->radius}, center, -radius, &own);
        // A corner that is outside the circle must be beside the arc already.
        Vector travel = own.gaps[0] < -query->slop ? (Vector){0, 0} : query->travel;
        if (own.gaps[0] <= query->margin + vector_length(query->travel) &&
            distance_past(chord, *corner, travel) < query->slop) {
            count = keep_nearest(manifolds, count, &own);
        }
    }
    return count;
}

void manifold_lengthen(Manifold *manifold, double low, double high) {
    bool was_round = (manifold->low > 0 || manifold->high < 0) && manifold->height > 0;
    manifold->low = lesser(manifold->low, low);
    manifold->high = greater(manifold->high, high);
    if (was_round) {
        Vector offset = vector_add_scaled(vector_scale(manifold->face_normal, manifold->height),
                                          vector_left(manifold->face_normal),
                                          -clamp(0, manifold->low, manifold->high));
        double distance = vector_length(offset);
        manifold->normal = vector_unit(offset, manifold->face_normal);
        manifold->gaps[0] += distance - manifold->distance;
        manifold->distance = distance;
    }
}

void manifold_pack(const Manifold *manifold, Vector to_b, double scale, PackedManifold *packed) {
    WideRecords records[PACKED_RECORDS];
    pack_lanes(manifold, true, vector_add(to_b, manifold->shift), scale, records);
#pragma GCC unroll 8
    for (size_t index = 0; index < PACKED_RECORDS; index++) {
        WideRecords four = records[index];
        Floats floats = {(float)four.x, (float)four.y, (float)four.z, (float)four.w};
        memcpy((char *)packed + index * sizeof floats, &floats, sizeof floats);
    }
}

static Vector widened(const float vector[2]) {
    return (Vector){vector[0], vector[1]};
}

Manifold manifold_unpack(const PackedManifold *packed, Vector to_b, Vector moved) {
    Vector direction = widened(packed->direction);
    Vector to_copy = vector_add_scaled(moved, widened(packed->offset), -packed->sign);
    Vector incident = packed->sign < 0 ? to_copy : (Vector){0, 0};
    bool has_two = packed->gaps[1] < NO_SECOND_POINT;
    double parting = vector_dot(moved, direction);
    return (Manifold){.normal = vector_scale(direction, -packed->sign),
                      .anchors = {vector_add(incident, widened(packed->anchors[0])),
                                  vector_add(incident, widened(packed->anchors[1]))},
                      .gaps = {packed->gaps[0] + parting, packed->gaps[has_two] + parting},
                      .radius = packed->radius,
                      .face_normal = widened(packed->face_normal),
                      .height = packed->height,
                      .low = packed->low,
                      .high = packed->high,
                      .distance = (double)packed->standoff + packed->gaps[0],
                      .shift = vector_subtract(to_copy, to_b),
                      .flow = vector_scale(direction, -packed->advance),
                      .count = 1 + has_two,
                      .a_is_reference = packed->sign < 0};
}
