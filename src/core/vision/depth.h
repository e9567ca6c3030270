// Pictures from a depth camera, whose levels are distances in any unit.
#pragma once

#include "core/vision/picture.h"

// Once its holes are filled, a picture has this where there is no reading. It is beyond any range.
#define DEPTH_UNKNOWN 4e9F

// The distances at which a blob may lie. A zeroed value means that pictures are not of depth.
typedef struct {
    float nearest;
    float farthest;
} DepthRange;

#define DEPTH_ANY ((DepthRange){0, DEPTH_UNKNOWN})

static inline bool depth_is_on(DepthRange range) {
    return range.farthest > 0;
}

// Fills the small patches of a camera's picture that have no reading, which are 0 or less, and sets
// the large ones to DEPTH_UNKNOWN.
void depth_fill_holes(Picture picture);

// Returns the mean of the known distances, or 0.
double depth_mean(Picture picture);

// Replaces each level with 1 if it is in the range, and otherwise with 0.
void depth_select(Picture picture, DepthRange range);

// Sets `difference` to how much nearer than the background the picture is, from -2 to 2, in units
// of each pixel's threshold. Outside the range it is never above 0.
void depth_subtract(Picture difference, Picture picture, Picture background, Picture flicker,
                    float threshold, DepthRange range);

// Moves each level of the background by its share of the way to the picture.
void depth_blend(Picture background, Picture picture, Picture shares);

// Where the picture has been farther than the background for `least_age`, something has left, and
// the background takes the picture's distance.
void depth_uncover(Picture background, Picture picture, Picture difference, Picture ages,
                   float least_age);
