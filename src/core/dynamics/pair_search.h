// The first phase of an epoch. It finds the solid pairs that may touch, wakes the sleeping bodies
// among them, and decides which bodies are crowded.
#pragma once

#include "core/dynamics/simulation_state.h"

// A margin that is widened for the reuse of rows grows by at most this share of the scale.
#define MOVER_MARGIN 0.8

// A wall gets manifolds only within this many times the sum of the radii from a body's path.
#define FURTHEST_DETOUR 4.0

// Replaces `table` with this epoch's, and fills `manifolds`, `guarded` and `crowd`.
void search_pairs(Simulation *simulation);

// Wakes a sleeper's island after the search, and gets its bodies ready for the rest of the epoch.
// They are the last in `awake`.
void wake_after_search(Simulation *simulation, const RigidBody *sleeper, double time);

// Whether the body is crowded whatever is near it.
static inline bool needs_solver(const Simulation *simulation, const RigidBody *body) {
    return body->was_crowded || (simulation->hand_count > 0 && body->hand) ||
           is_jointed(simulation, slot_of(simulation, body));
}

// Bodies that are made on one spot have more pairs each than this. Only a few of those get a
// manifold, so they are found one by one and not by SIMD.
enum { PILED_PAIRS = 32 };

static inline bool is_pile(const Simulation *simulation, size_t pair_count) {
    return pair_count > PILED_PAIRS * simulation->awake.count;
}

// near_pairs.c

// Runs the broad phase, and sorts its candidates into `near`, `convex_pairs`, `guarded` and
// `others`. The sleeping bodies that are reached are listed in `stack`. Both functions return false
// if the step has failed.
bool near_pairs_find(Simulation *simulation);

// Adds the convex pairs that have a manifold to `near`, and sorts that.
bool near_pairs_finish(Simulation *simulation);

// time_dilation.c

// The share of its time that the step can afford to play, if the bodies go on as they do now. Call
// this before an epoch. It overwrites `stack`.
double dilation_share(Simulation *simulation);

// epoch_manifolds.c

// A body spins if it turns by this many radians in an epoch.
#define SPINNING 0.2

typedef struct {
    int count;
    bool is_deep;
    bool needs_solver; // Flight could not play the pair, even if it does not overlap.
} EpochManifolds;

// Appends the manifolds of a pair to `manifolds`, in reserved room.
EpochManifolds epoch_manifolds_find(Simulation *simulation, RigidBody *a, RigidBody *b,
                                    bool is_open);

// Adapts a manifold that SIMD has found, and returns whether the pair is settling. It need be
// called only if a body spins, or if both may fly and have different accelerations.
bool epoch_manifold_refine(Simulation *simulation, RigidBody *a, RigidBody *b,
                           PackedManifold *packed);

// pair_table.c

// Merges the sorted near pairs with the last table. Each pair gets its manifolds, and
// the impulses that it had.
void table_merge(Simulation *simulation);

// crowding.c

// Spreads crowding through the pairs. Those that the solver will not get are left in
// `listed_pairs`.
void table_classify(Simulation *simulation);
