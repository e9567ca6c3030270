// Choosing an integer lattice for a shape, and snapping points to it.
#include "core/polygon/lattice.h"

#include "core/polygon/clip.h"

#include <string.h>

#define SPAN 0x1p30
#define LEAST_WELD 4

Lattice lattice_over(Bounds bounds, double weld_fraction) {
    double size = vector_length(bounds_extent(bounds));
    Bounds window = bounds_grow(bounds, size / 64);
    Vector extent = bounds_extent(window);
    double furthest =
        greater(greater(-window.low.x, -window.low.y), greater(window.high.x, window.high.y));
    // Far from the origin, the step must not be finer than the spacing of doubles.
    double finest = greater(greater(extent.x, extent.y) / (SPAN - 32), furthest * 0x1p-50);
    int exponent = 0;
    (void)frexp(greater(finest, LEAST_SIZE), &exponent);
    double step = ldexp(1, exponent);
    window.low = (Vector){(nearest_whole(window.low.x / step) - 8) * step,
                          (nearest_whole(window.low.y / step) - 8) * step};
    window.high = vector_add(window.high, (Vector){8 * step, 8 * step});
    return (Lattice){window, step, greater(size * weld_fraction / step, LEAST_WELD), 0};
}

LatticePoint lattice_round(Lattice *lattice, Vector steps) {
    Vector within = {clamp(steps.x, 0, SPAN), clamp(steps.y, 0, SPAN)};
    Vector whole = {nearest_whole(within.x), nearest_whole(within.y)};
    double moved = greater(fabs(whole.x - within.x), fabs(whole.y - within.y));
    lattice->rounding = greater(lattice->rounding, moved);
    return (LatticePoint){(int32_t)whole.x, (int32_t)whole.y};
}

static bool same_point(LatticePoint a, LatticePoint b) {
    return lattice_sort_key(a) == lattice_sort_key(b);
}

// Leaves out each point that repeats the one before it.
static void add_path(Lattice *lattice, const Vector *points, size_t count, bool is_loop,
                     LatticePaths *paths) {
    LatticePoint *snapped = paths->points.items + paths->points.count;
    Lattice frame = *lattice;
    double scale = 1 / frame.step;
    uint32_t kept = 0;
    LatticePoint before = {-1, -1};
    for (size_t index = 0; index < count; index++) {
        Vector steps = vector_scale(vector_subtract(points[index], frame.window.low), scale);
        LatticePoint point = lattice_round(&frame, steps);
        snapped[kept] = point;
        kept += !same_point(point, before);
        before = point;
    }
    lattice->rounding = frame.rounding;
    kept -= is_loop && kept > 1 && same_point(before, snapped[0]);
    snapped[kept] = is_loop ? snapped[0] : before;
    ARRAY_APPEND(&paths->list, (Contour){(uint32_t)paths->points.count, kept, is_loop});
    paths->points.count += kept + 1;
}

static bool snap_within(Lattice *lattice, const Contours *contours, LatticePaths *paths) {
    size_t count = contours->list.count;
    size_t room = contours->points.count + count + 1;
    LatticePoint *points = malloc(room * (sizeof *points + sizeof(bool)) + count * sizeof(Contour));
    if (!points) {
        return false;
    }
    Contour *list = (Contour *)(points + room);
    *paths = (LatticePaths){{points, 0, room}, {list, 0, count}, memset(list + count, false, room)};
    for (size_t index = 0; index < count; index++) {
        Contour contour = contours->list.items[index];
        if (contour.count > 0) {
            add_path(lattice, contours->points.items + contour.first, contour.count,
                     contour.is_loop, paths);
        }
    }
    return true;
}

static bool clip_contours(const Lattice *lattice, const Contours *contours, Contours *clipped) {
    Contours one = {0};
    Points scratch = {0};
    bool added = true;
    for (size_t index = 0; added && index < contours->list.count; index++) {
        Contour contour = contours->list.items[index];
        const Vector *points = contours->points.items + contour.first;
        bool sticks_out =
            contour.is_loop && !lattice_holds(lattice, points_bounds(points, contour.count));
        contours_clear(&one);
        added = contours_add_points(&one, points, contour.count) &&
                (!sticks_out || clip_loop(&one.points, &scratch, lattice->window)) &&
                contours_add(clipped, one.points.items, one.points.count, contour.is_loop);
    }
    contours_free(&one);
    ARRAY_FREE(&scratch);
    return added;
}

bool lattice_snap_contours(Lattice *lattice, const Contours *contours, LatticePaths *paths) {
    *paths = (LatticePaths){0};
    if (lattice_holds(lattice, points_bounds(contours->points.items, contours->points.count))) {
        return snap_within(lattice, contours, paths);
    }
    Contours clipped = {0};
    bool snapped =
        clip_contours(lattice, contours, &clipped) && snap_within(lattice, &clipped, paths);
    contours_free(&clipped);
    return snapped;
}

void lattice_paths_free(LatticePaths *paths) {
    free(paths->points.items);
}
