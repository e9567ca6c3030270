// Converts Pd's numbers to grey levels. Colour becomes luma, by the weights of ITU-R BT.601.
#include "pd/input/picture_reader.h"

#include "core/base/limits.h"

enum { RGBA = 4 };

// The numbers of a list or an array, which lie `stride` bytes apart.
typedef struct {
    const char *first;
    size_t stride;
    size_t count;
} PixelValues;

static inline float value_at(PixelValues values, size_t index) {
    return (float)*(const t_float *)(values.first + index * values.stride);
}

static inline bool is_valid(float value) {
    return fabsf(value) <= (float)LIMIT_NUMBER;
}

// This and the next function have no early exit, so that the compiler can vectorise them.
static inline bool copy_grey(PixelValues values, float *restrict levels) {
    int invalid = 0;
    for (size_t index = 0; index < values.count; index++) {
        levels[index] = value_at(values, index);
        invalid |= !is_valid(levels[index]);
    }
    return !invalid;
}

static inline bool copy_luma(PixelValues values, float *restrict levels) {
    int invalid = 0;
    for (size_t index = 0; index < values.count / RGBA; index++) {
        float red = value_at(values, RGBA * index);
        float green = value_at(values, RGBA * index + 1);
        float blue = value_at(values, RGBA * index + 2);
        float alpha = value_at(values, RGBA * index + 3);
        levels[index] = green + 0.299F * (red - green) + 0.114F * (blue - green);
        invalid |= !is_valid(red);
        invalid |= !is_valid(green);
        invalid |= !is_valid(blue);
        invalid |= !is_valid(alpha);
    }
    return !invalid;
}

static bool fail_invalid_value(PixelValues values, Picture picture, Problem *problem) {
    size_t index = 0;
    while (is_valid(value_at(values, index))) {
        index++;
    }
    size_t pixel = values.count == picture_pixel_count(picture) ? index : index / RGBA;
    return FAIL(problem, "the pixel in column %d and row %d is not a finite number up to 1e9",
                (int)pixel % picture.width, (int)pixel / picture.width);
}

static inline bool copy_levels(PixelValues values, Picture picture, Problem *problem) {
    size_t pixels = picture_pixel_count(picture);
    if (values.count != pixels && values.count != RGBA * pixels) {
        return FAIL(problem,
                    "a picture of %d x %d has %d numbers, or %d in RGBA, but this has %d: send "
                    "'size W H' with the picture's real size",
                    picture.width, picture.height, (int)pixels, (int)(RGBA * pixels),
                    (int)values.count);
    }
    bool is_copied = values.count == pixels ? copy_grey(values, picture.levels)
                                            : copy_luma(values, picture.levels);
    return is_copied || fail_invalid_value(values, picture, problem);
}

bool read_picture_list(Reader *reader, Picture picture) {
    for (int index = 0; index < reader->count; index++) {
        if (reader->atoms[index].a_type != A_FLOAT) {
            return FAIL(reader->problem, "a picture holds only numbers, but atom %d is not one",
                        index + 1);
        }
    }
    PixelValues values = {(const char *)&reader->atoms->a_w, sizeof(t_atom), (size_t)reader->count};
    reader->atoms += reader->count;
    reader->count = 0;
    return copy_levels(values, picture, reader->problem);
}

bool read_picture_array(Reader *reader, Picture picture) {
    PdArray array;
    if (!read_array(reader, "NAME", &array) || !read_end(reader)) {
        return false;
    }
    PixelValues values = {(const char *)array.words, sizeof(t_word), array.count};
    return copy_levels(values, picture, reader->problem);
}
