// Serializes shapes into geometry tokens, about the middle of their bounds.
#include "core/svg/description.h"

#include "core/base/vector.h"
#include "core/shape/ellipse.h"

// Editors write matrices with about six digits, so right angles are not quite exact.
#define MAP_PRECISION 1e-5

static void put_word(Description *description, const char *word) {
    ARRAY_APPEND(&description->tokens, (Token){word, 0});
}

static void put_number(Description *description, double number) {
    ARRAY_APPEND(&description->tokens, (Token){NULL, number});
}

// Makes room for the tokens of any form that has these contours.
static bool begin(Description *description, Pose pose, size_t contour_count, size_t point_count) {
    description->tokens.count = 0;
    description->point_count = 0;
    description->pose = pose;
    return ARRAY_RESERVE(&description->tokens, 3 + contour_count + 2 * point_count);
}

static Vector x_axis(Affine map) {
    return (Vector){map.a, map.b};
}

static Vector y_axis(Affine map) {
    return (Vector){map.c, map.d};
}

static bool is_nearly(double a, double b) {
    return fabs(a - b) <= MAP_PRECISION * greater(a, b);
}

static bool keeps_right_angles(Affine map) {
    return fabs(vector_dot(x_axis(map), y_axis(map))) <=
           MAP_PRECISION * vector_length(x_axis(map)) * vector_length(y_axis(map));
}

bool affine_keeps_circles(Affine map) {
    return keeps_right_angles(map) &&
           is_nearly(vector_length(x_axis(map)), vector_length(y_axis(map)));
}

// Returns the angle of a line, from -90 to 90 degrees.
static double line_angle(Vector direction) {
    return vector_degrees(direction.x < 0 ? vector_negate(direction) : direction);
}

static Vector mapped_half(RoundedBox box, Affine map) {
    return (Vector){box.half.x * vector_length(x_axis(map)),
                    box.half.y * vector_length(y_axis(map))};
}

bool is_primitive(RoundedBox box, Affine map, double margin, StrokeStyle style, double tolerance) {
    if (!keeps_right_angles(map)) {
        return false;
    }
    if (vector_is_zero(box.corner)) {
        return style.mitre_limit >= sqrt(2) || (sqrt(2) - 1) * margin <= tolerance;
    }
    // The outline of a stroked ellipse is not an ellipse, but it is near one if the stroke is thin.
    Vector half = mapped_half(box, map);
    double flatness = 1 - lesser(half.x, half.y) / greater(half.x, half.y);
    return vector_equal(box.corner, box.half) && flatness * flatness * margin <= tolerance;
}

bool describe_primitive(Description *description, RoundedBox box, Affine map, double margin) {
    Vector half = vector_add(mapped_half(box, map), (Vector){margin, margin});
    bool is_round = !vector_is_zero(box.corner);
    bool is_circle = is_round && is_nearly(half.x, half.y);
    Pose pose = {affine_apply(map, box.center), is_circle ? 0 : line_angle(x_axis(map))};
    if (!begin(description, pose, 0, 0)) {
        return false;
    }
    description->point_count = is_round && !is_circle ? FINE_SEGMENTS : 0;
    if (is_circle) {
        put_word(description, "circle");
        put_number(description, half.x);
    } else {
        put_word(description, is_round ? "ellipse" : "box");
        put_number(description, 2 * half.x);
        put_number(description, 2 * half.y);
    }
    return true;
}

// A count past the contour's own goes round to its first point again.
static void put_points(Description *description, const Contours *outline, Contour contour,
                       size_t count) {
    for (size_t index = 0; index < count; index++) {
        Vector point = outline->points.items[contour.first + index % contour.count];
        put_number(description, point.x - description->pose.position.x);
        put_number(description, point.y - description->pose.position.y);
    }
    description->point_count += count;
}

bool describe_fill(Description *description, const Contours *outline, bool is_even_odd) {
    Bounds bounds = bounds_empty();
    size_t loop_count = 0;
    for (size_t index = 0; index < outline->list.count; index++) {
        Contour contour = outline->list.items[index];
        if (contour.count >= 3) {
            const Vector *points = outline->points.items + contour.first;
            bounds = bounds_merge(bounds, points_bounds(points, contour.count));
            loop_count++;
        }
    }
    if (!begin(description, (Pose){bounds_center(bounds), 0}, loop_count, outline->points.count)) {
        return false;
    }
    if (loop_count == 1 && !is_even_odd) {
        put_word(description, "poly");
    } else {
        put_word(description, "loops");
        put_number(description, is_even_odd);
        put_number(description, (double)loop_count);
    }
    for (size_t index = 0; index < outline->list.count; index++) {
        Contour contour = outline->list.items[index];
        if (contour.count >= 3) {
            put_number(description, contour.count);
            put_points(description, outline, contour, contour.count);
        }
    }
    return true;
}

bool describe_line(Description *description, const Contours *outline, double radius) {
    Contour contour = outline->list.items[0];
    size_t count = contour.count + (contour.is_loop && contour.count > 2);
    Pose pose = {bounds_center(points_bounds(outline->points.items, contour.count)), 0};
    if (!begin(description, pose, 1, count)) {
        return false;
    }
    put_word(description, "line");
    put_number(description, (double)count);
    put_number(description, radius);
    put_points(description, outline, contour, count);
    for (size_t index = 1; index < description->tokens.count; index++) {
        // Volatile, because GCC 12 skips this rounding when it vectorises.
        volatile float rounded = (float)description->tokens.items[index].number;
        description->tokens.items[index].number = rounded;
    }
    return true;
}
