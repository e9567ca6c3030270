// Projects each contour to an interval on a line, then sorts the intervals and merges those that
// overlap.
#include "core/shape/projection.h"

#include "core/base/sort.h"
#include "core/shape/ellipse.h"

// The image of one contour: its two ends, and their positions along the line.
typedef struct {
    Vector ends[2];
    double low;
    double high;
} Interval;

static Affine stretched_over(Affine map, Bounds bounds) {
    Vector extent = bounds_extent(bounds);
    return affine_compose(map, (Affine){extent.x, 0, 0, extent.y, {0, 0}});
}

bool projection_is_flat(Affine map, Bounds bounds) {
    if (bounds.low.x > bounds.high.x) {
        return false;
    }
    Ellipse image = ellipse_from_axes(stretched_over(map, bounds), FINE_SEGMENTS);
    return image.minor_radius <= image.major_radius * 2 * WELD_FRACTION;
}

static Interval interval_of(const Contours *source, Contour contour, Affine map, Vector direction) {
    Interval interval = {.low = INFINITY, .high = -INFINITY};
    for (uint32_t index = 0; index < contour.count; index++) {
        Vector point = affine_apply(map, source->points.items[contour.first + index]);
        double along = vector_dot(point, direction);
        interval.ends[0] = along < interval.low ? point : interval.ends[0];
        interval.ends[1] = along > interval.high ? point : interval.ends[1];
        interval.low = lesser(interval.low, along);
        interval.high = greater(interval.high, along);
    }
    return interval;
}

static bool interval_precedes(const void *a, const void *b, const void *context) {
    (void)context;
    return ((const Interval *)a)->low < ((const Interval *)b)->low;
}

static bool add_merged(Contours *contours, const Interval *intervals, size_t count) {
    for (size_t next = 0; next < count;) {
        Interval merged = intervals[next++];
        for (; next < count && intervals[next].low <= merged.high; next++) {
            merged.ends[1] =
                intervals[next].high > merged.high ? intervals[next].ends[1] : merged.ends[1];
            merged.high = greater(merged.high, intervals[next].high);
        }
        if (!contours_add(contours, merged.ends, 2, false)) {
            return false;
        }
    }
    return true;
}

bool projection_add(Contours *contours, const Contours *source, Affine map) {
    size_t count = source->list.count;
    if (count == 0) {
        return true;
    }
    Interval *intervals = malloc(count * sizeof *intervals);
    if (!intervals) {
        return false;
    }
    Bounds bounds = points_bounds(source->points.items, source->points.count);
    Ellipse image = ellipse_from_axes(stretched_over(map, bounds), FINE_SEGMENTS);
    Vector direction = ellipse_flat_direction(&image);
    for (size_t index = 0; index < count; index++) {
        intervals[index] = interval_of(source, source->list.items[index], map, direction);
    }
    sort_items(intervals, count, sizeof *intervals, interval_precedes, NULL);
    bool added = add_merged(contours, intervals, count);
    free(intervals);
    return added;
}
