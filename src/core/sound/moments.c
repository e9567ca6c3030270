// By Green's theorem, the integral over an area is a sum over the signed triangles that join its
// edges to the origin. Over the triangle 0 a b, the integral of x^p y^q is exactly
//
//     cross(a, b) p! q! / (p + q + 2)!
//
// times the coefficient of s^p t^q in 1 / ((1 - a.x s - a.y t) (1 - b.x s - b.y t)).
#include "core/sound/moments.h"

#include <assert.h>

// With this many points on a circle, the frequencies of its modes are right to 0.1%.
enum { ROUND_POINTS = 96 };

enum { TERMS_AT_A_TIME = 2048 };

bool geometry_has_area(const Geometry *geometry) {
    if (geometry->form == FORM_OUTLINE) {
        return geometry_outline(geometry)->loop_count > 0;
    }
    return geometry->radius > 0 || geometry->point_count > 2;
}

static uint32_t count_edges(const Geometry *geometry) {
    if (geometry->form == FORM_OUTLINE) {
        return geometry_outline(geometry)->loop_edge_count;
    }
    return geometry->radius > 0 ? ROUND_POINTS : geometry->point_count;
}

// Only circles and capsules have a radius. Each end of their core gets half of the points.
static Vector hull_corner(const Geometry *geometry, uint32_t index) {
    const Vector *points = geometry_points(geometry);
    if (geometry->radius == 0) {
        return points[index % geometry->point_count];
    }
    index %= ROUND_POINTS;
    Vector last = points[geometry->point_count - 1];
    Vector along = vector_unit(vector_subtract(last, points[0]), (Vector){1, 0});
    Rotation turn = rotation_from_degrees((index + 0.5) * 360 / ROUND_POINTS - 90);
    return vector_add_scaled(index < ROUND_POINTS / 2 ? last : points[0],
                             rotation_apply(turn, along), geometry->radius);
}

static Edge edge_at(const Geometry *geometry, uint32_t index) {
    return geometry->form == FORM_OUTLINE
               ? geometry_outline(geometry)->edges[index]
               : (Edge){hull_corner(geometry, index), hull_corner(geometry, index + 1)};
}

static void add_triangle(Moments *moments, Vector a, Vector b) {
    // These are the coefficients of one degree, of the first factor and of the product. They are
    // indexed by q + 1, so that each has a zero on either side.
    double first[HIGHEST_MOMENT + 2] = {0, vector_cross(a, b)};
    double product[HIGHEST_MOMENT + 2] = {0, first[1]};
    moments->values[0] += first[1];
    for (int degree = 1; degree <= moments->degree; degree++) {
        double *row = &moments->values[monomial_index(degree, 0)];
        for (int q = degree; q >= 0; q--) {
            first[q + 1] = a.x * first[q + 1] + a.y * first[q];
            product[q + 1] = first[q + 1] + b.x * product[q + 1] + b.y * product[q];
            row[q] += product[q + 1];
        }
    }
}

static void apply_factorials(Moments *moments) {
    double factorials[HIGHEST_MOMENT + 3] = {1};
    for (int number = 1; number <= moments->degree + 2; number++) {
        factorials[number] = number * factorials[number - 1];
    }
    for (int p = 0; p <= moments->degree; p++) {
        for (int q = 0; p + q <= moments->degree; q++) {
            moments->values[monomial_index(p, q)] *=
                factorials[p] * factorials[q] / factorials[p + q + 2];
        }
    }
}

void moments_start(Moments *moments, Affine frame, int degree) {
    assert(degree <= HIGHEST_MOMENT);
    *moments = (Moments){.frame = frame, .degree = degree};
}

bool moments_advance(Moments *moments, const Geometry *geometry) {
    uint32_t count = count_edges(geometry);
    // Fetching and mapping an edge costs about as much as twenty terms.
    int quota = TERMS_AT_A_TIME / (MONOMIAL_COUNT(moments->degree) + 20);
    for (; quota > 0 && moments->edges_done < count; quota--) {
        Edge edge = edge_at(geometry, moments->edges_done++);
        add_triangle(moments, affine_apply(moments->frame, edge.from),
                     affine_apply(moments->frame, edge.to));
    }
    if (moments->edges_done < count) {
        return false;
    }
    apply_factorials(moments);
    return true;
}
