// Converts Pd's numbers to the planes of a picture.
#include "pd/input/picture_reader.h"

#include "core/base/problem.h"

enum { RGBA = 4 };

// Noise or a gain may take a level somewhat above 1. Bytes and distances go above this.
#define MOST_LEVEL 2.0F

// The numbers of a list or an array, which lie `stride` bytes apart.
typedef struct {
    const char *first;
    size_t stride;
    size_t count;
} PixelValues;

static inline float value_at(PixelValues values, size_t index) {
    return (float)*(const t_float *)(values.first + index * values.stride);
}

static inline bool is_valid(float value, float most) {
    return (value >= (float)-LIMIT_NUMBER) & (value <= most);
}

// This and the next function have no early exit, so that the compiler can vectorise them.
static inline bool copy_grey(PixelValues values, float most, float *restrict levels) {
    int invalid = 0;
    for (size_t index = 0; index < values.count; index++) {
        levels[index] = value_at(values, index);
        invalid |= !is_valid(levels[index], most);
    }
    return !invalid;
}

// Opacity is not used, so it may have any range.
static inline bool copy_colour(PixelValues values, float most, float *restrict red,
                               float *restrict green, float *restrict blue) {
    int invalid = 0;
    for (size_t index = 0; index < values.count / RGBA; index++) {
        red[index] = value_at(values, RGBA * index);
        green[index] = value_at(values, RGBA * index + 1);
        blue[index] = value_at(values, RGBA * index + 2);
        invalid |= !is_valid(red[index], most);
        invalid |= !is_valid(green[index], most);
        invalid |= !is_valid(blue[index], most);
        invalid |= !is_valid(value_at(values, RGBA * index + 3), LIMIT_NUMBER);
    }
    return !invalid;
}

static bool fail_invalid_value(PixelValues values, Picture picture, Problem *problem) {
    float highest = 0;
    for (size_t index = 0; index < values.count; index++) {
        int pixel = (int)(picture.is_colour ? index / RGBA : index);
        if (!is_valid(value_at(values, index), LIMIT_NUMBER)) {
            return FAIL(problem,
                        "the pixel in column %d and row %d is not a finite number up to 1e9",
                        pixel % picture.width, pixel / picture.width);
        }
        highest = greater_float(highest, value_at(values, index));
    }
    return FAIL(problem,
                "a picture's values must be from 0 to 1, but this has %g: divide bytes by 255, or "
                "use -depth NEAR FAR for distances",
                highest);
}

static inline bool copy_levels(PixelValues values, PictureReader *pictures, bool is_depth,
                               Problem *problem) {
    Picture *picture = &pictures->picture;
    size_t pixels = picture_pixel_count(*picture);
    if (values.count != pixels && values.count != RGBA * pixels) {
        return FAIL(problem,
                    "a picture of %d x %d has %d numbers, or %d in RGBA, but this has %d: send "
                    "'size W H' with the picture's real size",
                    picture->width, picture->height, (int)pixels, (int)(RGBA * pixels),
                    (int)values.count);
    }
    picture->is_colour = values.count != pixels;
    if (!ARRAY_RESERVE(&pictures->levels, picture_level_count(*picture))) {
        return FAIL_MEMORY(problem);
    }
    float *levels = picture->levels = pictures->levels.items;
    float most = is_depth ? (float)LIMIT_NUMBER : MOST_LEVEL;
    bool is_copied = picture->is_colour
                         ? copy_colour(values, most, levels, levels + pixels, levels + 2 * pixels)
                         : copy_grey(values, most, levels);
    return is_copied || fail_invalid_value(values, *picture, problem);
}

bool read_picture_list(Reader *reader, PictureReader *pictures, bool is_depth) {
    for (int index = 0; index < reader->count; index++) {
        if (reader->atoms[index].a_type != A_FLOAT) {
            return FAIL(reader->problem, "a picture holds only numbers, but atom %d is not one",
                        index + 1);
        }
    }
    PixelValues values = {(const char *)&reader->atoms->a_w, sizeof(t_atom), (size_t)reader->count};
    reader->atoms += reader->count;
    reader->count = 0;
    return copy_levels(values, pictures, is_depth, reader->problem);
}

bool read_picture_array(Reader *reader, PictureReader *pictures, bool is_depth) {
    PdArray array;
    if (!read_array(reader, "NAME", &array) || !read_end(reader)) {
        return false;
    }
    PixelValues values = {(const char *)array.words, sizeof(t_word), array.count};
    return copy_levels(values, pictures, is_depth, reader->problem);
}
