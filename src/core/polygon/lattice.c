#include "core/polygon/lattice.h"

#define SPAN 0x1p30
#define LEAST_WELD 4

Lattice lattice_over(Bounds bounds, double weld_share) {
    double size = vector_length(bounds_extent(bounds));
    Bounds window = bounds_grow(bounds, size / 64);
    Vector extent = bounds_extent(window);
    double furthest =
        greater(greater(-window.low.x, -window.low.y), greater(window.high.x, window.high.y));
    // Far from the origin, doubles themselves are the coarser lattice.
    double finest = greater(greater(extent.x, extent.y) / (SPAN - 32), furthest * 0x1p-50);
    int exponent = 0;
    (void)frexp(greater(finest, LEAST_SIZE), &exponent);
    double step = ldexp(1, exponent);
    window.low = (Vector){(nearest_whole(window.low.x / step) - 8) * step,
                          (nearest_whole(window.low.y / step) - 8) * step};
    window.high = vector_add(window.high, (Vector){8 * step, 8 * step});
    return (Lattice){window, step, greater(size * weld_share / step, LEAST_WELD), 0};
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

// Keeps what lies no further along `outward` than `corner` does.
static bool clip_side(Points *loop, Vector outward, Vector corner) {
    Points kept = {0};
    bool added = true;
    for (size_t index = 0; added && index < loop->count; index++) {
        Vector from = loop->items[index];
        Vector to = loop->items[index + 1 < loop->count ? index + 1 : 0];
        double from_beyond = vector_dot(vector_subtract(from, corner), outward);
        double to_beyond = vector_dot(vector_subtract(to, corner), outward);
        added = from_beyond > 0 || ARRAY_PUSH(&kept, from);
        if (added && (from_beyond > 0) != (to_beyond > 0)) {
            double share = from_beyond / (from_beyond - to_beyond);
            added = ARRAY_PUSH(&kept, vector_add_scaled(from, vector_subtract(to, from), share));
        }
    }
    free(loop->items);
    *loop = kept;
    return added;
}

bool lattice_clip(const Lattice *lattice, Points *loop) {
    Bounds window = lattice->window;
    Bounds bounds = points_bounds(loop->items, loop->count);
    return (bounds.low.x >= window.low.x || clip_side(loop, (Vector){-1, 0}, window.low)) &&
           (bounds.low.y >= window.low.y || clip_side(loop, (Vector){0, -1}, window.low)) &&
           (bounds.high.x <= window.high.x || clip_side(loop, (Vector){1, 0}, window.high)) &&
           (bounds.high.y <= window.high.y || clip_side(loop, (Vector){0, 1}, window.high));
}
