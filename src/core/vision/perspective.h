// Maps points and whole shapes through a homography, and cuts off what lies beyond its horizon.
#pragma once

#include "core/base/homography.h"
#include "core/polygon/simplify.h"
#include "core/shape/tessellate.h"

typedef struct {
    Homography map;
    double least_weight; // Points of less weight count as beyond the horizon.
} Perspective;

// A zeroed value is empty. Mapping into it again reuses its memory.
typedef struct {
    Contours contours; // Its loops fill by the non-zero rule.

    // The rest is working memory.
    Tessellation flat;
    Contours loops;
    Contours polylines;
    Points path;
    Points scratch;
    Simplifier simplifier;
} MappedOutline;

// Both quadrilaterals must have passed quad_check.
Perspective perspective_between(const Quad *from, const Quad *onto);

// Returns false if the point lies beyond the horizon, or so near it that it passes LIMIT_NUMBER.
bool perspective_map_point(const Perspective *perspective, Vector point, Vector *mapped);

// The result lies within 1e-3 of its size of the true outline. It has no contours if all of the
// shape is beyond the horizon. Fails if it would pass a limit on geometries.
bool perspective_map_shape(const Perspective *perspective, Placed shape, MappedOutline *result,
                           Problem *problem);

void mapped_outline_free(MappedOutline *outline);
