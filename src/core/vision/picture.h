// A grey picture. The pixel in column c and row r covers c to c + 1 and r to r + 1.
#pragma once

#include <stddef.h>

enum { LIMIT_PICTURE_WIDTH = 1920, LIMIT_PICTURE_HEIGHT = 1200 };

typedef struct {
    float *levels; // The top row comes first.
    int width;
    int height;
} Picture;

static inline size_t picture_pixel_count(Picture picture) {
    return (size_t)picture.width * (size_t)picture.height;
}
