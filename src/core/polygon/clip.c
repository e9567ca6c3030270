#include "core/polygon/clip.h"

enum { SIDES = 4 };

// Negative outside.
static double depth_inside(Vector point, Bounds frame, int side) {
    const double depths[SIDES] = {point.x - frame.low.x, frame.high.x - point.x,
                                  point.y - frame.low.y, frame.high.y - point.y};
    return depths[side];
}

static bool clip_edge_at_side(Edge *edge, Bounds frame, int side) {
    double from = depth_inside(edge->from, frame, side);
    double to = depth_inside(edge->to, frame, side);
    if (from >= 0 && to >= 0) {
        return true;
    }
    if (from < 0 && to < 0) {
        return false;
    }
    Vector crossing =
        vector_add_scaled(edge->from, vector_subtract(edge->to, edge->from), from / (from - to));
    *(from < 0 ? &edge->from : &edge->to) = crossing;
    return true;
}

bool clip_edge(Edge *edge, Bounds frame) {
    for (int side = 0; side < SIDES; side++) {
        if (!clip_edge_at_side(edge, frame, side)) {
            return false;
        }
    }
    return true;
}

static void clip_loop_at_side(const Points *loop, Points *clipped, Bounds frame, int side) {
    clipped->count = 0;
    for (size_t i = 0; i < loop->count; i++) {
        Edge whole = {loop->items[i], loop->items[i + 1 < loop->count ? i + 1 : 0]};
        Edge part = whole;
        if (!clip_edge_at_side(&part, frame, side)) {
            continue;
        }
        ARRAY_APPEND(clipped, part.from);
        if (!vector_equal(part.to, whole.to)) {
            ARRAY_APPEND(clipped, part.to);
        }
    }
}

bool clip_loop(Points *loop, Points *scratch, Bounds frame) {
    for (int side = 0; side < SIDES; side++) {
        if (!ARRAY_RESERVE(scratch, 2 * loop->count)) {
            return false;
        }
        clip_loop_at_side(loop, scratch, frame, side);
        Points clipped = *scratch;
        *scratch = *loop;
        *loop = clipped;
    }
    return true;
}
