// The manifold of two small convex polygons. The separating axis test chooses a reference edge, and
// the other polygon's facing edge is clipped to its span (Sutherland-Hodgman clipping).
#include "core/manifold/manifold.h"

// B's edge is the reference only if it is better by this share of the scale, so that the choice
// does not flicker.
#define PREFERENCE_SHARE 5e-4

// Corners that overlap sideways by less than this share of the scale slip past each other. Without
// this, a box that slides over a row of tiles would catch on their seams.
#define GRAZE_SHARE 0.005

enum { CLIPPING_WORK = 16 };

typedef struct {
    const Geometry *geometry;
    Vector other[SMALL_HULL]; // the other polygon's points, in this one's frame
    uint32_t other_count;
    uint32_t edge; // the one with the greatest separation
    double separation;
} Axis;

static Edge hull_edge(const Vector *points, uint32_t count, uint32_t index) {
    return (Edge){points[index], points[index + 1 < count ? index + 1 : 0]};
}

static Vector hull_normal(const Geometry *geometry, uint32_t index) {
    static const Vector box_normals[] = {{0, -1}, {1, 0}, {0, 1}, {-1, 0}};
    return geometry->form == FORM_BOX
               ? box_normals[index]
               : edge_outward(hull_edge(geometry_points(geometry), geometry->point_count, index));
}

static void find_axis(Axis *axis, const Placed *shape, const Placed *other) {
    Transform relative = transform_relative(shape->transform, other->transform);
    axis->geometry = shape->geometry;
    axis->other_count = other->geometry->point_count;
    axis->edge = 0;
    axis->separation = -INFINITY;
    for (uint32_t index = 0; index < axis->other_count; index++) {
        axis->other[index] = transform_apply(relative, geometry_points(other->geometry)[index]);
    }
    for (uint32_t edge = 0; edge < shape->geometry->point_count; edge++) {
        Vector normal = hull_normal(shape->geometry, edge);
        double least = INFINITY;
        for (uint32_t index = 0; index < axis->other_count; index++) {
            least = lesser(least, vector_dot(axis->other[index], normal));
        }
        least -= vector_dot(geometry_points(shape->geometry)[edge], normal);
        axis->edge = least > axis->separation ? edge : axis->edge;
        axis->separation = greater(least, axis->separation);
    }
}

// Of the two edges at the deepest vertex, returns the one that lies flatter against the reference.
static Edge incident_edge(const Axis *axis, Vector normal) {
    const Vector *points = axis->other;
    uint32_t count = axis->other_count;
    uint32_t deepest = 0;
    for (uint32_t index = 1; index < count; index++) {
        bool is_deeper = vector_dot(points[index], normal) < vector_dot(points[deepest], normal);
        deepest = is_deeper ? index : deepest;
    }
    Edge before = hull_edge(points, count, deepest > 0 ? deepest - 1 : count - 1);
    Edge after = hull_edge(points, count, deepest);
    double rise_before = vector_dot(edge_direction(before), normal);
    double rise_after = vector_dot(edge_direction(after), normal);
    return rise_before * rise_before * vector_square(edge_direction(after)) <
                   rise_after * rise_after * vector_square(edge_direction(before))
               ? before
               : after;
}

static void add_clipped_ends(const ManifoldWriter *writer, const Axis *axis) {
    const ManifoldLimits *limits = &writer->manifold->limits;
    Edge face = hull_edge(geometry_points(axis->geometry), axis->geometry->point_count, axis->edge);
    Vector normal = hull_normal(axis->geometry, axis->edge);
    Vector tangent = vector_left(normal);
    Edge incident = incident_edge(axis, normal);
    double span = vector_dot(edge_direction(face), tangent);
    double from = vector_dot(vector_subtract(incident.from, face.from), tangent);
    double to = vector_dot(vector_subtract(incident.to, face.from), tangent);
    const double ends[] = {clamp(from, 0, span), clamp(to, 0, span)};
    double graze = lesser(GRAZE_SHARE * limits->scale, lesser(span, fabs(to - from)) / 2);
    if (fabs(ends[1] - ends[0]) <= graze) {
        return;
    }
    for (int end = 0; end < 2; end++) {
        Vector point = edge_point(incident, (ends[end] - from) / (to - from));
        double gap = vector_dot(vector_subtract(point, face.from), normal);
        if (gap <= limits->reach) {
            manifold_add(writer, vector_add_scaled(point, normal, -gap / 2), normal, gap);
        }
    }
}

void manifold_add_clipped(Manifold *manifold, const Placed *a, const Placed *b, Vector shift) {
    Axis of_a;
    Axis of_b;
    manifold->work += CLIPPING_WORK;
    find_axis(&of_a, a, b);
    if (of_a.separation > manifold->limits.reach) {
        return;
    }
    find_axis(&of_b, b, a);
    if (of_b.separation > manifold->limits.reach) {
        return;
    }
    bool is_b = of_b.separation > of_a.separation + PREFERENCE_SHARE * manifold->limits.scale;
    ManifoldWriter writer = {manifold, is_b ? b->transform : a->transform, is_b, shift};
    add_clipped_ends(&writer, is_b ? &of_b : &of_a);
}
