// Whole pictures: their memory, copies, and luma by the weights of ITU-R BT.601.
#include "core/vision/picture.h"

#include "core/base/simd.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

void picture_fill(Picture picture, float level) {
    size_t count = picture_level_count(picture);
    for (size_t index = 0; index < count; index++) {
        picture.levels[index] = level;
    }
}

float picture_mean(Picture picture) {
    size_t count = picture_pixel_count(picture);
    Floats sums = {0};
    size_t index = 0;
    for (; index + LANES <= count; index += LANES) {
        sums += lanes_load(picture.levels + index);
    }
    float sum = 0;
    for (int lane = 0; lane < LANES; lane++) {
        sum += sums[lane] + (index < count ? picture.levels[index++] : 0);
    }
    return sum / (float)count;
}

void picture_copy(Picture to, Picture from) {
    assert(picture_level_count(to) == picture_level_count(from));
    memcpy(to.levels, from.levels, picture_level_count(from) * sizeof(float));
}

void picture_make_grey(Picture *picture) {
    if (!picture->is_colour) {
        return;
    }
    size_t count = picture_pixel_count(*picture);
    float *red = picture->levels;
    const float *green = red + count;
    const float *blue = green + count;
    for (size_t index = 0; index < count; index++) {
        red[index] = green[index] + 0.299F * (red[index] - green[index]) +
                     0.114F * (blue[index] - green[index]);
    }
    picture->is_colour = false;
}

bool picture_block_allocate(PictureBlock *block, Picture *const *pictures, size_t picture_count) {
    size_t count = 0;
    for (size_t index = 0; index < picture_count; index++) {
        count += picture_level_count(*pictures[index]);
    }
    assert(count > 0);
    float *levels = calloc(count, sizeof(float));
    if (!levels) {
        return false;
    }
    free(block->levels);
    block->levels = levels;
    for (size_t index = 0; index < picture_count; index++) {
        pictures[index]->levels = levels;
        levels += picture_level_count(*pictures[index]);
    }
    return true;
}

void picture_block_free(PictureBlock *block) {
    free(block->levels);
    block->levels = NULL;
}
