// Background subtraction, with an exponential moving average as the background.
#pragma once

#include "core/base/array.h"
#include "core/vision/picture.h"

// A zeroed value has no background.
typedef struct {
    ARRAY(float) levels;
    double time; // The levels were last changed then, in milliseconds.
} Background;

static inline bool background_exists(const Background *background) {
    return background->levels.count > 0;
}

// Returns false when memory runs out, with the background as it was.
bool background_learn(Background *background, Picture picture, double now);

// The next two functions need a background of the picture's size.

// Moves the background toward the picture. With a time constant of 0 it stays as it is.
void background_adapt(Background *background, Picture picture, double time_constant, double now);

// Replaces each level of the picture with its distance from the background's.
void background_subtract(const Background *background, Picture picture);

void background_forget(Background *background);
