// Bodies whose successive outlines are one surface in motion. The step after a new outline sweeps
// the surface from the old one. Its velocity is that move over the time between the outlines, and
// lasts until the next outline is overdue. Times are in the caller's milliseconds.
#pragma once

#include "core/body/bodies.h"
#include "core/narrow_phase/edge_tree.h"

typedef struct {
    uint32_t slot;
    Geometry *base; // the outline at the last step, until the next step has swept from it
    Pose base_pose;
    double base_time;
    double time;     // of the latest outline
    double interval; // over which it moved, or 0 if it has no speed
    double longest_move;
    ARRAY(Edge) moves; // of each edge's ends, in the body's frame
} Morph;

// A zeroed set is empty.
typedef struct {
    ARRAY(Morph) list;
    HashTable by_slot;
} Morphs;

static inline Morph *morphs_find(const Morphs *morphs, uint32_t slot) {
    uint32_t index = hash_table_find(&morphs->by_slot, slot);
    return index == NO_INDEX ? NULL : &morphs->list.items[index];
}

static inline bool morph_is_moving(const Morph *morph, double now) {
    return morph->base || now - morph->time < 2 * morph->interval - TIME_SLACK;
}

// Call this before a body gets a new geometry, with the pose that it had at the last step. It
// returns NULL, having changed nothing, when memory runs out.
Morph *morphs_prepare(Morphs *morphs, const Bodies *bodies, uint32_t slot, Pose tested,
                      const Geometry *geometry);

// Call this once the body has its new geometry and pose.
void morph_follow(Morph *morph, const Bodies *bodies, const Torus *torus, double now);

// Drops the outlines that a step has swept, and stops the surfaces that have since been moved
// rigidly.
void morphs_mark_swept(Morphs *morphs, const Bodies *bodies);

void morphs_remove(Morphs *morphs, uint32_t slot);
void morphs_free(Morphs *morphs);

// The move of the surface at the place of the body's geometry that is nearest to a point. Both the
// point and the move are in the body's frame.
Vector morph_move_at(const Morph *morph, const Geometry *shape, Vector point);

// The speed, per second of the caller's time, that a move along a normal has for a body that rests
// on the surface. A tremor that is small beside that body, which may be NULL, has none.
double morph_speed(const Morph *morph, double advance, const Geometry *rider);

// A smaller move of a surface is only a tremor to a body of this geometry. A thin body goes by its
// length.
static inline double morph_tremor(const Geometry *rider) {
    Vector half = bounds_half(rider->bounds);
    return greater(lesser(half.x, half.y), rider->size / 4) / 4;
}
