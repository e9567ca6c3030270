// Maps an area onto a frame of pixels, whose origin is at its top left, with y downward.
#pragma once

#include "core/base/vector.h"

// Either coordinate may run either way, but neither side has length 0.
typedef struct {
    Vector top_left;
    Vector bottom_right;
} ShownArea;

typedef struct {
    ShownArea area;
    Vector size; // The size is in pixels.
} Viewport;

static inline Vector shown_area_span(ShownArea area) {
    return vector_subtract(area.bottom_right, area.top_left);
}

static inline bool viewport_equal(Viewport a, Viewport b) {
    return vector_equal(a.area.top_left, b.area.top_left) &&
           vector_equal(a.area.bottom_right, b.area.bottom_right) && vector_equal(a.size, b.size);
}

static inline Bounds viewport_bounds(Viewport viewport) {
    return edge_bounds((Edge){viewport.area.top_left, viewport.area.bottom_right});
}

static inline Affine viewport_to_pixels(Viewport viewport) {
    Vector span = shown_area_span(viewport.area);
    Vector scale = {viewport.size.x / span.x, viewport.size.y / span.y};
    Vector corner = viewport.area.top_left;
    return (Affine){scale.x, 0, 0, scale.y, {-corner.x * scale.x, -corner.y * scale.y}};
}

// Returns the point of the area at a pixel, or the nearest one if the pixel is outside the frame.
static inline Vector viewport_point(Viewport viewport, Vector pixel) {
    Vector span = shown_area_span(viewport.area);
    Vector size = viewport.size;
    return vector_add(viewport.area.top_left,
                      (Vector){clamp(pixel.x, 0, size.x) * span.x / size.x,
                               clamp(pixel.y, 0, size.y) * span.y / size.y});
}
