// Finds the pairs of bodies that may be in contact.
//
// Each body is on a leash: a circle somewhat larger than its own, fixed where the body stood when
// it was last paired. The pairs whose leashes overlap are kept from step to step. A body that
// leaves its leash moves from the old generation to the young one, which is small and is paired
// again alone. Once the young are many, or have wasted what pairing everything would cost,
// everything is.
//
// The largest group that ignores itself is aloof: it has grids of its own, within which no pairs
// are sought, so that a cloud of particles costs the same however dense it is.
#pragma once

#include "core/body/bodies.h"
#include "core/body/filter.h"
#include "core/broad_phase/multilevel_grid.h"

typedef struct {
    float x;
    float y;
    float radius;
    float margin_squared; // of how far the centre of the body's present spot may be from this one
} SkinCircle;

// A zeroed one is empty.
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
    size_t main_count;            // when they were paired
    size_t partial_rebuild_cost;  // what idle young have cost since the old were paired
    double mean_displacement;
} BroadPhase;

// Makes room for `slot_count` slots, before any of them is placed.
bool broad_phase_reserve(BroadPhase *broad, size_t slot_count);

// Makes the next update rebuild everything, as it must after a change of space or of rules.
static inline void broad_phase_invalidate(BroadPhase *broad) {
    broad->main_is_stale = true;
}

// Whether a spot may be at this offset from its leash's centre.
static inline bool skin_holds(const SkinCircle *skin, float across, float down) {
    return across * across + down * down <= skin->margin_squared;
}

// Takes these bodies off their leashes if their spots have moved out of reach.
void broad_phase_check(BroadPhase *broad, Bodies *bodies, const Space *space, const uint32_t *slots,
                       size_t count);

// Gives a body a new spot, and takes it off its leash if that does not reach.
void broad_phase_place(BroadPhase *broad, Bodies *bodies, const Space *space, uint32_t slot,
                       const Proxy *proxy);

// Pairs the bodies that have left their leashes. Fails when far too many lie close together.
bool broad_phase_update(BroadPhase *broad, Bodies *bodies, const Rules *rules, const Space *space,
                        Problem *problem);

// After an update: the pairs with a dirty body in them whose circles overlap.
bool broad_phase_close_pairs(BroadPhase *broad, const Bodies *bodies, const Space *space,
                             SlotPairs *close, Problem *problem);

// After an update: at least the bodies whose circles overlap this one, as the B of each pair.
bool broad_phase_near(const BroadPhase *broad, const Bodies *bodies, const Space *space,
                      Circle circle, SlotPairs *near, Problem *problem);

void broad_phase_free(BroadPhase *broad);
