// The SIMD contact solver for crowds: sequential impulses with soft, speculative constraints (Erin
// Catto's "soft step"). It works in floats, on positions that are measured from where each body
// stood at the start of the epoch, so its precision does not depend on where the bodies are.
//
// Rows come sorted by graph colour, and each colour is padded to whole batches. No free body is in
// two rows of one colour, so the result is the same to the last bit at every SIMD width.
#pragma once

#include "core/base/avx2.h"
#include "core/base/simd.h"
#include "core/contact/contact_set.h"
#include "core/manifold/packed_manifold.h"

#include <float.h>
#include <stdbool.h>
#include <stddef.h>

#define SUBSTEP_RATE 240.0

// A hop that would last less than twice this many seconds does not bounce.
#define HOP_SECONDS 0.015

// Nor does a hit at less than this many times a body's scale in a second.
#define LEAST_HIT_RATE 1e-3

// Body 0 is a placeholder for the rows that pad a batch.
typedef struct {
    Floats *velocities; // x, y and spin; and the angle by which the body has turned
    // A pseudo-velocity moves a body for one substep, but gives it no momentum.
    Floats *pseudo_velocities;
    Floats *moves;      // x, y, the cosine less 1, and the sine
    Floats *earlier;    // the x, y and (twice) the angle that the earlier epochs of these rows have
                        // moved it
    Floats *properties; // 1 / mass, mass / inertia, the scale, and the size of its acceleration
    Floats *forces;     // the change of x and y in a substep, and the decay of velocity and of spin
    Floats *pushes;     // what the contacts added to the velocity in the last substep
    size_t free_count;  // The free bodies come first. This is a multiple of the widest batch.
    size_t count;       // So is this. There is room for one more.
} SolverBodies;

typedef struct {
    float restitution;
    float friction;
    float rolling;
    float belt_speed;
} RowMaterial;

typedef struct {
    float gap;
    float other_gap; // of the second point
    float force;     // the mean over the epoch
    float hit_speed;
    // These describe the hardest hit, if its speed is not 0.
    float hit_time;
    float hit_impulse;
    float hit_slide;
    float hit_point;
} RowResult;

// One row, on its way into the solver. A is the incident body and B the reference. Two free discs
// need no manifold, since they have neither lever arms nor rotations.
typedef struct {
    union {
        float offset[2]; // from B to A, for discs
        struct {
            uint32_t manifold;
            float
                overlap; // This much is not to be pushed apart. Discs have it in `warm.normal[1]`.
        };
    };
    uint32_t indexes[2]; // of A and B among the solver's bodies
    RowMaterial material;
    WarmStart warm;
} RowInput;

// The same row on its way out.
typedef struct {
    RowResult result;
    WarmStart warm;
} RowOutput;

typedef struct {
    SolverBodies bodies;
    // The rows of discs come first, then the others of two free bodies, and then those with a wall.
    // Each kind ends at a multiple of the width.
    const RowInput *const *inputs;
    RowOutput *outputs;
    size_t disc_end;
    size_t free_end;
    size_t wall_end;
    const bool *ends_colour; // Whether each batch is the last of its colour.
    const PackedManifold *manifolds;
    void *batches;    // This is aligned to BATCH_ALIGNMENT.
    float substep;    // in seconds
    float rate;       // in substeps per second
    float stiffening; // The contacts' frequencies are this many times the usual.
    float elapsed;
    bool has_displacing_walls;
    bool has_round_rows; // The normal of some row may turn although neither body does.
    // This substep leaves the normals and the levers as they are, and takes the gaps to be linear.
    // There must be no round rows, no joints and no displacing walls.
    bool keeps_jacobians;
    bool has_pushes;            // The last substep kept them, so `pushes` is the warm start.
    bool may_bounce;            // in the coming substep
    bool has_pseudo_velocities; // in this substep
} SolverData;

enum { WIDEST_BATCH = 16, BATCH_ALIGNMENT = 64 };

typedef struct {
    size_t width;
    size_t disc_lane_bytes;
    size_t manifold_lane_bytes;
    void (*find_manifolds)(const ConvexBatch *batch);
    void (*prepare)(SolverData *data);
    // Plays the hits of the coming substep, in at most this many passes over the rows.
    void (*bounce)(SolverData *data, int most_passes);
    void (*apply_forces)(SolverData *data);
    void (*solve)(SolverData *data); // Walls come last, so that they have the last word.
    void (*integrate)(SolverData *data);
    void (*relax)(SolverData *data); // Takes back the velocity that undoing overlaps has added.
    void (*finish)(SolverData *data);
    const struct JointKernel *joints;
} SolverKernel;

// Returns the widest kernel that this processor runs, of those with at most so many lanes.
const SolverKernel *solver_kernel(int most_lanes);
