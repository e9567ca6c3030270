// The free bodies on which forces are being summed. They are sorted into the leaves of a k-d tree,
// so that the neighbours in one leaf can share the search for sources and be summed by SIMD.
#pragma once

#include "core/force/point_tree.h"
#include "core/rigid/rigid_body.h"

// A batch is a node of the tree: a leaf or, where the sources are far away, a larger one.
enum { TARGETS_IN_LEAF = 64, LARGEST_BATCH = 256 };

// Each column goes on for so many zeros, which a kernel may read.
enum { MOST_LANES = 16 };

// A free body, where it will be in the middle of the step.
typedef struct {
    Vector center;
    const RigidBody *body; // This is NULL if the body counts as a disc.
    uint32_t slot;
} ForceTarget;

// One array for each field, in the tree's order.
typedef struct {
    float *x;
    float *y;
    float *x_rest; // These two are what was lost in rounding the centre to floats.
    float *y_rest;
    float *radius;
    float *slot; // A float holds any slot exactly.
    float *acceleration_x;
    float *acceleration_y;
    float *drag;
    float *parting; // the repulsion from sources on the very same spot, which has no direction
} TargetColumns;

// A zeroed value is empty.
typedef struct {
    ARRAY(ForceTarget) list;
    PointTree tree; // The `slot` of a circle is a place in `list`.
    bool are_discs;
    TargetColumns columns;
    ARRAY(float) storage;
} ForceTargets;

// Empties the list, and makes room for so many. Returns false when memory runs out.
bool force_targets_reset(ForceTargets *targets, size_t most);

static inline void force_targets_add(ForceTargets *targets, ForceTarget target, float radius) {
    ARRAY_APPEND(&targets->tree.circles, (Circle){(float)target.center.x, (float)target.center.y,
                                                  radius, (uint32_t)targets->list.count});
    ARRAY_APPEND(&targets->list, target);
    targets->are_discs &= !target.body;
}

// Sorts the targets, of which there must be some, and starts their sums at zero. From then on, a
// target is known by its place in the tree's order.
void force_targets_sort(ForceTargets *targets);

static inline const ForceTarget *force_target_at(const ForceTargets *targets, size_t place) {
    return &targets->list.items[targets->tree.circles.items[place].slot];
}

// How far a target reaches from its centre in a direction.
double force_target_extent(const ForceTargets *targets, size_t place, Vector direction);

// The direction in which a body leaves a spot that it shares with one that repels it.
Vector parting_direction(uint32_t slot);

static inline ForceSum force_target_sum(const ForceTargets *targets, size_t place) {
    const TargetColumns *columns = &targets->columns;
    Vector acceleration = {columns->acceleration_x[place], columns->acceleration_y[place]};
    if (columns->parting[place] != 0) {
        acceleration = vector_add_scaled(acceleration,
                                         parting_direction(force_target_at(targets, place)->slot),
                                         columns->parting[place]);
    }
    return (ForceSum){{(float)acceleration.x, (float)acceleration.y}, columns->drag[place]};
}

void force_targets_free(ForceTargets *targets);
