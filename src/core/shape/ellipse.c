// Flattens ellipses, arcs and capsules at equal steps of angle. The axes come from the polar
// decomposition of a 2 by 2 matrix.
#include "core/shape/ellipse.h"

#include <assert.h>

Ellipse ellipse_from_axes(Affine axes, int segments) {
    // A linear map is the sum of a scaled rotation and a scaled reflection. The sum and the
    // difference of their scales are the two radii.
    Vector turn = {(axes.a + axes.d) / 2, (axes.b - axes.c) / 2};
    Vector reflection = {(axes.a - axes.d) / 2, (axes.b + axes.c) / 2};
    if (vector_dot(reflection, reflection) > vector_dot(turn, turn)) {
        Vector swapped = turn;
        turn = reflection;
        reflection = swapped;
    }
    double mean = vector_length(turn);
    double spread = vector_length(reflection);
    Vector unit = vector_unit(turn, (Vector){1, 0});
    Vector stretch = rotation_apply((Rotation){unit.x, unit.y}, reflection);
    Affine symmetric = {mean + stretch.x, stretch.y, stretch.y, mean - stretch.x, {0, 0}};
    return (Ellipse){symmetric, mean + spread, mean - spread, segments};
}

double ellipse_error(const Ellipse *ellipse) {
    assert(ellipse->segments > 0);
    double half_step = PI / ellipse->segments;
    return ellipse->major_radius * half_step * half_step / 2;
}

static Vector computed_unit_point(int index, int segments) {
    Rotation turn = rotation_from_degrees(360.0 * index / segments);
    return (Vector){turn.cosine, turn.sine};
}

// An ellipse may change size at every step, so its points come from a table. It holds two laps, so
// that a lap can start anywhere. It is filled as the library loads, and never changes.
static Vector fine_circle[2 * FINE_SEGMENTS];

__attribute__((constructor)) static void fill_fine_circle(void) {
    for (int index = 0; index < 2 * FINE_SEGMENTS; index++) {
        fine_circle[index] = computed_unit_point(index % FINE_SEGMENTS, FINE_SEGMENTS);
    }
}

static Vector unit_point(const Ellipse *ellipse, int index) {
    index %= ellipse->segments;
    size_t stride = FINE_SEGMENTS / ellipse->segments;
    bool is_in_table = FINE_SEGMENTS % ellipse->segments == 0;
    return is_in_table ? fine_circle[index * stride]
                       : computed_unit_point(index, ellipse->segments);
}

Vector ellipse_flat_direction(const Ellipse *ellipse) {
    Affine axes = ellipse->axes;
    Vector column = axes.a > axes.d ? (Vector){axes.a, axes.b} : (Vector){axes.c, axes.d};
    return vector_unit(column, (Vector){1, 0});
}

Vector ellipse_support_direction(const Ellipse *ellipse, Vector outward) {
    Vector unit = vector_unit(outward, (Vector){1, 0});
    return vector_unit(affine_apply(ellipse->axes, unit), unit);
}

bool ellipse_add_whole(const Ellipse *ellipse, Vector center, Contours *contours) {
    if (!ARRAY_RESERVE(&contours->points, contours->points.count + (size_t)ellipse->segments)) {
        return false;
    }
    for (int index = 0; index < ellipse->segments; index++) {
        ARRAY_APPEND(&contours->points,
                     vector_add(center, affine_apply(ellipse->axes, unit_point(ellipse, index))));
    }
    return true;
}

// Returns a value from 0 to 4 that increases with the angle, without trigonometry.
static double pseudo_angle(Vector unit) {
    double fraction = unit.x / (fabs(unit.x) + fabs(unit.y));
    return unit.y >= 0 ? 1 - fraction : 3 + fraction;
}

// Returns the index of the last flattened point at or before the direction.
static int index_before(const Ellipse *ellipse, Vector unit) {
    double wanted = pseudo_angle(unit);
    int low = 0;
    int high = ellipse->segments;
    while (high - low > 1) {
        int middle = (low + high) / 2;
        if (pseudo_angle(unit_point(ellipse, middle)) <= wanted) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return low;
}

static Vector fine_point(Affine axes, Vector center, int index) {
    Vector unit = fine_circle[index];
    return (Vector){center.x + (axes.a * unit.x + axes.c * unit.y),
                    center.y + (axes.b * unit.x + axes.d * unit.y)};
}

void ellipse_write_hull(const Ellipse *ellipse, Vector center, Vector points[FINE_SEGMENTS]) {
    assert(ellipse->segments == FINE_SEGMENTS);
    Affine axes = ellipse->axes;
    int first = index_before(ellipse, ellipse_support_direction(ellipse, (Vector){0, -1}));
    Vector before = fine_point(axes, center, first);
    first += fine_point(axes, center, first + 1).y < before.y;
    for (int index = 0; index < FINE_SEGMENTS; index++) {
        points[index] = fine_point(axes, center, first + index);
    }
}

static bool add_point(const Ellipse *ellipse, Vector center, Vector unit, Contours *contours) {
    return ARRAY_PUSH(&contours->points, vector_add(center, affine_apply(ellipse->axes, unit)));
}

bool ellipse_add_unit_arc(const Ellipse *ellipse, Vector center, Vector start, Vector end,
                          Contours *contours) {
    const double same_direction = 1e-9;
    int first = index_before(ellipse, start) + 1;
    bool added = add_point(ellipse, center, start, contours);
    for (int index = first; added && index < first + ellipse->segments; index++) {
        Vector unit = unit_point(ellipse, index);
        if (index == first && vector_cross(start, unit) < same_direction) {
            continue;
        }
        if (vector_cross(unit, end) < same_direction) {
            break;
        }
        added = add_point(ellipse, center, unit, contours);
    }
    return added && add_point(ellipse, center, end, contours);
}

// The arc runs from the support point of `from` to that of `to`.
static bool add_arc(const Ellipse *ellipse, Vector center, Vector from, Vector to,
                    Contours *contours) {
    return ellipse_add_unit_arc(ellipse, center, ellipse_support_direction(ellipse, from),
                                ellipse_support_direction(ellipse, to), contours);
}

bool ellipse_add_capsule(const Ellipse *ellipse, Vector from, Vector to, Contours *contours) {
    Vector left = vector_left(vector_subtract(to, from));
    if (vector_is_zero(left)) {
        return ellipse_add_whole(ellipse, from, contours);
    }
    return add_arc(ellipse, from, left, vector_negate(left), contours) &&
           add_arc(ellipse, to, vector_negate(left), left, contours);
}
