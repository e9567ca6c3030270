// Compares a picture with its background on a coarse grid, and finds the edges in that comparison.
// Light varies smoothly across a picture, so an edge is the mark of a visitor.
#pragma once

#include "core/vision/pixel_lanes.h"
#include "core/vision/runs.h"

// A camera may have clipped any level from this one up. Video's white is 235 of 255.
#define SATURATED_LEVEL 0.9F

// Clipping hides the brightest part of a lamp's light, so this share of the measured rise is
// allowed on top of it.
#define BRIGHTENING_SLACK 0.35F

// Each picture here has one pixel for each square of the grid. A zeroed value has no memory.
typedef struct {
    int side;          // of a square, in pixels
    uint32_t per_side; // 65536 divided by the side and rounded up, since dividing is slow

    // These have the camera's channels.
    Picture seen;    // the picture's mean levels
    Picture learnt;  // the background's
    Picture weights; // how far their ratio can be trusted, from 0 to 1
    Picture ratios;  // multiplied by the weights

    // Light multiplies the levels by a gain, but glare or a camera's tone curve adds an offset.
    // This tells how far each channel's change may be an offset, from 0 to 1.
    float offset_shares[COLOURS];

    // This is how badly a smooth change of light fits round each square, in levels. A step of
    // height h gives about 0.2 h.
    Picture roughness;

    Picture scratch[4]; // for anyone's use between calls
    PictureBlock block;
} LightGrid;

// In dim light everything has less contrast. Returns what is left of the threshold at these gains.
static inline Wide light_contrast(Wide gains) {
    return pixels_clamp(gains, 0.5F, 1);
}

// Returns how far the levels are from what this light makes of the learnt ones, or less than 0.
// They may lie anywhere between what the gain predicts and what the offset's share does. The range
// is wider where the camera may have clipped the picture or the background.
static inline Wide light_misfit(Wide level, Wide learnt, Wide gain, Wide offset,
                                float offset_share) {
    Wide by_gain = learnt * gain;
    Wide by_offset = by_gain + offset_share * (learnt + offset - by_gain);
    Wide saturated = wide_all(SATURATED_LEVEL);
    Wide low = wide_lesser(wide_lesser(by_gain, by_offset), wide_greater(learnt, saturated));
    Wide high =
        wide_greater(wide_greater(by_gain, by_offset), wide_keep(learnt >= saturated, learnt));
    Wide slack = BRIGHTENING_SLACK * wide_greater(by_gain - learnt, wide_all(0));
    return wide_greater(low - level, level - high - slack);
}

// Sets the squares that a run of the picture touches, in a picture of the grid's size.
static inline void light_grid_paint(const LightGrid *grid, Picture squares, Run run, float level) {
    float *levels = picture_row(squares, (int)(run.row * grid->per_side >> 16));
    uint32_t last = (run.end - 1U) * grid->per_side >> 16;
    for (uint32_t column = run.start * grid->per_side >> 16; column <= last; column++) {
        levels[column] = level;
    }
}

// Prepares a zeroed grid for pictures like this one. It has about 80 x 60 squares at any
// resolution. Returns false when memory runs out.
bool light_grid_allocate(LightGrid *grid, Picture picture);

// Call this whenever the background's levels have changed.
void light_grid_set_background(LightGrid *grid, Picture background);

void light_grid_set_picture(LightGrid *grid, Picture picture);

// Finds the ratios and the roughness of the first so many channels. It uses all the scratch.
void light_grid_compare(LightGrid *grid, int channel_count);
