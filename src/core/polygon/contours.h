// Contours are closed loops and open polylines, stored as runs in one list of points. A shape has
// this form while it is being built.
#pragma once

#include "core/base/array.h"
#include "core/base/vector.h"

#include <stdint.h>

// Gaps and slivers narrower than this fraction of a shape's size are welded shut.
#define WELD_FRACTION 1e-6

// Anything smaller than this is treated as a point, because its squared lengths would underflow.
#define LEAST_SIZE 1e-100

// A run of points. A loop does not repeat its first point. A polyline may be a single point.
typedef struct {
    uint32_t first;
    uint32_t count;
    bool is_loop;
} Contour;

typedef ARRAY(Vector) Points;
typedef ARRAY(Contour) ContourList;

// A zeroed value is empty. The functions that return bool return false when memory runs out.
typedef struct {
    Points points;
    ContourList list;
} Contours;

// Ends the current contour, which holds the points added since the last one, if there are any.
bool contours_end(Contours *contours, bool is_loop);

// Adds points to the current contour.
bool contours_add_points(Contours *contours, const Vector *points, size_t count);

// Adds points to the current contour and ends it.
bool contours_add(Contours *contours, const Vector *points, size_t count, bool is_loop);

typedef enum { APPEND_ALL, APPEND_LOOPS, APPEND_LOOPS_REVERSED } AppendMode;

// Copies the chosen contours of `other` to the end of `contours`.
bool contours_append(Contours *contours, const Contours *other, AppendMode which);

uint32_t contours_edge_count(const Contours *contours);
void contours_clear(Contours *contours);
void contours_free(Contours *contours);

void points_reverse(Vector *points, size_t count);
Bounds points_bounds(const Vector *points, size_t count);

// Returns the signed area (shoelace formula), which is positive when the inside is on the left.
double loop_area(const Vector *points, size_t count);

// A single point counts as one edge.
static inline uint32_t contour_edge_count(Contour contour) {
    return contour.is_loop || contour.count == 1 ? contour.count : contour.count - 1;
}
