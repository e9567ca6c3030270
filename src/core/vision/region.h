// The part of a picture that counts.
#pragma once

#include "core/shape/tessellate.h"
#include "core/vision/runs.h"

// With a zeroed value the whole picture counts.
typedef struct {
    Tessellation outline;
    Runs outside; // the pixels whose centres are not in the outline

    // The runs were made for these. The width is 0 if they are out of date.
    Affine to_pixels;
    int width;
    int height;
} Region;

// Fails if the geometry has no area, and then changes nothing.
bool region_set(Region *region, const Geometry *geometry, Problem *problem);

// Brings `outside` up to date for pictures of this size. `to_pixels` maps the geometry onto them.
// Returns false when memory runs out.
bool region_fit(Region *region, Picture picture, Affine to_pixels);

// Makes the whole picture count again, and frees the memory.
void region_clear(Region *region);
