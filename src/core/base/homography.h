// A homography is the projective map between two views of a plane: a 3 x 3 matrix that acts on
// homogeneous points.
#pragma once

#include "core/base/problem.h"
#include "core/base/vector.h"

typedef struct {
    double rows[3][3];
} Homography;

// Four corners in order round a quadrilateral, in either direction.
typedef struct {
    Vector corners[4];
} Quad;

// The corners X0 Y0, X1 Y0, X1 Y1 and X0 Y1 of an area.
Quad quad_from_area(Bounds area);

// Fails unless the quadrilateral is strictly convex, since no view of a square is anything else.
bool quad_check(const Quad *quad, Problem *problem);

// Takes each corner of `from` to the same corner of `onto`. Both must have passed quad_check.
// The weight is 1 at the mean of the corners of `from`. Swap the two for the inverse map.
Homography homography_between(const Quad *from, const Quad *onto);

// The divisor w of a point. It is positive on the quadrilateral's side of the horizon, and 0 on it.
static inline double homography_weight(const Homography *map, Vector point) {
    return map->rows[2][0] * point.x + map->rows[2][1] * point.y + map->rows[2][2];
}

// The point's weight must be positive.
static inline Vector homography_apply(const Homography *map, Vector point) {
    double weight = homography_weight(map, point);
    return (Vector){
        (map->rows[0][0] * point.x + map->rows[0][1] * point.y + map->rows[0][2]) / weight,
        (map->rows[1][0] * point.x + map->rows[1][1] * point.y + map->rows[1][2]) / weight};
}
