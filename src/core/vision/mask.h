// The binary mask of a picture: which pixels belong to blobs.
#pragma once

#include "core/base/array.h"
#include "core/vision/picture.h"

#include <stdint.h>

enum { LIMIT_GAP = 256 };

enum { MASK_OUTSIDE, MASK_INSIDE };

typedef struct {
    float level;
    bool is_inverted; // A pixel is inside if it is darker than the level, rather than brighter.
} Threshold;

// One byte for each pixel, with a margin of outside pixels all round. A zeroed value is ready.
typedef struct {
    ARRAY(uint8_t) bytes;
    uint8_t *origin; // the top left pixel
    ptrdiff_t stride;
    Picture picture;
    Threshold threshold;
    int gap;
} Mask;

// Thresholds a grey picture, to whose levels the mask then refers. Returns false when memory runs
// out.
bool mask_build(Mask *mask, Picture picture, Threshold threshold, int gap);

// Bridges the gaps that are at most as wide as the `gap` with which the mask was built.
void mask_close(Mask *mask);

// Returns the number of stretches of inside pixels in all the rows.
size_t mask_count_runs(const Mask *mask);

void mask_free(Mask *mask);
