#include "core/shape/projection.h"

#include "core/base/sort.h"
#include "core/shape/ellipse.h"

// The image of one stroke: its two ends, and how far along the line they lie.
typedef struct {
    Vector ends[2];
    double low;
    double high;
} Span;

static Affine stretched_over(Affine map, Bounds bounds) {
    Vector extent = bounds_extent(bounds);
    return affine_compose(map, (Affine){extent.x, 0, 0, extent.y, {0, 0}});
}

bool projection_is_flat(Affine map, Bounds bounds) {
    if (bounds.low.x > bounds.high.x) {
        return false;
    }
    Ellipse image = ellipse_from_axes(stretched_over(map, bounds), FINE_SEGMENTS);
    return image.shortest <= image.longest * 2 * WELD_SHARE;
}

static Span span_of(const Contours *source, Contour stroke, Affine map, Vector direction) {
    Span span = {.low = INFINITY, .high = -INFINITY};
    for (uint32_t index = 0; index < stroke.count; index++) {
        Vector point = affine_apply(map, source->points.items[stroke.first + index]);
        double along = vector_dot(point, direction);
        span.ends[0] = along < span.low ? point : span.ends[0];
        span.ends[1] = along > span.high ? point : span.ends[1];
        span.low = lesser(span.low, along);
        span.high = greater(span.high, along);
    }
    return span;
}

static bool span_precedes(const void *a, const void *b, const void *context) {
    (void)context;
    return ((const Span *)a)->low < ((const Span *)b)->low;
}

static bool add_merged(Contours *figure, const Span *spans, size_t count) {
    for (size_t next = 0; next < count;) {
        Span merged = spans[next++];
        for (; next < count && spans[next].low <= merged.high; next++) {
            merged.ends[1] = spans[next].high > merged.high ? spans[next].ends[1] : merged.ends[1];
            merged.high = greater(merged.high, spans[next].high);
        }
        if (!contours_add(figure, merged.ends, 2, false)) {
            return false;
        }
    }
    return true;
}

bool projection_add(Contours *figure, const Contours *source, Affine map) {
    size_t count = source->strokes.count;
    if (count == 0) {
        return true;
    }
    Span *spans = malloc(count * sizeof *spans);
    if (!spans) {
        return false;
    }
    Bounds bounds = points_bounds(source->points.items, source->points.count);
    Ellipse image = ellipse_from_axes(stretched_over(map, bounds), FINE_SEGMENTS);
    Vector direction = ellipse_flat_direction(&image);
    for (size_t index = 0; index < count; index++) {
        spans[index] = span_of(source, source->strokes.items[index], map, direction);
    }
    sort_items(spans, count, sizeof *spans, span_precedes, NULL);
    bool added = add_merged(figure, spans, count);
    free(spans);
    return added;
}
