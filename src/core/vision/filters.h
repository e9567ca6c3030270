// Filters for grey pictures: shrinking, blurring, and filling in what is not known.
#pragma once

#include "core/vision/picture.h"

// Returns a grey picture with no levels yet, which has one pixel for each square of the given side.
// The squares at the right and the bottom may be cut short.
static inline Picture picture_grid(Picture picture, int side) {
    return (Picture){NULL, (picture.width + side - 1) / side, (picture.height + side - 1) / side,
                     false};
}

// Sets each pixel of the grid to the mean of its square.
void filter_shrink(Picture grid, Picture picture, int side);

// Sets each pixel of the picture to that of its square in the grid.
void filter_enlarge(Picture picture, Picture grid, int side);

// Sets each pixel to the mean of a square round it, whose radius is 1 or 2. Near the border the
// window narrows on both sides, so that an even slope stays as it is. `to` may be `from`.
void filter_box(Picture to, Picture from, int radius, Picture scratch);

// Returns a picture with no levels yet, which is large enough as the scratch of filter_fill.
Picture filter_fill_scratch(Picture picture);

// Takes levels that have been multiplied by their weights, which are from 0 to 1. Gives back plain
// levels, of which those with little or no weight follow their surroundings smoothly. Some weight
// must be above 0.
void filter_fill(Picture weighted, Picture weights, Picture scratch);
