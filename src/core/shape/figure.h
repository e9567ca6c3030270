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
} Stroke;

typedef ARRAY(Vector) Points;
typedef ARRAY(Stroke) Strokes;

// A zeroed one is empty.
typedef struct {
    Points points;
    Strokes strokes;
} Figure;

// Makes a stroke of the points added since the last one, if any. False when memory runs out.
bool figure_end_stroke(Figure *figure, bool is_loop);

// Adds points to the open stroke. False when memory runs out.
bool figure_add_points(Figure *figure, const Vector *points, size_t count);

// Adds points and ends the stroke. False when memory runs out.
bool figure_add(Figure *figure, const Vector *points, size_t count, bool is_loop);

typedef enum { APPEND_ALL, APPEND_LOOPS, APPEND_LOOPS_REVERSED } Appended;

// Adds the strokes of another figure. False when memory runs out.
bool figure_append(Figure *figure, const Figure *other, Appended which);

uint32_t figure_edge_count(const Figure *figure);
void figure_clear(Figure *figure);
void figure_free(Figure *figure);

void points_reverse(Vector *points, size_t count);
Bounds points_bounds(const Vector *points, size_t count);

// Positive when the area is on the loop's left.
double loop_area(const Vector *points, size_t count);

// A dot counts as one edge.
static inline uint32_t stroke_edge_count(Stroke stroke) {
    return stroke.is_loop || stroke.count == 1 ? stroke.count : stroke.count - 1;
}
