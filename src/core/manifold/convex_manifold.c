// A swept separating axis test chooses the reference face, and the incident edge is clipped to it.
// Of the axes that separate the pieces now, the test takes the one that does so for longest. That
// is the face on which they would really meet, so a body slides over the joints of a tiled floor.
#include "core/manifold/convex_manifold.h"

#include "core/base/simd.h"

#include <float.h>

// Floats may misjudge a separation by this share of the lengths in it.
#define ROUNDING 1e-6F

enum { NO_FACE = -1 };

typedef struct {
    float score;
    int face;
} Axis;

// Floats are enough to choose an axis, if they are measured from the centre of the smaller piece.
typedef struct {
    float x[MOST_CORNERS];
    float y[MOST_CORNERS];
    float extent;
} Corners;

typedef struct {
    Floats x; // of the normal
    Floats y;
    Floats heights;
} FourFaces;

// The score is negative for an axis on which the pieces overlap, from 0 to 1 (the share of the
// travel that it takes) for one on which they will, and above 1 for one that keeps them apart.
static Floats axis_scores(Floats separations, Floats closings, float slop) {
    Floats room = separations + slop;
    // An axis that closes counts for a little less, so a body slides onto a tile of its own level.
    closings = lanes_greater(closings, (Floats){0});
    closings += lanes_at_most(16 * closings, slop / 2);
    Masks will_meet = room < closings;
    Floats scores = lanes_select(will_meet, room, room - closings + slop) /
                    lanes_select(will_meet & (closings > 0), closings, lanes_all(slop));
    return lanes_select(room < 0, room, scores);
}

static void measure_corners(const Convex *piece, Vector origin, Corners *corners) {
    float extent = 0;
    for (int index = 0; index < piece->count; index++) {
        corners->x[index] = (float)(piece->points[index].x - origin.x);
        corners->y[index] = (float)(piece->points[index].y - origin.y);
        extent += fabsf(corners->x[index]) + fabsf(corners->y[index]);
    }
    corners->extent = extent;
}

// The last face fills the lanes that are left over.
static FourFaces four_faces(const Convex *piece, int first, int face_count, Vector origin) {
    FourFaces faces = {{0}, {0}, {0}};
#pragma GCC unroll 4
    for (int lane = 0; lane < LANES; lane++) {
        int face = first + lane < face_count ? first + lane : face_count - 1;
        Vector normal = piece->normals[face];
        faces.x[lane] = (float)normal.x;
        faces.y[lane] = (float)normal.y;
        faces.heights[lane] =
            (float)vector_dot(normal, vector_subtract(piece->points[face], origin));
    }
    return faces;
}

static int deepest_vertex(const Convex *piece, Vector normal) {
    int deepest = 0;
    double least = vector_dot(normal, piece->points[0]);
    for (int index = 1; index < piece->count; index++) {
        double height = vector_dot(normal, piece->points[index]);
        deepest = height < least ? index : deepest;
        least = lesser(height, least);
    }
    return deepest;
}

// Tries the first `face_count` faces of `piece`, which `other` approaches by `travel`. Returns
// false if one of them keeps the two further apart than the margin.
static bool find_axis(const Convex *piece, int face_count, const Convex *other, Vector origin,
                      Vector travel, const ConvexQuery *query, Axis *best) {
    Corners corners;
    measure_corners(other, origin, &corners);
    for (int first = 0; first < face_count; first += LANES) {
        FourFaces faces = four_faces(piece, first, face_count, origin);
        Floats depths = lanes_all(-FLT_MAX);
        for (int index = 0; index < other->count; index++) {
            depths = lanes_greater(
                depths, faces.heights - (faces.x * corners.x[index] + faces.y * corners.y[index]));
        }
        Floats separations = -depths - (float)(piece->radius + other->radius);
        Floats closings = -(faces.x * (float)travel.x + faces.y * (float)travel.y);
        Floats error = ROUNDING * (lanes_absolute(depths) + corners.extent);
        if (lanes_bits(separations - lanes_greater(closings, (Floats){0}) - error >
                       (float)query->margin)) {
            return false;
        }
        Floats scores = axis_scores(separations - (float)query->skin, closings, (float)query->slop);
        Floats most = lanes_greater(scores, SHUFFLE(scores, scores, 2, 3, 0, 1));
        most = lanes_greater(most, SHUFFLE(most, most, 1, 0, 3, 2));
        int face = first + __builtin_ctz(lanes_bits(scores == most) | 1U << LANES);
        *best = most[0] > best->score ? (Axis){most[0], face} : *best;
    }
    return true;
}

static Edge face_edge(const Convex *piece, int face) {
    return (Edge){piece->points[face], piece->points[face + 1 < piece->count ? face + 1 : 0]};
}

// Measures a disc round `anchor` against a face that has a radius. The normal is on the edge's
// right.
static void point_manifold(Vector anchor, double radius, Edge face, Vector normal,
                           double face_radius, Manifold *manifold) {
    Vector along = vector_left(normal);
    Vector from = vector_subtract(face.from, anchor);
    double height = -vector_dot(from, normal);
    double low = vector_dot(from, along);
    double high = greater(vector_dot(vector_subtract(face.to, anchor), along), low);
    double beyond = -clamp(0, low, high);
    double distance = beyond == 0 ? height : sqrt(beyond * beyond + height * height);
    Vector offset = vector_add_scaled(vector_scale(along, beyond), normal, height);
    *manifold = (Manifold){
        .normal = beyond == 0 || distance == 0 ? normal : vector_scale(offset, 1 / distance),
        .anchors = {anchor, anchor},
        .gaps = {distance - radius - face_radius, 0},
        .radius = radius,
        .face_normal = normal,
        .height = height,
        .low = low,
        .high = high,
        .distance = distance,
        .count = 1};
}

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

// A disc that is about to slide onto a face of its own level meets that face, and not its corner.
static void lengthen_level_face(Manifold *manifold, Vector travel, const ConvexQuery *query) {
    double ahead = clamp(0, manifold->low, manifold->high);
    double slide = vector_cross(manifold->face_normal, travel);
    double gap = manifold->gaps[0] - manifold->distance + manifold->height;
    if (ahead * slide > 0 && fabs(gap - query->skin) < query->slop / 8 &&
        fabs(ahead) < fabs(slide) + manifold->radius / 8) {
        manifold->normal = manifold->face_normal;
        manifold->gaps[0] = gap;
        manifold->distance = manifold->height;
        manifold->low = lesser(manifold->low, 0);
        manifold->high = greater(manifold->high, 0);
    }
}

static bool comes_near(const Manifold *manifold, Vector travel, const ConvexQuery *query) {
    return manifold->gaps[0] + lesser(vector_dot(manifold->normal, travel), 0) <= query->margin;
}

// Of the two edges at the deepest vertex, this is the one that faces the reference more squarely.
static Edge incident_edge(const Convex *piece, int vertex, Vector normal) {
    int before = (vertex > 0 ? vertex : piece->count) - 1;
    bool is_before =
        vector_dot(piece->normals[before], normal) < vector_dot(piece->normals[vertex], normal);
    return face_edge(piece, is_before ? before : vertex);
}

// Keeps the part of the edge that lies from `low` to `high` along a direction, if there is any.
static bool clip(Edge *edge, Vector along, double low, double high) {
    double from = vector_dot(edge->from, along);
    double to = vector_dot(edge->to, along);
    if (greater(from, to) < low || lesser(from, to) > high) {
        return false;
    }
    Edge whole = *edge;
    if (from != to && (from < low || from > high)) {
        edge->from = edge_point(whole, (clamp(from, low, high) - from) / (to - from));
    }
    if (from != to && (to < low || to > high)) {
        edge->to = edge_point(whole, (clamp(to, low, high) - from) / (to - from));
    }
    return true;
}

// The face is lengthened by the way that the incident piece slides along it.
static bool clipped_manifold(const Convex *reference, int side, const Convex *incident, int vertex,
                             Vector travel, const ConvexQuery *query, Manifold *manifold) {
    Vector normal = reference->normals[side];
    Vector along = vector_left(normal);
    Edge face = face_edge(reference, side);
    Edge edge = incident_edge(incident, vertex, normal);
    double low = vector_dot(face.from, along);
    double high = vector_dot(face.to, along);
    double slide = vector_dot(travel, along);
    if (!clip(&edge, along, low, high) &&
        !clip(&edge, along, low - greater(slide, 0), high - lesser(slide, 0))) {
        return false;
    }
    double radii = reference->radius + incident->radius;
    double heights[] = {vector_dot(vector_subtract(edge.from, face.from), normal),
                        vector_dot(vector_subtract(edge.to, face.from), normal)};
    bool is_one = vector_square(edge_direction(edge)) < query->slop * query->slop;
    int first = is_one && heights[1] < heights[0];
    *manifold = (Manifold){.normal = normal,
                           .anchors = {first ? edge.to : edge.from, edge.to},
                           .gaps = {heights[first] - radii, heights[1] - radii},
                           .radius = incident->radius,
                           .face_normal = normal,
                           .height = heights[first],
                           .low = -INFINITY,
                           .high = INFINITY,
                           .distance = heights[first],
                           .count = is_one ? 1 : 2};
    return true;
}

// Two rounded corners may be nearer to each other than any clipped point is to the face.
static bool face_manifold(const Convex *reference, Axis axis, const Convex *incident, Vector travel,
                          const ConvexQuery *query, Manifold *manifold) {
    int vertex = deepest_vertex(incident, reference->normals[axis.face]);
    bool is_clipped = incident->count > 1 && clipped_manifold(reference, axis.face, incident,
                                                              vertex, travel, query, manifold);
    if (incident->count > 1 && reference->radius + incident->radius <= query->slop) {
        return is_clipped;
    }
    Manifold corner;
    point_manifold(incident->points[vertex], incident->radius, face_edge(reference, axis.face),
                   reference->normals[axis.face], reference->radius, &corner);
    bool is_beyond = corner.low > 0 || corner.high < 0;
    if (is_clipped && !(is_beyond && corner.gaps[0] < manifold_gap(manifold) - query->slop / 16)) {
        return true;
    }
    *manifold = corner;
    lengthen_level_face(manifold, travel, query);
    return comes_near(manifold, travel, query);
}

// B's faces are preferred, since a choice that flickered would disturb a resting contact.
static bool polygon_manifold(const Convex *a, const Convex *b, int b_face_count,
                             const ConvexQuery *query, Manifold *manifold) {
    Vector back = vector_negate(query->travel);
    Axis of_b = {-INFINITY, NO_FACE};
    if (!find_axis(b, b_face_count, a, a->center, query->travel, query, &of_b)) {
        return false;
    }
    float preference = of_b.score < 0 ? (float)query->slop / 16 : 1.0F / 16;
    Axis of_a = {of_b.score + preference, NO_FACE};
    if (a->count > 1 && !find_axis(a, a->count, b, a->center, back, query, &of_a)) {
        return false;
    }
    if (of_a.face == NO_FACE) {
        return of_b.face != NO_FACE && face_manifold(b, of_b, a, query->travel, query, manifold);
    }
    bool is_found = face_manifold(a, of_a, b, back, query, manifold);
    manifold->a_is_reference = true;
    return is_found;
}

bool convex_manifold(const Convex *a, const Convex *b, const ConvexQuery *query,
                     Manifold *manifold) {
    if (a->count > 1 || b->count > 1) {
        return polygon_manifold(a, b, b->count > 1 ? b->count : 0, query, manifold);
    }
    circle_manifold(a, b->points[0], b->radius, manifold);
    return comes_near(manifold, query->travel, query);
}

bool edge_manifold(const Convex *a, Edge edge, Vector normal, const ConvexQuery *query,
                   Manifold *manifold) {
    if (a->count == 1) {
        point_manifold(a->points[0], a->radius, edge, normal, 0, manifold);
        lengthen_level_face(manifold, query->travel, query);
        return comes_near(manifold, query->travel, query);
    }
    const Vector points[] = {edge.from, edge.to};
    const Vector normals[] = {normal, vector_negate(normal)};
    Convex b = {points, normals, vector_equal(edge.from, edge.to) ? 1 : 2, 0, edge_point(edge, 0.5),
                0,      0};
    return polygon_manifold(a, &b, b.count - 1, query, manifold);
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

bool arc_manifold(const Convex *a, Edge chord, Vector middle, const ConvexQuery *query,
                  Manifold *manifold) {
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
        circle_manifold(a, side < 0 ? chord.from : chord.to, 0, manifold);
    }
    // The bound that comes_near uses does not hold for a concave surface, which bends toward A.
    return radius < 0 ? manifold->gaps[0] <= query->margin + vector_length(query->travel)
                      : comes_near(manifold, query->travel, query);
}
