// Choosing an integer lattice for a shape, and snapping points to it.
#include "core/polygon/lattice.h"

#include "core/polygon/clip.h"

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

LatticePoint lattice_snap(Lattice *lattice, Vector point) {
    Vector offset = vector_subtract(point, lattice->window.low);
    return lattice_round(lattice, vector_scale(offset, 1 / lattice->step));
}

void lattice_snap_all(Lattice *lattice, const Vector *points, size_t count, LatticePoint *snapped) {
    Vector origin = lattice->window.low;
    double scale = 1 / lattice->step;
    double rounding = lattice->rounding;
    for (size_t index = 0; index < count; index++) {
        Vector steps = vector_scale(vector_subtract(points[index], origin), scale);
        Vector whole = {nearest_whole(steps.x), nearest_whole(steps.y)};
        rounding = greater(greater(fabs(whole.x - steps.x), fabs(whole.y - steps.y)), rounding);
        snapped[index] = (LatticePoint){(int32_t)whole.x, (int32_t)whole.y};
    }
    lattice->rounding = rounding;
}

bool lattice_clip(const Lattice *lattice, Points *loop) {
    Bounds window = lattice->window;
    Bounds bounds = points_bounds(loop->items, loop->count);
    Points scratch = {0};
    bool clipped =
        (bounds.low.x >= window.low.x || clip_loop_at_side(loop, &scratch, window, CLIP_LOW_X)) &&
        (bounds.low.y >= window.low.y || clip_loop_at_side(loop, &scratch, window, CLIP_LOW_Y)) &&
        (bounds.high.x <= window.high.x ||
         clip_loop_at_side(loop, &scratch, window, CLIP_HIGH_X)) &&
        (bounds.high.y <= window.high.y || clip_loop_at_side(loop, &scratch, window, CLIP_HIGH_Y));
    ARRAY_FREE(&scratch);
    return clipped;
}
