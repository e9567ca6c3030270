#include "core/polygon/contours.h"

#include <string.h>

bool contours_end(Contours *figure, bool is_loop) {
    uint32_t first = 0;
    if (figure->strokes.count > 0) {
        Contour last = figure->strokes.items[figure->strokes.count - 1];
        first = last.first + last.count;
    }
    uint32_t count = (uint32_t)figure->points.count - first;
    return count == 0 || ARRAY_PUSH(&figure->strokes, (Contour){first, count, is_loop});
}

bool contours_add_points(Contours *figure, const Vector *points, size_t count) {
    if (count == 0) {
        return true;
    }
    if (!ARRAY_RESERVE(&figure->points, figure->points.count + count)) {
        return false;
    }
    memcpy(figure->points.items + figure->points.count, points, count * sizeof *points);
    figure->points.count += count;
    return true;
}

bool contours_add(Contours *figure, const Vector *points, size_t count, bool is_loop) {
    return contours_add_points(figure, points, count) && contours_end(figure, is_loop);
}

bool contours_append(Contours *figure, const Contours *other, Appended which) {
    for (size_t index = 0; index < other->strokes.count; index++) {
        Contour stroke = other->strokes.items[index];
        if (!stroke.is_loop && which != APPEND_ALL) {
            continue;
        }
        if (!contours_add(figure, other->points.items + stroke.first, stroke.count,
                          stroke.is_loop)) {
            return false;
        }
        if (which == APPEND_LOOPS_REVERSED) {
            points_reverse(figure->points.items + figure->points.count - stroke.count,
                           stroke.count);
        }
    }
    return true;
}

uint32_t contours_edge_count(const Contours *figure) {
    uint32_t count = 0;
    for (size_t index = 0; index < figure->strokes.count; index++) {
        count += contour_edge_count(figure->strokes.items[index]);
    }
    return count;
}

void contours_clear(Contours *figure) {
    figure->points.count = 0;
    figure->strokes.count = 0;
}

void contours_free(Contours *figure) {
    ARRAY_FREE(&figure->points);
    ARRAY_FREE(&figure->strokes);
}

void points_reverse(Vector *points, size_t count) {
    for (size_t low = 0; low < count / 2; low++) {
        Vector swapped = points[low];
        points[low] = points[count - 1 - low];
        points[count - 1 - low] = swapped;
    }
}

Bounds points_bounds(const Vector *points, size_t count) {
    Bounds bounds = bounds_empty();
    for (size_t index = 0; index < count; index++) {
        bounds = bounds_include(bounds, points[index]);
    }
    return bounds;
}

double loop_area(const Vector *points, size_t count) {
    double doubled = 0;
    for (size_t index = 2; index < count; index++) {
        doubled += vector_cross(vector_subtract(points[index - 1], points[0]),
                                vector_subtract(points[index], points[0]));
    }
    return doubled / 2;
}
