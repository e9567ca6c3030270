#include "core/shape/ellipse.h"

Ellipse ellipse_from_axes(Affine axes, int segments) {
    // A map is a turn plus a mirrored turn; their strengths give the two radii.
    Vector turn = {(axes.a + axes.d) / 2, (axes.b - axes.c) / 2};
    Vector mirror = {(axes.a - axes.d) / 2, (axes.b + axes.c) / 2};
    if (vector_dot(mirror, mirror) > vector_dot(turn, turn)) {
        Vector swapped = turn;
        turn = mirror;
        mirror = swapped;
    }
    double mean = vector_length(turn);
    double spread = vector_length(mirror);
    Vector unit = vector_unit(turn, (Vector){1, 0});
    Vector stretch = rotation_apply((Rotation){unit.x, unit.y}, mirror);
    Affine symmetric = {mean + stretch.x, stretch.y, stretch.y, mean - stretch.x, {0, 0}};
    return (Ellipse){symmetric, mean + spread, mean - spread, segments};
}

double ellipse_error(const Ellipse *oval) {
    double half_step = PI / oval->segments;
    return oval->longest * half_step * half_step / 2;
}

static Vector unit_point(const Ellipse *oval, int index) {
    Rotation turn = rotation_from_degrees(360.0 * (index % oval->segments) / oval->segments);
    return (Vector){turn.cosine, turn.sine};
}

Vector ellipse_flat_direction(const Ellipse *oval) {
    Affine axes = oval->axes;
    Vector column = axes.a > axes.d ? (Vector){axes.a, axes.b} : (Vector){axes.c, axes.d};
    return vector_unit(column, (Vector){1, 0});
}

Vector ellipse_facing(const Ellipse *oval, Vector outward) {
    Vector unit = vector_unit(outward, (Vector){1, 0});
    return vector_unit(affine_apply(oval->axes, unit), unit);
}

bool ellipse_add_whole(const Ellipse *oval, Vector center, Contours *figure) {
    if (!ARRAY_RESERVE(&figure->points, figure->points.count + (size_t)oval->segments)) {
        return false;
    }
    for (int index = 0; index < oval->segments; index++) {
        ARRAY_APPEND(&figure->points,
                     vector_add(center, affine_apply(oval->axes, unit_point(oval, index))));
    }
    return true;
}

// Grows with the angle, from 0 to 4.
static double bearing(Vector unit) {
    double share = unit.x / (fabs(unit.x) + fabs(unit.y));
    return unit.y >= 0 ? 1 - share : 3 + share;
}

// The last flattened point at or before the direction.
static int index_before(const Ellipse *oval, Vector unit) {
    double wanted = bearing(unit);
    int low = 0;
    int high = oval->segments;
    while (high - low > 1) {
        int middle = (low + high) / 2;
        if (bearing(unit_point(oval, middle)) <= wanted) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return low;
}

static bool add_point(const Ellipse *oval, Vector center, Vector unit, Contours *figure) {
    return ARRAY_PUSH(&figure->points, vector_add(center, affine_apply(oval->axes, unit)));
}

bool ellipse_add_arc(const Ellipse *oval, Vector center, Vector from, Vector to, Contours *figure) {
    const double same_direction = 1e-9;
    Vector start = ellipse_facing(oval, from);
    Vector end = ellipse_facing(oval, to);
    int first = index_before(oval, start) + 1;
    bool added = add_point(oval, center, start, figure);
    for (int index = first; added && index < first + oval->segments; index++) {
        Vector unit = unit_point(oval, index);
        if (index == first && vector_cross(start, unit) < same_direction) {
            continue;
        }
        if (vector_cross(unit, end) < same_direction) {
            break;
        }
        added = add_point(oval, center, unit, figure);
    }
    return added && add_point(oval, center, end, figure);
}

bool ellipse_add_capsule(const Ellipse *oval, Vector from, Vector to, Contours *figure) {
    Vector left = vector_left(vector_subtract(to, from));
    if (vector_is_zero(left)) {
        return ellipse_add_whole(oval, from, figure);
    }
    return ellipse_add_arc(oval, from, left, vector_negate(left), figure) &&
           ellipse_add_arc(oval, to, vector_negate(left), left, figure);
}
