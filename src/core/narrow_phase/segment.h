// Distances among points, edges and boxes.
#pragma once

#include "core/narrow_phase/pair_query.h"

#include <float.h>

// Where two edges lie along each other.
typedef struct {
    double length; // 0 when they do not
    Vector middle; // of the stretch, on the second edge
} Facing;

static inline double vector_square(Vector vector) {
    return vector_dot(vector, vector);
}

static inline Vector vector_absolute(Vector vector) {
    return (Vector){fabs(vector.x), fabs(vector.y)};
}

static inline Vector edge_direction(Edge edge) {
    return vector_subtract(edge.to, edge.from);
}

static inline Vector edge_point(Edge edge, double fraction) {
    return vector_add_scaled(edge.from, edge_direction(edge), fraction);
}

static inline Edge edge_placed(Transform transform, Edge edge) {
    return (Edge){transform_apply(transform, edge.from), transform_apply(transform, edge.to)};
}

static inline Bounds edge_bounds(Edge edge) {
    return bounds_include((Bounds){edge.from, edge.from}, edge.to);
}

// The unit normal on the right, which for a loop points out of the area.
static inline Vector edge_outward(Edge edge) {
    Vector direction = edge_direction(edge);
    return vector_unit((Vector){direction.y, -direction.x}, (Vector){1, 0});
}

// How far along the edge its nearest point to `point` lies, from 0 to 1.
static inline double edge_fraction(Edge edge, Vector point) {
    Vector direction = edge_direction(edge);
    double along = vector_dot(vector_subtract(point, edge.from), direction);
    return clamp(along / (vector_square(direction) + DBL_MIN), 0, 1);
}

// From the edge's nearest point to `point`.
static inline Vector edge_offset(Edge edge, Vector point) {
    return vector_subtract(point, edge_point(edge, edge_fraction(edge, point)));
}

static inline double edge_distance(Edge edge, Vector point) {
    return vector_length(edge_offset(edge, point));
}

// From the box's nearest point to `point`.
static inline Vector bounds_offset(Bounds bounds, Vector point) {
    return (Vector){point.x - clamp(point.x, bounds.low.x, bounds.high.x),
                    point.y - clamp(point.y, bounds.low.y, bounds.high.y)};
}

// The gap along each axis, negative where the boxes overlap.
static inline Vector bounds_gaps(Bounds a, Bounds b) {
    return (Vector){greater(a.low.x - b.high.x, b.low.x - a.high.x),
                    greater(a.low.y - b.high.y, b.low.y - a.high.y)};
}

// The square of the distance that gaps along the two axes amount to.
static inline double gaps_square(Vector gaps) {
    // Adding the size keeps a gap and cancels an overlap, with no branch to mispredict.
    return vector_square(vector_add(gaps, vector_absolute(gaps))) / 4;
}

static inline Vector bounds_half(Bounds bounds) {
    return vector_scale(bounds_extent(bounds), 0.5);
}

// The half sizes of the upright box round a turned one.
static inline Vector half_turned(Rotation rotation, Vector half) {
    double cosine = fabs(rotation.cosine);
    double sine = fabs(rotation.sine);
    return (Vector){cosine * half.x + sine * half.y, sine * half.x + cosine * half.y};
}

static inline Bounds bounds_around(Vector center, Vector half) {
    return (Bounds){vector_subtract(center, half), vector_add(center, half)};
}

static inline Bounds bounds_placed(Transform transform, Bounds bounds) {
    return bounds_around(transform_apply(transform, bounds_center(bounds)),
                         half_turned(transform.rotation, bounds_half(bounds)));
}

// From the edge toward the point. Closer than `noise` to an end, the normal is the outward one.
Separation edge_separation(Edge edge, Vector point, double noise);

// The square of the distance, which is 0 where they cross.
double edges_square_distance(Edge a, Edge b);

Separation edges_separation(Edge a, Edge b, double noise);

// The stretch over which `other` runs beside `face`, if its distance varies by `slack` at most.
Facing edges_facing(Edge face, Edge other, double slack);
