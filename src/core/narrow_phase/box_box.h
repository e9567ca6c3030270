// Boxes against boxes and discs, in closed form. These are by far the commonest pairs, so they are
// inline, and choose by index or by sign where a branch would be mispredicted.
#pragma once

#include "core/base/simd.h"
#include "core/narrow_phase/segment.h"
#include "core/narrow_phase/torus.h"

// The unit vector along x, or along y where that gap is the greater.
static inline Vector axis_of_greater(Vector gaps) {
    double lead = copysign(0.5, gaps.x - gaps.y);
    return (Vector){0.5 + lead, 0.5 - lead};
}

static inline Vector vector_signed_as(Vector vector, Vector signs) {
    return (Vector){copysign(vector.x, signs.x), copysign(vector.y, signs.y)};
}

// Two boxes, each along its own axes. The arrays go by axis, x first.
typedef struct {
    Doubles half[2];
    Doubles offset[2]; // to the other's centre
    Doubles turn[2];   // the other's x axis
    Doubles gap[2];
} BoxPair;

// A box seen from a face of the other: x is height above the face, and y is place along it.
typedef struct {
    Vector corner; // the deepest
    double center; // the place of the centre
    Vector half;
    Vector lean; // how much the box's own x axis runs up and along, with no signs
    double side; // 1 where it runs toward greater places as it rises, and otherwise -1
} BoxOverFace;

static inline BoxPair boxes_compare(const Placed *a, const Placed *b) {
    Vector half_a = a->geometry->bounds.high;
    Vector half_b = b->geometry->bounds.high;
    Doubles x = {a->transform.position.x, b->transform.position.x};
    Doubles y = {a->transform.position.y, b->transform.position.y};
    Doubles to_x = doubles_swapped(x) - x;
    Doubles to_y = doubles_swapped(y) - y;
    Doubles cosine = {a->transform.rotation.cosine, b->transform.rotation.cosine};
    Doubles sine = {a->transform.rotation.sine, b->transform.rotation.sine};
    BoxPair pair = {.half = {{half_a.x, half_b.x}, {half_a.y, half_b.y}},
                    .offset = {cosine * to_x + sine * to_y, cosine * to_y - sine * to_x},
                    .turn = {cosine * doubles_swapped(cosine) + sine * doubles_swapped(sine),
                             cosine * doubles_swapped(sine) - sine * doubles_swapped(cosine)}};
    Doubles other_x = doubles_swapped(pair.half[0]);
    Doubles other_y = doubles_swapped(pair.half[1]);
    Doubles along = doubles_absolute(pair.turn[0]);
    Doubles across = doubles_absolute(pair.turn[1]);
    pair.gap[0] =
        doubles_absolute(pair.offset[0]) - (pair.half[0] + (along * other_x + across * other_y));
    pair.gap[1] =
        doubles_absolute(pair.offset[1]) - (pair.half[1] + (across * other_x + along * other_y));
    return pair;
}

// The greater gap along the axes of one box: 0 for A, 1 for B.
static inline double boxes_gap(const BoxPair *pair, int box) {
    return greater(pair->gap[0][box], pair->gap[1][box]);
}

// Minus the depth of boxes that overlap. Otherwise positive, and at most their distance.
static inline double boxes_separation(const Placed *a, const Placed *b) {
    BoxPair pair = boxes_compare(a, b);
    return greater(boxes_gap(&pair, 0), boxes_gap(&pair, 1));
}

// The other box, from the face of box `own` that lies across `axis` and looks toward it.
static inline BoxOverFace box_over_face(const BoxPair *pair, int own, int axis) {
    Vector turn = {pair->turn[axis][own], pair->turn[!axis][own]};
    BoxOverFace box = {.center = pair->offset[!axis][own],
                       .half = {pair->half[0][!own], pair->half[1][!own]},
                       .lean = vector_absolute(turn),
                       .side = copysign(1, turn.x * turn.y * pair->offset[axis][own])};
    box.corner =
        (Vector){pair->gap[axis][own], box.center + box.side * vector_cross(box.lean, box.half)};
    return box;
}

// Where a nearly parallel edge comes nearest to the face: mid-span, or its end beside the face's.
// An edge that tilts too much for that keeps its start, which is the deepest corner.
static inline Vector box_flat_point(BoxOverFace box, double half_length, double slack) {
    double tilt = lesser(box.lean.x, box.lean.y);
    double reach = box.side * (box.lean.y * box.half.x + box.lean.x * box.half.y);
    double start = box.corner.y;
    double end = box.center + (box.lean.y == tilt ? -reach : reach);
    double low = greater(lesser(start, end), -half_length);
    double high = lesser(greater(start, end), half_length);
    double place = clamp((low + high) / 2, lesser(start, end), greater(start, end));
    double rise = tilt * fabs(place - start);
    bool is_flat = greater(tilt * (high - low), rise) <= slack;
    return is_flat ? (Vector){box.corner.x + rise, place} : box.corner;
}

// From the face that separates best to the box over it, as seen from that face.
static inline Separation box_face_separation(BoxOverFace box, double half_length, double slack) {
    Vector nearest = box.corner;
    double tilt = lesser(box.lean.x, box.lean.y);
    if (tilt * lesser(half_length, lesser(box.half.x, box.half.y)) <= slack) {
        nearest = box_flat_point(box, half_length, slack);
    }
    Vector offset = {box.corner.x, nearest.y - clamp(nearest.y, -half_length, half_length)};
    Separation approach = {nearest, {1, 0}, offset.x};
    if (lesser(fabs(offset.y) - slack_noise(slack), offset.x) > 0) {
        approach.gap = vector_length(offset);
        approach.normal = vector_scale(offset, 1 / approach.gap);
    }
    approach.point = vector_add_scaled(nearest, approach.normal, -approach.gap / 2);
    return approach;
}

// In the transform that both boxes are posed in. Of two faces that separate equally well, it takes
// B's if `favours_b`. Swapping the boxes and that flag negates the normal exactly.
__attribute__((always_inline)) static inline Separation
boxes_measure(const Placed *a, const Placed *b, bool favours_b) {
    BoxPair pair = boxes_compare(a, b);
    double lead = boxes_gap(&pair, 1) - boxes_gap(&pair, 0);
    int own = lead == 0 ? favours_b : lead > 0;
    int axis = pair.gap[1][own] > pair.gap[0][own];
    Separation seen = box_face_separation(box_over_face(&pair, own, axis), pair.half[!axis][own],
                                          pair_slack(a->geometry, b->geometry));
    const Transform *transforms[] = {&a->transform, &b->transform};
    const Transform *transform = transforms[own];
    Vector own_x = {transform->rotation.cosine, transform->rotation.sine};
    const Vector axes[] = {own_x, vector_left(own_x)};
    Vector up = vector_scale(axes[axis], copysign(1, pair.offset[axis][own]));
    Vector foot = vector_add_scaled(transform->position, axes[!axis], seen.point.y);
    Vector normal = vector_add_scaled(vector_scale(up, seen.normal.x), axes[!axis], seen.normal.y);
    return (Separation){vector_add_scaled(foot, up, pair.half[axis][own] + seen.point.x),
                        vector_scale(normal, 1 - 2 * own), seen.gap};
}

// From a box at the origin to a point.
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
