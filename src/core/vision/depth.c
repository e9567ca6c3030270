// Hole filling and background subtraction for depth pictures.
#include "core/vision/depth.h"

#include "core/vision/pixel_lanes.h"

#include <math.h>

// A hole is small if it is at most a fortieth of the picture's width across, or this many pixels.
enum { WIDEST_HOLE_DIVISOR = 40, WIDEST_HOLE_AT_LEAST = 4 };

#define MOST_DIFFERENCE 2.0F

// A hole takes the farther of the readings at its two ends, so it joins a body only if the body is
// on both sides. Of the guesses along its row and its column, the nearer wins. Until all guesses
// are made they are kept negative, so that none is taken for a reading.
static void guess_between(float *first, int count, ptrdiff_t stride) {
    float guess = -greater_float(first[-stride], first[count * stride]);
    for (int index = 0; index < count; index++) {
        first[index * stride] = greater_float(first[index * stride], guess);
    }
}

static bool is_small(int start, int end, int widest) {
    return start > 0 && end > start && end - start <= widest;
}

void depth_fill_holes(Picture picture) {
    size_t count = picture_pixel_count(picture);
    for (size_t index = 0; index < count; index++) {
        picture.levels[index] = picture.levels[index] > 0 ? picture.levels[index] : -DEPTH_UNKNOWN;
    }
    int widest = picture.width / WIDEST_HOLE_DIVISOR;
    widest = widest > WIDEST_HOLE_AT_LEAST ? widest : WIDEST_HOLE_AT_LEAST;
    int16_t first_rows[LIMIT_PICTURE_WIDTH] = {0}; // of the hole that may be open in each column
    for (int row = 0; row < picture.height; row++) {
        float *levels = picture_row(picture, row);
        for (int column = 0, first_column = 0; column < picture.width; column++) {
            if (levels[column] < 0) {
                continue;
            }
            if (is_small(first_column, column, widest)) {
                guess_between(levels + first_column, column - first_column, 1);
            }
            int first_row = first_rows[column];
            if (is_small(first_row, row, widest)) {
                guess_between(picture_row(picture, first_row) + column, row - first_row,
                              picture.width);
            }
            first_column = column + 1;
            first_rows[column] = (int16_t)(row + 1);
        }
    }
    for (size_t index = 0; index < count; index++) {
        picture.levels[index] = fabsf(picture.levels[index]);
    }
}

double depth_mean(Picture picture) {
    double sum = 0;
    double known = 0;
    for (size_t index = 0; index < picture_pixel_count(picture); index++) {
        if (picture.levels[index] < DEPTH_UNKNOWN) {
            sum += picture.levels[index];
            known++;
        }
    }
    return known > 0 ? sum / known : 0;
}

static inline Masks is_in_range(Floats distance, DepthRange range) {
    return (distance >= range.nearest) & (distance <= range.farthest);
}

void depth_select(Picture picture, DepthRange range) {
    FOR_LANES(at, picture_pixel_count(picture)) {
        Masks is_inside = is_in_range(pixels_load(picture.levels, at), range);
        pixels_store(picture.levels, at, lanes_keep(is_inside, lanes_all(1)));
    }
}

void depth_subtract(Picture difference, Picture picture, Picture background, Picture flicker,
                    float threshold, DepthRange range) {
    FOR_LANES(at, picture_pixel_count(picture)) {
        Floats distance = pixels_load(picture.levels, at);
        Floats own_threshold =
            threshold * lanes_greater(pixels_load(flicker.levels, at), lanes_all(1));
        Floats nearer = (pixels_load(background.levels, at) - distance) / own_threshold;
        Floats most = lanes_keep(is_in_range(distance, range), lanes_all(MOST_DIFFERENCE));
        pixels_store(difference.levels, at,
                     lanes_lesser(lanes_greater(nearer, lanes_all(-MOST_DIFFERENCE)), most));
    }
}

// There is no mean of a distance and an unknown one. A part of the way leads to the known one.
void depth_blend(Picture background, Picture picture, Picture shares) {
    FOR_LANES(at, picture_pixel_count(picture)) {
        Floats distance = pixels_load(picture.levels, at);
        Floats learnt = pixels_load(background.levels, at);
        Floats share = pixels_load(shares.levels, at);
        Masks is_replaced = (share >= 1) | ((share > 0) & (learnt >= DEPTH_UNKNOWN));
        Floats mean = learnt + lanes_keep(distance < DEPTH_UNKNOWN, share * (distance - learnt));
        pixels_store(background.levels, at, lanes_select(is_replaced, distance, mean));
    }
}

void depth_uncover(Picture background, Picture picture, Picture difference, Picture ages,
                   float least_age) {
    FOR_LANES(at, picture_pixel_count(picture)) {
        Floats distance = pixels_load(picture.levels, at);
        Masks has_left = (pixels_load(difference.levels, at) < -1) &
                         (pixels_load(ages.levels, at) >= least_age) & (distance < DEPTH_UNKNOWN);
        pixels_store(background.levels, at,
                     lanes_select(has_left, distance, pixels_load(background.levels, at)));
    }
}
