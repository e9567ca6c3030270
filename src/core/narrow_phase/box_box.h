// Box against box by the separating axis test (SAT), and box against point, both in closed form.
// These are by far the most common pairs, so the code is inline, and it selects by index or by sign
// where a branch would be mispredicted.
#pragma once

#include "core/base/simd.h"
#include "core/narrow_phase/pair_query.h"

#include <assert.h>

// Returns the unit vector along the axis that has the greater gap.
static inline Vector axis_of_greater(Vector gaps) {
    double difference = copysign(0.5, gaps.x - gaps.y);
    return (Vector){0.5 + difference, 0.5 - difference};
}

static inline Vector vector_signed_as(Vector vector, Vector signs) {
    return (Vector){copysign(vector.x, signs.x), copysign(vector.y, signs.y)};
}

// Two boxes, each in its own frame. The arrays are indexed by axis, x first. In each Doubles, lane
// 0 belongs to box A and lane 1 to box B.
typedef struct {
    Doubles half[2];
    Doubles offset[2];     // to the other box's centre
    Doubles other_axis[2]; // the other box's x axis
    Doubles gap[2];
} BoxFrames;

// A box in the frame of a face of the other box: x is the height above the face, and y is the
// position along it.
typedef struct {
    Vector corner; // the deepest corner
    double center; // the y of the box's centre
    Vector half;
    Vector direction; // the absolute components of the box's own x axis
    double side;      // 1 if that axis has a positive slope, and otherwise -1
} BoxOverFace;

static inline BoxFrames boxes_compare(const Placed *a, const Placed *b) {
    assert(a->geometry->form == FORM_BOX && b->geometry->form == FORM_BOX);
    Vector half_a = a->geometry->bounds.high;
    Vector half_b = b->geometry->bounds.high;
    Doubles x = {a->transform.position.x, b->transform.position.x};
    Doubles y = {a->transform.position.y, b->transform.position.y};
    Doubles to_x = doubles_swapped(x) - x;
    Doubles to_y = doubles_swapped(y) - y;
    Doubles cosine = {a->transform.rotation.cosine, b->transform.rotation.cosine};
    Doubles sine = {a->transform.rotation.sine, b->transform.rotation.sine};
    BoxFrames pair = {
        .half = {{half_a.x, half_b.x}, {half_a.y, half_b.y}},
        .offset = {cosine * to_x + sine * to_y, cosine * to_y - sine * to_x},
        .other_axis = {cosine * doubles_swapped(cosine) + sine * doubles_swapped(sine),
                       cosine * doubles_swapped(sine) - sine * doubles_swapped(cosine)}};
    Doubles other_x = doubles_swapped(pair.half[0]);
    Doubles other_y = doubles_swapped(pair.half[1]);
    Doubles along = doubles_absolute(pair.other_axis[0]);
    Doubles across = doubles_absolute(pair.other_axis[1]);
    pair.gap[0] =
        doubles_absolute(pair.offset[0]) - (pair.half[0] + (along * other_x + across * other_y));
    pair.gap[1] =
        doubles_absolute(pair.offset[1]) - (pair.half[1] + (across * other_x + along * other_y));
    return pair;
}

// Returns the greater gap along the axes of one box, which is 0 for A and 1 for B.
static inline double boxes_gap(const BoxFrames *pair, int box) {
    return greater(pair->gap[0][box], pair->gap[1][box]);
}

// Returns minus the depth if the boxes overlap, and otherwise a lower bound on their distance.
static inline double boxes_separation(const Placed *a, const Placed *b) {
    BoxFrames pair = boxes_compare(a, b);
    return greater(boxes_gap(&pair, 0), boxes_gap(&pair, 1));
}

// Expresses the other box in the frame of the face of box `own` that is normal to `axis` and nearer
// to it.
static inline BoxOverFace box_over_face(const BoxFrames *pair, int own, int axis) {
    Vector other_axis = {pair->other_axis[axis][own], pair->other_axis[!axis][own]};
    BoxOverFace box = {.center = pair->offset[!axis][own],
                       .half = {pair->half[0][!own], pair->half[1][!own]},
                       .direction = vector_absolute(other_axis),
                       .side = copysign(1, other_axis.x * other_axis.y * pair->offset[axis][own])};
    box.corner = (Vector){pair->gap[axis][own],
                          box.center + box.side * vector_cross(box.direction, box.half)};
    return box;
}

// Returns the contact point on an edge that is nearly parallel to the face: the middle of their
// overlap, or the edge's nearer end if they have none. If the edge tilts by more than the slack,
// the deepest corner is returned instead.
static inline Vector box_flat_point(BoxOverFace box, double half_length, double slack) {
    double tilt = lesser(box.direction.x, box.direction.y);
    double to_end = box.side * (box.direction.y * box.half.x + box.direction.x * box.half.y);
    double start = box.corner.y;
    double end = box.center + (box.direction.y == tilt ? -to_end : to_end);
    double low = greater(lesser(start, end), -half_length);
    double high = lesser(greater(start, end), half_length);
    double position = clamp((low + high) / 2, lesser(start, end), greater(start, end));
    double rise = tilt * fabs(position - start);
    bool is_flat = greater(tilt * (high - low), rise) <= slack;
    return is_flat ? (Vector){box.corner.x + rise, position} : box.corner;
}

// Measures from the face of greatest separation to the other box, in the frame of that face.
static inline Separation box_face_separation(BoxOverFace box, double half_length, double slack) {
    Vector nearest = box.corner;
    double tilt = lesser(box.direction.x, box.direction.y);
    if (tilt * lesser(half_length, lesser(box.half.x, box.half.y)) <= slack) {
        nearest = box_flat_point(box, half_length, slack);
    }
    Vector offset = {box.corner.x, nearest.y - clamp(nearest.y, -half_length, half_length)};
    Separation separation = {nearest, {1, 0}, offset.x};
    if (lesser(fabs(offset.y) - slack_noise(slack), offset.x) > 0) {
        separation.gap = vector_length(offset);
        separation.normal = vector_scale(offset, 1 / separation.gap);
    }
    separation.point = vector_add_scaled(nearest, separation.normal, -separation.gap / 2);
    return separation;
}

// Measures two boxes in the frame that both are posed in. When two faces separate equally well, B's
// is used if `favours_b` is set. Swapping the boxes and that flag negates the normal exactly.
__attribute__((always_inline)) static inline Separation
boxes_measure(const Placed *a, const Placed *b, bool favours_b) {
    BoxFrames pair = boxes_compare(a, b);
    double difference = boxes_gap(&pair, 1) - boxes_gap(&pair, 0);
    int own = difference == 0 ? favours_b : difference > 0;
    int axis = pair.gap[1][own] > pair.gap[0][own];
    Separation local = box_face_separation(box_over_face(&pair, own, axis), pair.half[!axis][own],
                                           pair_slack(a->geometry, b->geometry));
    const Transform *transforms[] = {&a->transform, &b->transform};
    const Transform *transform = transforms[own];
    Vector own_x = {transform->rotation.cosine, transform->rotation.sine};
    const Vector axes[] = {own_x, vector_left(own_x)};
    Vector up = vector_scale(axes[axis], copysign(1, pair.offset[axis][own]));
    Vector on_axis = vector_add_scaled(transform->position, axes[!axis], local.point.y);
    Vector normal =
        vector_add_scaled(vector_scale(up, local.normal.x), axes[!axis], local.normal.y);
    return (Separation){vector_add_scaled(on_axis, up, pair.half[axis][own] + local.point.x),
                        vector_scale(normal, 1 - 2 * own), local.gap};
}

// Measures from an axis-aligned box at the origin to a point.
static inline Separation box_point_separation(Vector half, Vector point) {
    Vector gaps = vector_subtract(vector_absolute(point), half);
    Vector normal = axis_of_greater(gaps);
    double gap = greater(gaps.x, gaps.y);
    if (lesser(gaps.x, gaps.y) > 0) {
        gap = vector_length(gaps);
        normal = (Vector){gaps.x / gap, gaps.y / gap};
    }
    normal = vector_signed_as(normal, point);
    return (Separation){vector_add_scaled(point, normal, -gap / 2), normal, gap};
}
