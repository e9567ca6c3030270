// Edge detection after Retinex: a high-pass filter on the ratio of picture to background.
#include "core/vision/light_grid.h"

#include "core/base/array.h"
#include "core/vision/filters.h"

#include <math.h>

enum { GRID_SQUARES = 80 * 60, WINDOW_RADIUS = 2 };

// A ratio is trusted less as the background falls below this level, and as either level comes
// within this much of saturation.
#define DARK_LEVEL 0.15F
#define HEADROOM 0.1F

// No weight is less, so that a room that is all black or all white still has a gain.
#define LEAST_WEIGHT 0.005F

// One step of an 8-bit camera. It is added to both levels, so that black to black is a gain of 1.
#define LEVEL_STEP (1.0F / 255)

#define MOST_GAIN 32.0F

// A steep but even change of light bends at both its ends. This share of its change across the
// window is allowed for that, which is too little to hide a step.
#define SLOPE_SHARE 0.05F

// An offset is allowed in full if it fits better in one square for every so many where a gain does.
enum { OFFSET_BENEFIT = 4 };

bool light_grid_allocate(LightGrid *grid, Picture picture) {
    int side = (int)(sqrt((double)picture_pixel_count(picture) / GRID_SQUARES) + 0.5);
    grid->side = side > 1 ? side : 1;
    assert(grid->side * LIMIT_PICTURE_WIDTH < 65536); // So multiplying by `per_side` is exact.
    grid->per_side = (uint32_t)(65535 / grid->side + 1);
    Picture squares = picture_grid(picture, grid->side);
    grid->roughness = grid->scratch[0] = grid->scratch[1] = grid->scratch[2] = squares;
    grid->scratch[3] = squares;
    squares.is_colour = picture.is_colour;
    grid->seen = grid->learnt = grid->weights = grid->ratios = squares;
    Picture *all[] = {&grid->seen,       &grid->learnt,     &grid->weights,
                      &grid->ratios,     &grid->roughness,  &grid->scratch[0],
                      &grid->scratch[1], &grid->scratch[2], &grid->scratch[3]};
    return picture_block_allocate(&grid->block, all, COUNT_OF(all));
}

static void find_ratios(Picture weights, Picture ratios, Picture seen, Picture learnt) {
    FOR_LANES(at, picture_pixel_count(seen)) {
        Floats after = lanes_greater(pixels_load(seen.levels, at), lanes_all(0));
        Floats before = lanes_greater(pixels_load(learnt.levels, at), lanes_all(0));
        Floats brightness = pixels_clamp(before * (1 / DARK_LEVEL), 0, 1);
        Floats headroom =
            pixels_clamp((SATURATED_LEVEL - lanes_greater(before, after)) * (1 / HEADROOM), 0, 1);
        Floats weight = pixels_clamp(brightness * brightness * headroom, LEAST_WEIGHT, 1);
        Floats ratio = pixels_clamp((after + LEVEL_STEP) / (before + LEVEL_STEP), 0, MOST_GAIN);
        pixels_store(weights.levels, at, weight);
        pixels_store(ratios.levels, at, weight * ratio);
    }
}

// Smooths the misfit, and takes the allowance for a slope off it. The slope is that of the `means`,
// times the `scales` if there are any.
static void finish_misfit(Picture misfit, Picture means, const Picture *scales, Picture scratch) {
    filter_box(misfit, misfit, 1, scratch);
    for (int row = 0; row < means.height && means.width > 2 * WINDOW_RADIUS; row++) {
        int top = row > WINDOW_RADIUS ? row - WINDOW_RADIUS : 0;
        int bottom = row + WINDOW_RADIUS < means.height ? row + WINDOW_RADIUS : means.height - 1;
        const float *left = picture_row(means, row);
        const float *above = picture_row(means, top) + WINDOW_RADIUS;
        const float *below = picture_row(means, bottom) + WINDOW_RADIUS;
        const float *factors = scales ? picture_row(*scales, row) + WINDOW_RADIUS : NULL;
        float *levels = picture_row(misfit, row) + WINDOW_RADIUS;
        FOR_LANES(at, means.width - 2 * WINDOW_RADIUS) {
            Floats across = pixels_load(left + 2 * WINDOW_RADIUS, at) - pixels_load(left, at);
            Floats down = pixels_load(below, at) - pixels_load(above, at);
            Floats slope = lanes_greater(lanes_absolute(across), lanes_absolute(down));
            slope *= factors ? pixels_load(factors, at) : lanes_all(1);
            pixels_store(levels, at, pixels_load(levels, at) - SLOPE_SHARE * slope);
        }
    }
}

// Sets `gains` to the mean gain round each square, and `misfit` to how badly that fits.
static void fit_gain(const LightGrid *grid, int channel, Picture misfit, Picture gains) {
    const float *seen = picture_channel(grid->seen, channel).levels;
    Picture learnt = picture_channel(grid->learnt, channel);
    filter_box(gains, picture_channel(grid->ratios, channel), WINDOW_RADIUS, grid->scratch[3]);
    filter_box(misfit, picture_channel(grid->weights, channel), WINDOW_RADIUS, grid->scratch[3]);
    FOR_LANES(at, picture_pixel_count(misfit)) {
        Floats gain = pixels_load(gains.levels, at) / pixels_load(misfit.levels, at);
        Floats level = pixels_load(seen, at);
        Floats clipped =
            lanes_lesser(gain * pixels_load(learnt.levels, at), lanes_greater(level, lanes_all(1)));
        pixels_store(gains.levels, at, gain);
        pixels_store(misfit.levels, at, lanes_absolute(level - clipped));
    }
    finish_misfit(misfit, gains, &learnt, grid->scratch[3]);
}

// The same for the mean offset.
static void fit_offset(const LightGrid *grid, int channel, Picture misfit, Picture offsets) {
    const float *seen = picture_channel(grid->seen, channel).levels;
    const float *learnt = picture_channel(grid->learnt, channel).levels;
    for (size_t index = 0; index < picture_pixel_count(misfit); index++) {
        misfit.levels[index] = seen[index] - learnt[index];
    }
    filter_box(offsets, misfit, WINDOW_RADIUS, grid->scratch[3]);
    for (size_t index = 0; index < picture_pixel_count(misfit); index++) {
        misfit.levels[index] = fabsf(misfit.levels[index] - offsets.levels[index]);
    }
    finish_misfit(misfit, offsets, NULL, grid->scratch[3]);
}

static float offset_share(Picture gain_misfit, Picture offset_misfit) {
    int for_gain = 1;
    int for_offset = 1;
    for (size_t index = 0; index < picture_pixel_count(gain_misfit); index++) {
        float lead = offset_misfit.levels[index] - gain_misfit.levels[index];
        for_gain += lead > LEVEL_STEP;
        for_offset += lead < -LEVEL_STEP ? OFFSET_BENEFIT : 0;
    }
    return lesser_float((float)for_offset / (float)for_gain, 1);
}

// A square is rough if, in some channel, neither a smooth gain nor a smooth offset explains it.
static void add_roughness(LightGrid *grid, int channel) {
    Picture gain_misfit = grid->scratch[0];
    Picture offset_misfit = grid->scratch[1];
    Picture means = grid->scratch[2];
    fit_offset(grid, channel, offset_misfit, means);
    fit_gain(grid, channel, gain_misfit, means);
    grid->offset_shares[channel] = offset_share(gain_misfit, offset_misfit);
    float *roughness = grid->roughness.levels;
    FOR_LANES(at, picture_pixel_count(means)) {
        Floats least = lanes_lesser(pixels_load(gain_misfit.levels, at),
                                    pixels_load(offset_misfit.levels, at));
        least /= light_contrast(pixels_load(means.levels, at));
        pixels_store(roughness, at, lanes_greater(least, pixels_load(roughness, at)));
    }
}

static void shrink_channels(Picture squares, Picture picture, int side) {
    for (int channel = 0; channel < picture_channel_count(picture); channel++) {
        filter_shrink(picture_channel(squares, channel), picture_channel(picture, channel), side);
    }
}

void light_grid_set_background(LightGrid *grid, Picture background) {
    shrink_channels(grid->learnt, background, grid->side);
}

void light_grid_set_picture(LightGrid *grid, Picture picture) {
    shrink_channels(grid->seen, picture, grid->side);
}

void light_grid_compare(LightGrid *grid, int channel_count) {
    picture_fill(grid->roughness, 0);
    for (int channel = 0; channel < channel_count; channel++) {
        find_ratios(picture_channel(grid->weights, channel), picture_channel(grid->ratios, channel),
                    picture_channel(grid->seen, channel), picture_channel(grid->learnt, channel));
        add_roughness(grid, channel);
    }
}
