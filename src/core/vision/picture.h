// A picture, grey or in colour. The pixel in column c and row r covers c to c + 1 and r to r + 1.
#pragma once

#include "core/base/vector.h"

#include <stdbool.h>
#include <stddef.h>

enum { LIMIT_PICTURE_WIDTH = 1920, LIMIT_PICTURE_HEIGHT = 1200, COLOURS = 3 };

typedef struct {
    float *levels; // The top row comes first.
    int width;
    int height;
    bool is_colour; // The levels are three whole planes: red, green and blue.
} Picture;

static inline size_t picture_pixel_count(Picture picture) {
    return (size_t)picture.width * (size_t)picture.height;
}

static inline int picture_channel_count(Picture picture) {
    return picture.is_colour ? COLOURS : 1;
}

static inline size_t picture_level_count(Picture picture) {
    return picture_pixel_count(picture) * (size_t)picture_channel_count(picture);
}

static inline Picture picture_channel(Picture picture, int channel) {
    return (Picture){picture.levels + (size_t)channel * picture_pixel_count(picture), picture.width,
                     picture.height, false};
}

static inline float *picture_row(Picture picture, int row) {
    return picture.levels + (size_t)row * (size_t)picture.width;
}

// Sets every level.
void picture_fill(Picture picture, float level);

// Returns the mean level of the first channel.
float picture_mean(Picture picture);

// Both pictures must have the same size and channels.
void picture_copy(Picture to, Picture from);

// Turns a colour picture grey in place. A grey one stays as it is.
void picture_make_grey(Picture *picture);

// One block of memory that holds several pictures. A zeroed value is empty.
typedef struct {
    float *levels;
} PictureBlock;

// Gives each of the pictures, whose sizes are set, zeroed levels in a new block that replaces the
// old one. Returns false when memory runs out, and then changes nothing.
bool picture_block_allocate(PictureBlock *block, Picture *const *pictures, size_t picture_count);

void picture_block_free(PictureBlock *block);
