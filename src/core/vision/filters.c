// Box filters, and the pull-push interpolation of scattered data.
#include "core/vision/filters.h"

#include <assert.h>
#include <string.h>

// So many Jacobi iterations at each level of the pyramid carry a slope across a gap.
enum { RELAXATIONS = 2 };

static int smaller(int a, int b) {
    return a < b ? a : b;
}

static void sum_rows(float *restrict sums, Picture picture, int first, int count) {
    memcpy(sums, picture_row(picture, first), (size_t)picture.width * sizeof(float));
    for (int row = first + 1; row < first + count; row++) {
        const float *levels = picture_row(picture, row);
        for (int column = 0; column < picture.width; column++) {
            sums[column] += levels[column];
        }
    }
}

static inline void sum_groups(float *restrict to, const float *from, int groups, int side,
                              float scale) {
    for (int group = 0; group < groups; group++) {
        float sum = 0;
        for (int index = 0; index < side; index++) {
            sum += from[group * side + index];
        }
        to[group] = sum * scale;
    }
}

// The commonest sides are written out, since only a constant one becomes SIMD.
static void shrink_row(float *to, const float *sums, int width, int side, int rows) {
    int whole = width / side;
    int rest = width % side;
    float scale = 1 / (float)(side * rows);
    if (side == 2) {
        sum_groups(to, sums, whole, 2, scale);
    } else if (side == 4) {
        sum_groups(to, sums, whole, 4, scale);
    } else {
        sum_groups(to, sums, whole, side, scale);
    }
    if (rest > 0) {
        sum_groups(to + whole, sums + whole * side, 1, rest, 1 / (float)(rest * rows));
    }
}

void filter_shrink(Picture grid, Picture picture, int side) {
    float sums[LIMIT_PICTURE_WIDTH];
    for (int row = 0; row < grid.height; row++) {
        int rows = smaller(side, picture.height - row * side);
        sum_rows(sums, picture, row * side, rows);
        shrink_row(picture_row(grid, row), sums, picture.width, side, rows);
    }
}

static inline void repeat_levels(float *restrict to, const float *from, int groups, int side) {
    for (int group = 0; group < groups; group++) {
        for (int index = 0; index < side; index++) {
            to[group * side + index] = from[group];
        }
    }
}

static void enlarge_row(float *to, const float *from, int width, int side) {
    int whole = width / side;
    if (side == 2) {
        repeat_levels(to, from, whole, 2);
    } else if (side == 4) {
        repeat_levels(to, from, whole, 4);
    } else {
        repeat_levels(to, from, whole, side);
    }
    repeat_levels(to + whole * side, from + whole, 1, width % side);
}

void filter_enlarge(Picture picture, Picture grid, int side) {
    for (int row = 0; row < picture.height; row++) {
        float *levels = picture_row(picture, row);
        if (row % side == 0) {
            enlarge_row(levels, picture_row(grid, row / side), picture.width, side);
        } else {
            memcpy(levels, levels - picture.width, (size_t)picture.width * sizeof(float));
        }
    }
}

// Averages each level with those up to `radius` strides before and after it.
static void average(float *restrict to, const float *from, int count, int stride, int radius) {
    if (radius == 0) {
        memcpy(to, from, (size_t)count * sizeof(float));
    } else if (radius == 1) {
        for (int index = 0; index < count; index++) {
            to[index] = (from[index - stride] + from[index] + from[index + stride]) * (1.0F / 3);
        }
    } else {
        for (int index = 0; index < count; index++) {
            to[index] = (from[index - 2 * stride] + from[index - stride] + from[index] +
                         from[index + stride] + from[index + 2 * stride]) *
                        0.2F;
        }
    }
}

void filter_box(Picture to, Picture from, int radius, Picture scratch) {
    assert(radius == 1 || radius == 2);
    int width = from.width;
    for (int row = 0; row < from.height; row++) {
        int reach = smaller(radius, smaller(row, from.height - 1 - row));
        average(picture_row(scratch, row), picture_row(from, row), width, width, reach);
    }
    int across = smaller(radius, (width - 1) / 2);
    for (int row = 0; row < from.height; row++) {
        float *result = picture_row(to, row);
        const float *levels = picture_row(scratch, row);
        average(result + across, levels + across, width - 2 * across, 1, across);
        for (int edge = 0; edge < across; edge++) {
            average(result + edge, levels + edge, 1, 1, edge);
            average(result + width - 1 - edge, levels + width - 1 - edge, 1, 1, edge);
        }
    }
}

// Each level of the pyramid takes two pictures of its own size for its results, and two of half the
// width and height for the next level.
Picture filter_fill_scratch(Picture picture) {
    size_t count = 0;
    for (; picture_pixel_count(picture) > 1; picture = picture_grid(picture, 2)) {
        count +=
            2 * picture_pixel_count(picture) + 2 * picture_pixel_count(picture_grid(picture, 2));
    }
    return (Picture){NULL, (int)count, 1, false};
}

static Picture take(Picture *scratch, Picture size) {
    size.levels = scratch->levels;
    scratch->levels += picture_pixel_count(size);
    scratch->width -= (int)picture_pixel_count(size);
    assert(scratch->width >= 0);
    return size;
}

// A coarse pixel has the weighted mean of its four, and the sum of their weights up to 1.
static void pull(Picture coarse, Picture coarse_weights, Picture weighted, Picture weights) {
    filter_shrink(coarse, weighted, 2);
    filter_shrink(coarse_weights, weights, 2);
    for (size_t index = 0; index < picture_pixel_count(coarse); index++) {
        float scale = 1 / greater_float(coarse_weights.levels[index], 0.25F);
        coarse.levels[index] *= scale;
        coarse_weights.levels[index] *= scale;
    }
}

// Each pixel takes from the guess as much as its own weight lacks.
static void complete(Picture to, Picture weighted, Picture weights, Picture guess) {
    for (size_t index = 0; index < picture_pixel_count(to); index++) {
        to.levels[index] =
            weighted.levels[index] + (1 - weights.levels[index]) * guess.levels[index];
    }
}

void filter_fill(Picture weighted, Picture weights, Picture scratch) {
    if (picture_pixel_count(weighted) == 1) {
        assert(weights.levels[0] > 0);
        weighted.levels[0] /= weights.levels[0];
        return;
    }
    Picture guess = take(&scratch, weighted);
    Picture spare = take(&scratch, weighted);
    Picture coarse = take(&scratch, picture_grid(weighted, 2));
    Picture coarse_weights = take(&scratch, coarse);
    pull(coarse, coarse_weights, weighted, weights);
    filter_fill(coarse, coarse_weights, scratch);
    filter_enlarge(guess, coarse, 2);
    for (int count = 0; count < RELAXATIONS; count++) {
        complete(guess, weighted, weights, guess);
        filter_box(guess, guess, 1, spare);
    }
    complete(weighted, weighted, weights, guess);
}
