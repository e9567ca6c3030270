// What [shape.poly] and [shape.line] share: points, from atoms, from arrays or by formula.
#pragma once

#include "pd/objects/shape_object.h"

typedef ARRAY(Vector) PointList;

typedef struct {
    bool is_line;
    double radius;
    bool is_closed;
    bool is_figure; // regular or a star, and so closed
} Stroking;

typedef struct {
    ShapeObject shape;
    PointList points;
    PointList incoming; // swapped with `points` once it has proved good
    Stroking stroking;
} PointShape;

// Handlers. With no atoms at creation, there are no points yet.
bool point_shape_on_points(void *self, Reader *reader);
bool point_shape_on_array(void *self, Reader *reader);
bool point_shape_on_regular(void *self, Reader *reader);
bool point_shape_on_star(void *self, Reader *reader);

// Commits the same points, drawn another way.
bool point_shape_restroke(PointShape *owner, const Reader *reader, Stroking stroking);

void point_shape_destroy(void *self);
