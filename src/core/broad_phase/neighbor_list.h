// The broad phase: a Verlet neighbour list, which finds the pairs of bodies that may be in contact.
//
// Each body has a skin circle, which is somewhat larger than its bounding circle and is fixed where
// the body was when it was last paired. Pairs whose skin circles overlap are kept from step to
// step. A body that leaves its skin circle moves from the main list to the escapee list, which is
// small and is rebuilt alone. Everything is rebuilt when a third of the bodies have escaped, or
// when partial rebuilds have wasted as much as a full one costs.
//
// The largest group that ignores itself has grids of its own, within which no pairs are sought. A
// cloud of particles therefore costs the same however dense it is.
#pragma once

#include "core/body/bodies.h"
#include "core/body/filter.h"
#include "core/broad_phase/multilevel_grid.h"

typedef struct {
    float x;
    float y;
    float radius;
    float margin_squared; // of the distance that the proxy may move from this centre
} SkinCircle;

// A zeroed broad phase is empty.
typedef struct {
    MultilevelGrid main;
    MultilevelGrid escapees;
    ARRAY(SkinCircle) skins; // by slot
    ARRAY(Circle) circles;   // scratch
    SlotPairs live_pairs;    // scratch
    Slots escapee_slots;
    bool escapees_are_stale;
    bool main_is_stale;
    uint32_t self_ignoring_group; // or NO_INDEX
    size_t main_count;            // bodies at the last full rebuild
    size_t partial_rebuild_cost;  // spent on idle escapees since the last full rebuild
    double mean_displacement;
} BroadPhase;

// Makes room for `slot_count` slots, before any of them is placed.
bool broad_phase_reserve(BroadPhase *broad, size_t slot_count);

// Makes the next update rebuild everything, as it must after a change of space or of rules.
static inline void broad_phase_invalidate(BroadPhase *broad) {
    broad->main_is_stale = true;
}

// Whether a proxy at this offset from the centre is still inside its skin circle.
static inline bool skin_holds(const SkinCircle *skin, float across, float down) {
    return across * across + down * down <= skin->margin_squared;
}

// Moves those of these bodies that have left their skin circles to the escapee list.
void broad_phase_check(BroadPhase *broad, Bodies *bodies, const Space *space, const uint32_t *slots,
                       size_t count);

// Stores a body's new proxy, and then checks it as broad_phase_check does.
void broad_phase_place(BroadPhase *broad, Bodies *bodies, const Space *space, uint32_t slot,
                       const Proxy *proxy);

// Rebuilds the lists that are out of date. It fails when far too many bodies lie close together.
bool broad_phase_update(BroadPhase *broad, Bodies *bodies, const Rules *rules, const Space *space,
                        Problem *problem);

// Finds the pairs that have a dirty body and overlapping bounding circles. Call it after an update.
bool broad_phase_close_pairs(BroadPhase *broad, const Bodies *bodies, const Space *space,
                             SlotPairs *close, Problem *problem);

// Finds at least the bodies whose circles overlap this one, as the B of each pair. Call it after an
// update.
bool broad_phase_near(const BroadPhase *broad, const Bodies *bodies, const Space *space,
                      Circle circle, SlotPairs *near, Problem *problem);

void broad_phase_free(BroadPhase *broad);
