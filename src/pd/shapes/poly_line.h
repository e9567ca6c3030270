// What [shape.poly] and [shape.line] share: points, from atoms, from arrays or by formula.
#pragma once

#include "pd/shapes/shape_object.h"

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
} PolyLine;

// Handlers. With no atoms at creation, there are no points yet.
bool poly_line_on_points(void *self, Reader *reader);
bool poly_line_on_array(void *self, Reader *reader);
bool poly_line_on_regular(void *self, Reader *reader);
bool poly_line_on_star(void *self, Reader *reader);

// Commits the same points, drawn another way.
bool poly_line_restroke(PolyLine *owner, const Reader *reader, Stroking stroking);

void poly_line_destroy(void *self);
