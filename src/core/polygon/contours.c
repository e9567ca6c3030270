// Building and measuring lists of loops and polylines.
#include "core/polygon/contours.h"

#include <assert.h>
#include <string.h>

bool contours_end(Contours *contours, bool is_loop) {
    uint32_t first = 0;
    if (contours->list.count > 0) {
        Contour last = contours->list.items[contours->list.count - 1];
        first = last.first + last.count;
    }
    assert(first <= contours->points.count);
    uint32_t count = (uint32_t)contours->points.count - first;
    return count == 0 || ARRAY_PUSH(&contours->list, (Contour){first, count, is_loop});
}

bool contours_add_points(Contours *contours, const Vector *points, size_t count) {
    if (count == 0) {
        return true;
    }
    if (!ARRAY_RESERVE(&contours->points, contours->points.count + count)) {
        return false;
    }
    memcpy(contours->points.items + contours->points.count, points, count * sizeof *points);
    contours->points.count += count;
    return true;
}

bool contours_add(Contours *contours, const Vector *points, size_t count, bool is_loop) {
    return contours_add_points(contours, points, count) && contours_end(contours, is_loop);
}

bool contours_append(Contours *contours, const Contours *other, AppendMode which) {
    assert(contours != other);
    for (size_t index = 0; index < other->list.count; index++) {
        Contour contour = other->list.items[index];
        if (!contour.is_loop && which != APPEND_ALL) {
            continue;
        }
        if (!contours_add(contours, other->points.items + contour.first, contour.count,
                          contour.is_loop)) {
            return false;
        }
        if (which == APPEND_LOOPS_REVERSED) {
            points_reverse(contours->points.items + contours->points.count - contour.count,
                           contour.count);
        }
    }
    return true;
}

uint32_t contours_edge_count(const Contours *contours) {
    uint32_t count = 0;
    for (size_t index = 0; index < contours->list.count; index++) {
        count += contour_edge_count(contours->list.items[index]);
    }
    return count;
}

void contours_clear(Contours *contours) {
    contours->points.count = 0;
    contours->list.count = 0;
}

void contours_free(Contours *contours) {
    ARRAY_FREE(&contours->points);
    ARRAY_FREE(&contours->list);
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
