// Loops and strings as lists of points: the form that a shape has while it is being built.
#pragma once

#include "core/base/array.h"
#include "core/base/vector.h"

#include <stdint.h>

// Cracks and slivers narrower than this share of the size vanish.
#define WELD_SHARE 1e-6

// Anything smaller than this is a point, since its squares would underflow.
#define LEAST_SIZE 1e-100

// Consecutive points. A loop does not repeat its first point; a string of one point is a dot.
typedef struct {
    uint32_t first;
    uint32_t count;
    bool is_loop;
} Contour;

typedef ARRAY(Vector) Points;
typedef ARRAY(Contour) ContourList;

// A zeroed one is empty.
typedef struct {
    Points points;
    ContourList strokes;
} Contours;

// Makes a stroke of the points added since the last one, if any. False when memory runs out.
bool contours_end(Contours *figure, bool is_loop);

// Adds points to the open stroke. False when memory runs out.
bool contours_add_points(Contours *figure, const Vector *points, size_t count);

// Adds points and ends the stroke. False when memory runs out.
bool contours_add(Contours *figure, const Vector *points, size_t count, bool is_loop);

typedef enum { APPEND_ALL, APPEND_LOOPS, APPEND_LOOPS_REVERSED } Appended;

// Adds the strokes of another figure. False when memory runs out.
bool contours_append(Contours *figure, const Contours *other, Appended which);

uint32_t contours_edge_count(const Contours *figure);
void contours_clear(Contours *figure);
void contours_free(Contours *figure);

void points_reverse(Vector *points, size_t count);
Bounds points_bounds(const Vector *points, size_t count);

// Positive when the area is on the loop's left.
double loop_area(const Vector *points, size_t count);

// A dot counts as one edge.
static inline uint32_t contour_edge_count(Contour stroke) {
    return stroke.is_loop || stroke.count == 1 ? stroke.count : stroke.count - 1;
}
