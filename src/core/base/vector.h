// Vectors, rotations, transforms, axis-aligned bounding boxes and line segments in the plane. All
// of them are small and passed by value.
#pragma once

#include <float.h>
#include <math.h>
#include <stdbool.h>

#define PI 3.14159265358979323846
#define RADIANS_PER_DEGREE (PI / 180)

typedef struct {
    double x;
    double y;
} Vector;

typedef struct {
    double cosine;
    double sine;
} Rotation;

// The position and angle of a body. The angle is in degrees; a positive one turns +x toward +y.
typedef struct {
    Vector position;
    double angle;
} Pose;

typedef struct {
    Vector linear; // in units per second
    double spin;   // in degrees per second
} Velocity;

// A rigid transform: a pose whose sine and cosine have been computed.
typedef struct {
    Vector position;
    Rotation rotation;
} Transform;

// The map x' = a x + c y + offset.x, y' = b x + d y + offset.y.
typedef struct {
    double a;
    double b;
    double c;
    double d;
    Vector offset;
} Affine;

typedef struct {
    Vector low;
    Vector high;
} Bounds;

// A directed line segment.
typedef struct {
    Vector from;
    Vector to;
} Edge;

// Unlike fmin and fmax, these compile to one instruction.
static inline double lesser(double a, double b) {
    return a < b ? a : b;
}

static inline double greater(double a, double b) {
    return a > b ? a : b;
}

static inline double clamp(double value, double low, double high) {
    return lesser(greater(value, low), high);
}

// This is greater(value, 0) for a finite value, without the branch that GCC would make of that.
static inline double positive_part(double value) {
    return (value + fabs(value)) / 2;
}

// These are lesser, greater and clamp for floats, which would otherwise be widened and narrowed
// again.
static inline float lesser_float(float a, float b) {
    return a < b ? a : b;
}

static inline float greater_float(float a, float b) {
    return a > b ? a : b;
}

static inline float clamp_float(float value, float low, float high) {
    return lesser_float(greater_float(value, low), high);
}

// Rounds to the nearest whole number without calling libm. The magnitude must be under 2^51.
static inline double nearest_whole(double value) {
    const double shift = 0x1.8p52;
    double shifted = value + shift;
    return shifted - shift;
}

static inline Vector vector_add(Vector a, Vector b) {
    return (Vector){a.x + b.x, a.y + b.y};
}

static inline Vector vector_subtract(Vector a, Vector b) {
    return (Vector){a.x - b.x, a.y - b.y};
}

static inline Vector vector_scale(Vector vector, double factor) {
    return (Vector){vector.x * factor, vector.y * factor};
}

static inline Vector vector_add_scaled(Vector start, Vector direction, double factor) {
    return (Vector){start.x + direction.x * factor, start.y + direction.y * factor};
}

static inline Vector vector_negate(Vector vector) {
    return (Vector){-vector.x, -vector.y};
}

// Rotates the vector by a quarter turn from +x toward +y.
static inline Vector vector_left(Vector vector) {
    return (Vector){-vector.y, vector.x};
}

static inline Vector vector_midpoint(Vector a, Vector b) {
    return vector_scale(vector_add(a, b), 0.5);
}

static inline double vector_dot(Vector a, Vector b) {
    return a.x * b.x + a.y * b.y;
}

static inline double vector_cross(Vector a, Vector b) {
    return a.x * b.y - a.y * b.x;
}

static inline double vector_square(Vector vector) {
    return vector_dot(vector, vector);
}

static inline Vector vector_absolute(Vector vector) {
    return (Vector){fabs(vector.x), fabs(vector.y)};
}

static inline double vector_length(Vector vector) {
    return sqrt(vector_square(vector));
}

static inline bool vector_equal(Vector a, Vector b) {
    return a.x == b.x && a.y == b.y;
}

static inline bool vector_is_zero(Vector vector) {
    return vector.x == 0 && vector.y == 0;
}

// Returns the vector scaled to length 1, or `fallback` if its length is 0.
static inline Vector vector_unit(Vector vector, Vector fallback) {
    double length = vector_length(vector);
    return length > 0 ? (Vector){vector.x / length, vector.y / length} : fallback;
}

// The result is exact at every quarter turn, and the same to the last bit on every platform.
Rotation rotation_from_degrees(double degrees);

// Returns the equivalent angle from -180 to 180 degrees.
static inline double shorter_turn(double degrees) {
    return degrees - 360 * nearest_whole(degrees / 360);
}

static inline Vector rotation_apply(Rotation rotation, Vector vector) {
    return (Vector){rotation.cosine * vector.x - rotation.sine * vector.y,
                    rotation.sine * vector.x + rotation.cosine * vector.y};
}

static inline Vector rotation_undo(Rotation rotation, Vector vector) {
    return rotation_apply((Rotation){rotation.cosine, -rotation.sine}, vector);
}

static inline bool pose_equal(Pose a, Pose b) {
    return vector_equal(a.position, b.position) && a.angle == b.angle;
}

static inline Transform transform_from_pose(Pose pose) {
    return (Transform){pose.position, rotation_from_degrees(pose.angle)};
}

// Maps a point from the body's local frame to the world frame.
static inline Vector transform_apply(Transform transform, Vector point) {
    return vector_add(transform.position, rotation_apply(transform.rotation, point));
}

// Maps a point from the world frame to the body's local frame.
static inline Vector transform_undo(Transform transform, Vector point) {
    return rotation_undo(transform.rotation, vector_subtract(point, transform.position));
}

// Expresses `other` in the local frame of `base`.
static inline Transform transform_relative(Transform base, Transform other) {
    Vector axis = {other.rotation.cosine, other.rotation.sine};
    Vector rotated = rotation_undo(base.rotation, axis);
    return (Transform){transform_undo(base, other.position), {rotated.x, rotated.y}};
}

static inline Transform transform_inverse(Transform transform) {
    return transform_relative(transform, (Transform){{0, 0}, {1, 0}});
}

static inline Affine affine_identity(void) {
    return (Affine){1, 0, 0, 1, {0, 0}};
}

static inline Vector affine_apply(Affine map, Vector point) {
    return (Vector){map.a * point.x + map.c * point.y + map.offset.x,
                    map.b * point.x + map.d * point.y + map.offset.y};
}

// The map that applies `inner`, then `outer`.
static inline Affine affine_compose(Affine outer, Affine inner) {
    return (Affine){outer.a * inner.a + outer.c * inner.b, outer.b * inner.a + outer.d * inner.b,
                    outer.a * inner.c + outer.c * inner.d, outer.b * inner.c + outer.d * inner.d,
                    affine_apply(outer, inner.offset)};
}

static inline Bounds bounds_empty(void) {
    return (Bounds){{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
}

static inline Bounds bounds_merge(Bounds a, Bounds b) {
    return (Bounds){{lesser(a.low.x, b.low.x), lesser(a.low.y, b.low.y)},
                    {greater(a.high.x, b.high.x), greater(a.high.y, b.high.y)}};
}

static inline Bounds bounds_include(Bounds bounds, Vector point) {
    return bounds_merge(bounds, (Bounds){point, point});
}

static inline Bounds bounds_grow(Bounds bounds, double margin) {
    Vector corner = {margin, margin};
    return (Bounds){vector_subtract(bounds.low, corner), vector_add(bounds.high, corner)};
}

static inline Vector bounds_center(Bounds bounds) {
    return vector_midpoint(bounds.low, bounds.high);
}

static inline Vector bounds_extent(Bounds bounds) {
    return vector_subtract(bounds.high, bounds.low);
}

// Returns the offset to `point` from the nearest point of the box.
static inline Vector bounds_offset(Bounds bounds, Vector point) {
    return (Vector){point.x - clamp(point.x, bounds.low.x, bounds.high.x),
                    point.y - clamp(point.y, bounds.low.y, bounds.high.y)};
}

// Returns the gap along each axis, which is negative where the boxes overlap on that axis.
static inline Vector bounds_gaps(Bounds a, Bounds b) {
    return (Vector){greater(a.low.x - b.high.x, b.low.x - a.high.x),
                    greater(a.low.y - b.high.y, b.low.y - a.high.y)};
}

// Returns the squared distance between two boxes, given their gaps along the axes.
static inline double gaps_square(Vector gaps) {
    // Adding the absolute value doubles a gap and cancels an overlap, without a branch.
    return vector_square(vector_add(gaps, vector_absolute(gaps))) / 4;
}

static inline Vector bounds_half(Bounds bounds) {
    return vector_scale(bounds_extent(bounds), 0.5);
}

// Returns the half extents of the axis-aligned box that encloses a rotated one.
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

static inline Bounds bounds_shifted(Bounds bounds, Vector shift) {
    return (Bounds){vector_add(bounds.low, shift), vector_add(bounds.high, shift)};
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

// Returns the unit normal on the edge's right, which for a loop points out of the area.
static inline Vector edge_outward(Edge edge) {
    Vector direction = edge_direction(edge);
    return vector_unit((Vector){direction.y, -direction.x}, (Vector){1, 0});
}

// Returns how far along the edge, from 0 to 1, the point nearest to `point` lies.
static inline double edge_fraction(Edge edge, Vector point) {
    Vector direction = edge_direction(edge);
    double along = vector_dot(vector_subtract(point, edge.from), direction);
    return clamp(along / (vector_square(direction) + DBL_MIN), 0, 1);
}

// Returns the offset to `point` from the nearest point of the edge.
static inline Vector edge_offset(Edge edge, Vector point) {
    return vector_subtract(point, edge_point(edge, edge_fraction(edge, point)));
}

static inline double edge_distance(Edge edge, Vector point) {
    return vector_length(edge_offset(edge, point));
}

// Returns the angle from +x toward +y, from -180 to 180 degrees. That of a zero vector is 0.
double vector_degrees(Vector vector);

// Whether the endless line through an edge may meet a box. The small factor allows for rounding.
static inline bool line_meets_bounds(Edge edge, Bounds bounds) {
    Vector direction = edge_direction(edge);
    Vector half = bounds_half(bounds);
    double aside = vector_cross(direction, vector_subtract(bounds_center(bounds), edge.from));
    return fabs(aside) <= 1.000001 * (fabs(direction.x) * half.y + fabs(direction.y) * half.x);
}
