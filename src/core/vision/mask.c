// Thresholding, and morphological closing with a square. The closing is separable, and each
// direction takes a logarithmic number of passes, with a shift that doubles.
#include "core/vision/mask.h"

#include <string.h>

typedef uint8_t Block __attribute__((vector_size(16)));

static Block load_block(const uint8_t *bytes) {
    Block block;
    memcpy(&block, bytes, sizeof block);
    return block;
}

static void threshold_row(const float *restrict levels, uint8_t *restrict row, int width,
                          Threshold threshold) {
    float sign = threshold.is_inverted ? -1 : 1;
    float limit = threshold.level * sign;
    for (int column = 0; column < width; column++) {
        row[column] = levels[column] * sign > limit ? MASK_INSIDE : MASK_OUTSIDE;
    }
}

// Sets each byte for which the one `shift` bytes later is set.
static void dilate(uint8_t *bytes, size_t count, size_t shift) {
    for (size_t index = 0; index + shift + sizeof(Block) <= count; index += sizeof(Block)) {
        Block block = load_block(bytes + index) | load_block(bytes + index + shift);
        memcpy(bytes + index, &block, sizeof block);
    }
}

// Clears each byte for which the one `shift` bytes earlier is clear.
static void erode(uint8_t *bytes, size_t count, size_t shift) {
    for (size_t end = count; end >= shift + sizeof(Block); end -= sizeof(Block)) {
        uint8_t *start = bytes + end - sizeof(Block);
        Block block = load_block(start) & load_block(start - shift);
        memcpy(start, &block, sizeof block);
    }
}

// Applies one of the two operations with a square whose side is `gap` + 1.
static void apply_square(Mask *mask, size_t gap, void (*operation)(uint8_t *, size_t, size_t)) {
    for (size_t side = 1; side <= gap; side *= 2) {
        size_t shift = 2 * side <= gap + 1 ? side : gap + 1 - side;
        operation(mask->bytes.items, mask->bytes.count, shift);
        operation(mask->bytes.items, mask->bytes.count, shift * (size_t)mask->stride);
    }
}

bool mask_build(Mask *mask, Picture picture, Threshold threshold, int gap) {
    assert(gap >= 0 && gap <= LIMIT_GAP);
    // One margin serves both the end of a row and the start of the next. It is too wide to bridge.
    size_t margin = (size_t)gap + 1;
    size_t stride = (size_t)picture.width + margin;
    // The passes stop short of both ends, by their shift and a block, so nothing may be set there.
    size_t before = 2 * margin * (stride + 1) + sizeof(Block);
    size_t count = before + ((size_t)picture.height + margin) * stride + sizeof(Block);
    if (!ARRAY_RESERVE(&mask->bytes, count)) {
        return false;
    }
    memset(mask->bytes.items, MASK_OUTSIDE, count);
    mask->bytes.count = count;
    mask->origin = mask->bytes.items + before;
    mask->stride = (ptrdiff_t)stride;
    mask->picture = picture;
    mask->threshold = threshold;
    mask->gap = gap;
    for (size_t row = 0; row < (size_t)picture.height; row++) {
        threshold_row(picture.levels + row * (size_t)picture.width, mask->origin + row * stride,
                      picture.width, threshold);
    }
    return true;
}

void mask_close(Mask *mask) {
    apply_square(mask, (size_t)mask->gap, dilate);
    apply_square(mask, (size_t)mask->gap, erode);
}

size_t mask_count_runs(const Mask *mask) {
    size_t count = 0;
    for (int row = 0; row < mask->picture.height; row++) {
        const uint8_t *bytes = mask->origin + row * mask->stride;
        uint16_t starts = 0;
        for (int column = 0; column < mask->picture.width; column++) {
            starts += (uint8_t)(bytes[column] & ~bytes[column - 1]);
        }
        count += starts;
    }
    return count;
}

void mask_free(Mask *mask) {
    ARRAY_FREE(&mask->bytes);
}
