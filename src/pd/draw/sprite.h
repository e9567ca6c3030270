// A sprite is one copy of a body that overlaps a frame, ready to be painted.
#pragma once

#include "core/shape/tessellate.h"
#include "pd/draw/group_styles.h"
#include "pd/draw/palette.h"

typedef struct {
    BodyKey key;
    const Geometry *geometry;
    const Tessellation *drawing; // Only a painter's `sprite` function gets one.
    Affine to_pixels;
    Bounds bounds; // They are in pixels, and may be loose.
    Color fill;
    Color outline;
    unsigned style;  // These are the flags of its GroupStyle.
    bool in_contact; // It gets a wide outline.
} Sprite;

static inline bool bounds_inside_frame(Bounds bounds, Vector frame_size, double margin) {
    return bounds.low.x >= -margin && bounds.low.y >= -margin &&
           bounds.high.x <= frame_size.x + margin && bounds.high.y <= frame_size.y + margin;
}
