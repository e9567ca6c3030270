// Learns how much each pixel of a room flickers, as leaves and a noisy camera do. The result is a
// factor for the pixel's threshold.
#pragma once

#include "core/vision/picture.h"

// A room that has just been learnt has this factor, which is safe for an ordinary camera.
#define FIRST_FLICKER 0.75F

typedef struct {
    Picture picture;
    Picture earlier;    // the picture at the last review
    Picture difference; // from the background, in units of each pixel's own threshold
    Picture may_learn;  // a grid of 1 and 0
    int side;           // of that grid's squares
    float threshold;
    double elapsed; // milliseconds since the last review
} FlickerReview;

void flicker_learn(Picture flicker, const FlickerReview *review);
