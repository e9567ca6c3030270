// Points, turns, poses, maps and bounds in the plane. All are small and passed by value.
#pragma once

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

// Where a body stands. The angle is in degrees; positive turns +x toward +y.
typedef struct {
    Vector position;
    double angle;
} Pose;

typedef struct {
    Vector linear; // in units per second
    double spin;   // in degrees per second
} Velocity;

// A pose with its sine and cosine worked out.
typedef struct {
    Vector position;
    Rotation rotation;
} Transform;

// x' = a x + c y + offset.x, y' = b x + d y + offset.y.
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

// The nearest whole number, for values under 2^51 in size, without a call into libm.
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

// A quarter turn from +x toward +y.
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

static inline double vector_length(Vector vector) {
    return sqrt(vector_dot(vector, vector));
}

static inline bool vector_equal(Vector a, Vector b) {
    return a.x == b.x && a.y == b.y;
}

static inline bool vector_is_zero(Vector vector) {
    return vector.x == 0 && vector.y == 0;
}

// The vector at length 1, or `fallback` when it has no direction.
static inline Vector vector_unit(Vector vector, Vector fallback) {
    double length = vector_length(vector);
    return length > 0 ? (Vector){vector.x / length, vector.y / length} : fallback;
}

// Exact at every quarter turn, and the same to the last bit on every platform.
Rotation rotation_from_degrees(double degrees);

// The same direction as a turn from -180 to 180 degrees.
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

// From the body's own frame to the world's.
static inline Vector transform_apply(Transform frame, Vector point) {
    return vector_add(frame.position, rotation_apply(frame.rotation, point));
}

// From the world's frame to the body's own.
static inline Vector transform_undo(Transform frame, Vector point) {
    return rotation_undo(frame.rotation, vector_subtract(point, frame.position));
}

// `other` as seen from `base`.
static inline Transform transform_relative(Transform base, Transform other) {
    Vector axis = {other.rotation.cosine, other.rotation.sine};
    Vector turned = rotation_undo(base.rotation, axis);
    return (Transform){transform_undo(base, other.position), {turned.x, turned.y}};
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
