// Sutherland-Hodgman clipping, against one side of the rectangle at a time.
#include "core/polygon/clip.h"

#include <assert.h>

// Returns the distance from one side of the frame, which is negative outside.
static double depth_inside(Vector point, Bounds frame, ClipSide side) {
    const double depths[CLIP_SIDE_COUNT] = {point.x - frame.low.x, frame.high.x - point.x,
                                            point.y - frame.low.y, frame.high.y - point.y};
    return depths[side];
}

// Returns the point of an edge at depth zero, given the depths of its ends.
static Vector crossing_of(Edge edge, double from, double to) {
    return vector_add_scaled(edge.from, vector_subtract(edge.to, edge.from), from / (from - to));
}

bool clip_edge(Edge *edge, Bounds frame) {
    for (ClipSide side = 0; side < CLIP_SIDE_COUNT; side++) {
        double from = depth_inside(edge->from, frame, side);
        double to = depth_inside(edge->to, frame, side);
        if (from < 0 && to < 0) {
            return false;
        }
        if (from < 0 || to < 0) {
            *(from < 0 ? &edge->from : &edge->to) = crossing_of(*edge, from, to);
        }
    }
    return true;
}

bool clip_loop_at_side(Points *loop, Points *scratch, Bounds frame, ClipSide side) {
    assert(loop != scratch);
    if (!ARRAY_RESERVE(scratch, 2 * loop->count)) {
        return false;
    }
    Points clipped = {scratch->items, 0, scratch->capacity};
    for (size_t index = 0; index < loop->count; index++) {
        Edge edge = {loop->items[index], loop->items[index + 1 < loop->count ? index + 1 : 0]};
        double from = depth_inside(edge.from, frame, side);
        double to = depth_inside(edge.to, frame, side);
        if (from >= 0) {
            ARRAY_APPEND(&clipped, edge.from);
        }
        if ((from < 0) != (to < 0)) {
            ARRAY_APPEND(&clipped, crossing_of(edge, from, to));
        }
    }
    *scratch = *loop;
    *loop = clipped;
    return true;
}

bool clip_loop(Points *loop, Points *scratch, Bounds frame) {
    for (ClipSide side = 0; side < CLIP_SIDE_COUNT; side++) {
        if (!clip_loop_at_side(loop, scratch, frame, side)) {
            return false;
        }
    }
    return true;
}
