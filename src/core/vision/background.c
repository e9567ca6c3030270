// Background subtraction, with an exponential moving average as the background.
#include "core/vision/background.h"

#include <math.h>
#include <string.h>

// A step of less than this many time constants waits for later pictures. Single precision would
// round much smaller steps away, and a slow background would never move.
#define LEAST_STEP (1.0 / 256)

enum { SQUARINGS = 10 };

// Returns exp(-x) by scaling and squaring, which gives the same bits on every platform.
static double decay(double x) {
    double small = x / (1 << SQUARINGS);
    double result = 1 / (1 + small * (1 + small / 2));
    for (int count = 0; count < SQUARINGS; count++) {
        result *= result;
    }
    return result;
}

bool background_learn(Background *background, Picture picture, double now) {
    size_t count = picture_pixel_count(picture);
    if (!ARRAY_RESERVE(&background->levels, count)) {
        return false;
    }
    memcpy(background->levels.items, picture.levels, count * sizeof(float));
    background->levels.count = count;
    background->time = now;
    return true;
}

void background_adapt(Background *background, Picture picture, double time_constant, double now) {
    size_t count = picture_pixel_count(picture);
    assert(background->levels.count == count);
    double elapsed = now - background->time;
    if (elapsed < time_constant * LEAST_STEP) {
        return;
    }
    background->time = now;
    if (time_constant == 0) {
        return;
    }
    float share = (float)(1 - decay(elapsed / time_constant));
    float *levels = background->levels.items;
    for (size_t index = 0; index < count; index++) {
        // Adding and subtracting 1 keeps a level that fades to black from becoming a subnormal
        // number, with which arithmetic is very slow.
        float raised = levels[index] + (picture.levels[index] - levels[index]) * share + 1;
        levels[index] = raised - 1;
    }
}

void background_subtract(const Background *background, Picture picture) {
    size_t count = picture_pixel_count(picture);
    assert(background->levels.count == count);
    const float *levels = background->levels.items;
    for (size_t index = 0; index < count; index++) {
        picture.levels[index] = fabsf(picture.levels[index] - levels[index]);
    }
}

void background_forget(Background *background) {
    ARRAY_FREE(&background->levels);
}
