// Draws test pictures from distance functions.
#include "test_picture.h"

#include <stdlib.h>

Picture picture_new(int width, int height) {
    return (Picture){calloc((size_t)width * (size_t)height, sizeof(float)), width, height, false};
}

void picture_stroke(Picture picture, Edge segment, double radius, float level) {
    Bounds bounds = bounds_grow(edge_bounds(segment), radius + 2);
    for (int y = (int)greater(0, bounds.low.y); y < lesser(picture.height, bounds.high.y); y++) {
        for (int x = (int)greater(0, bounds.low.x); x < lesser(picture.width, bounds.high.x); x++) {
            double depth = radius - edge_distance(segment, (Vector){x + 0.5, y + 0.5});
            float *pixel = &picture.levels[y * picture.width + x];
            *pixel += (float)clamp(0.5 + depth / 2, 0, 1) * (level - *pixel);
        }
    }
}

void picture_disc(Picture picture, Vector center, double radius, float level) {
    picture_stroke(picture, (Edge){center, center}, radius, level);
}

void picture_box(Picture picture, int left, int top, int right, int bottom, float level) {
    for (int y = top; y < bottom; y++) {
        for (int x = left; x < right; x++) {
            picture.levels[y * picture.width + x] = level;
        }
    }
}

void picture_person(Picture picture, Vector hips, double height, double swing) {
    Vector neck = vector_add_scaled(hips, (Vector){0, -0.28}, height);
    picture_disc(picture, vector_add_scaled(hips, (Vector){0, -0.42}, height), 0.08 * height, 1);
    picture_stroke(picture, (Edge){hips, neck}, 0.08 * height, 1);
    for (int side = -1; side <= 1; side += 2) {
        Vector hand = vector_add_scaled(neck, (Vector){side * 0.28, 0.1 + 0.15 * swing}, height);
        Vector foot = vector_add_scaled(hips, (Vector){side * (0.15 + 0.05 * swing), 0.45}, height);
        picture_stroke(picture, (Edge){neck, hand}, 0.03 * height, 1);
        picture_stroke(picture, (Edge){hips, foot}, 0.04 * height, 1);
    }
}
