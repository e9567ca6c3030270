// Boxes against boxes and discs, in closed form. These are by far the commonest pairs, so they are
// inline, and choose by index or by sign where a branch would be mispredicted.
#pragma once

#include "core/pair/proximity.h"
#include "core/pair/torus.h"

// A box's face across one of its axes, and how far another box lies beyond it.
typedef struct {
    Vector normal; // toward the other box
    double half_length;
    double separation;
} BoxFace;

// The unit vector along x, or along y where that gap is the greater.
static inline Vector axis_of_greater(Vector gaps) {
    double lead = copysign(0.5, gaps.x - gaps.y);
    return (Vector){0.5 + lead, 0.5 - lead};
}

static inline Vector vector_signed_as(Vector vector, Vector signs) {
    return (Vector){copysign(vector.x, signs.x), copysign(vector.y, signs.y)};
}

// The gaps between two boxes along the axes of the first, in whose frame the second is given.
static inline Vector boxes_gaps(Vector half, Vector other_half, Frame other) {
    return vector_subtract(vector_absolute(other.position),
                           vector_add(half, half_turned(other.rotation, other_half)));
}

// Minus the depth of boxes that overlap. Otherwise positive, and at most their distance.
static inline double boxes_separation(Vector half_a, Vector half_b, Frame frame) {
    Vector along_a = boxes_gaps(half_a, half_b, frame);
    Vector along_b = boxes_gaps(half_b, half_a, frame_inverse(frame));
    return greater(greater(along_a.x, along_a.y), greater(along_b.x, along_b.y));
}

// Where a nearly parallel edge comes nearest to the face: mid-span, or its end beside the face's.
// An edge that tilts too much for that keeps its start, which is the deepest corner.
static inline Vector box_flat_point(BoxFace face, Edge flat, double tilt, double slack) {
    double start = vector_cross(face.normal, flat.from);
    double end = vector_cross(face.normal, flat.to);
    double low = greater(lesser(start, end), -face.half_length);
    double high = lesser(greater(start, end), face.half_length);
    if (start == end || tilt * (high - low) > slack) {
        return flat.from;
    }
    Vector point = edge_point(flat, clamp(((low + high) / 2 - start) / (end - start), 0, 1));
    return vector_dot(vector_subtract(point, flat.from), face.normal) <= slack ? point : flat.from;
}

// From the face that separates best, of a box at the origin, to the other box.
static inline Approach box_face_approach(BoxFace face, Vector other_half, Frame other,
                                         double slack) {
    Vector seen = rotation_undo(other.rotation, face.normal);
    Vector corner = vector_signed_as(other_half, vector_negate(seen));
    Vector nearest = frame_apply(other, corner);
    double tilt = lesser(fabs(seen.x), fabs(seen.y));
    if (tilt * lesser(face.half_length, lesser(other_half.x, other_half.y)) <= slack) {
        Vector opposite =
            vector_scale((Vector){-corner.x, corner.y}, fabs(seen.x) == tilt ? 1 : -1);
        nearest = box_flat_point(face, (Edge){nearest, frame_apply(other, opposite)}, tilt, slack);
    }
    Vector along = vector_left(face.normal);
    double place = vector_dot(nearest, along);
    double past_end = place - clamp(place, -face.half_length, face.half_length);
    Approach approach = {nearest, face.normal, face.separation};
    if (lesser(fabs(past_end) - slack_noise(slack), face.separation) > 0) {
        Vector offset =
            vector_add_scaled(vector_scale(face.normal, face.separation), along, past_end);
        approach.gap = vector_length(offset);
        approach.normal = vector_scale(offset, 1 / approach.gap);
    }
    approach.point = vector_add_scaled(nearest, approach.normal, -approach.gap / 2);
    return approach;
}

// In the frame that both boxes are posed in.
static inline Approach boxes_measure(const Placed *a, const Placed *b) {
    Frame seen[2] = {frame_relative(a->frame, b->frame), frame_relative(b->frame, a->frame)};
    const Placed *boxes[2] = {a, b};
    Vector gaps[2] = {boxes_gaps(a->geometry->bounds.high, b->geometry->bounds.high, seen[0]),
                      boxes_gaps(b->geometry->bounds.high, a->geometry->bounds.high, seen[1])};
    int own = greater(gaps[1].x, gaps[1].y) > greater(gaps[0].x, gaps[0].y);
    Vector half = boxes[own]->geometry->bounds.high;
    Vector axis = axis_of_greater(gaps[own]);
    BoxFace face = {vector_signed_as(axis, seen[own].position), axis.x * half.y + axis.y * half.x,
                    greater(gaps[own].x, gaps[own].y)};
    Approach approach = box_face_approach(face, boxes[!own]->geometry->bounds.high, seen[own],
                                          pair_slack(a->geometry, b->geometry));
    approach.normal = vector_scale(approach.normal, 1 - 2 * own);
    return approach_placed(boxes[own]->frame, approach);
}

// From a box at the origin to a point.
static inline Approach box_point_approach(Vector half, Vector point) {
    Vector gaps = vector_subtract(vector_absolute(point), half);
    Vector normal = axis_of_greater(gaps);
    double gap = greater(gaps.x, gaps.y);
    if (lesser(gaps.x, gaps.y) > 0) {
        gap = vector_length(gaps);
        normal = (Vector){gaps.x / gap, gaps.y / gap};
    }
    normal = vector_signed_as(normal, point);
    return (Approach){vector_add_scaled(point, normal, -gap / 2), normal, gap};
}
