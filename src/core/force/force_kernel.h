// The SIMD kernels that add a force to the targets of one batch. Each target has a lane to itself,
// so every width gives the same bits.
#pragma once

#include "core/force/force_targets.h"
#include "core/force/outline_table.h"

// A source, or a lump of several, seen as a disc.
typedef struct {
    float x;
    float y;
    float x_rest; // These two are what was lost in rounding the centre to floats.
    float y_rest;
    float radius;
    float bound;    // The source lies within this distance of the centre.
    float strength; // of all that it stands for
    float closest;  // The pull of an orbit stops growing at this distance.
    float wind_x;
    float wind_y;
    float pivot_x;
    float pivot_y;
    float slot;                // This is -1 for a lump.
    bool is_inexact;           // The pair's true shapes are measured if they are near.
    const ForceSource *source; // For a lump, it is one of them.
} SourceDisc;

// The targets of one batch, and the force that acts on them.
typedef struct {
    const Force *force;
    const Torus *torus;
    const Space *space;
    const ForceTargets *targets;
    const PointNode *batch;
    double seconds; // of the step
} ForceJob;

// In these, a pair is near if it is inexact and its bounding circles are within `near_gap`. If
// that is negative, no pair is near.
typedef struct {
    size_t (*count_near)(const ForceJob *job, const SourceDisc *const *discs, size_t count,
                         float near_gap);
    void (*add_discs)(const ForceJob *job, const SourceDisc *const *discs, size_t count,
                      float near_gap);
    // The table holds the outline of the disc's source, which has bounds of this half size.
    void (*add_outline)(const ForceJob *job, const SourceDisc *disc, const OutlineTable *table,
                        Vector half);
} ForceKernel;

// Returns the widest kernel that this processor runs, of at most so many lanes.
const ForceKernel *force_kernel(int most_lanes);
