// The broad phase: a Verlet neighbour list, which finds the pairs of bodies that may be in contact.
//
// Each body has a skin circle (see skin.h). Pairs whose skin circles overlap are kept from step to
// step. A body that leaves its skin circle moves from the main list to the escapee list, which is
// small and is rebuilt alone. Everything is rebuilt when a third of the bodies are escaping, or
// when partial rebuilds have wasted as much as a full one costs.
//
// The largest group that ignores itself has grids of its own, within which no pairs are sought. A
// cloud of particles therefore costs the same however dense it is.
//
// Queries search the same grids. They never seek pairs, so they work in any crowd.
#pragma once

#include "core/body/bodies.h"
#include "core/body/filter.h"
#include "core/broad_phase/multilevel_grid.h"
#include "core/broad_phase/pair_filter.h"
#include "core/broad_phase/skin.h"

typedef struct {
    MultilevelGrid levels;
    SlotPairs pairs;   // for the escapees, this includes their pairs with the main list
    bool lacks_pairs;  // the grids were built for a query, or pairing failed
    size_t pair_ratio; // pairs for each member at the last pairing
    Crowding crowding;
    SkinBoxes boxes;
} NeighborList;

// A broad phase that is zeroed, but for its filter, is empty.
typedef struct {
    const PairFilter *filter;
    NeighborList main;
    NeighborList escapees;
    Skins skins;
    ARRAY(Circle) circles; // scratch
    SlotPairs live_pairs;  // scratch
    Slots escapee_slots;
    Slots skinless;               // the escapees that are in no grid yet
    bool main_is_stale;           // no grid can be trusted
    uint32_t self_ignoring_group; // or NO_INDEX
    size_t main_count;            // bodies at the last full rebuild
    size_t listed_escapees;       // at the last rebuild of either kind
    size_t partial_rebuild_cost;  // spent on idle escapees since the last full rebuild
    size_t scan_cost;             // spent by queries on skinless bodies since the last rebuild
    uint64_t bodies_gridded;      // these two count all the work ever done
    uint64_t comparisons;
} BroadPhase;

// Makes room for `slot_count` slots, before any of them is placed.
bool broad_phase_reserve(BroadPhase *broad, size_t slot_count);

// Makes the next update rebuild everything, as it must after a change of space or of rules.
static inline void broad_phase_invalidate(BroadPhase *broad) {
    broad->main_is_stale = true;
}

// Moves those of these bodies that have left their skin circles to the escapee list.
void broad_phase_check(BroadPhase *broad, Bodies *bodies, const Space *space, const uint32_t *slots,
                       size_t count);

// Lists a body that has just had its first proxy as an escapee.
void broad_phase_admit(BroadPhase *broad, Bodies *bodies, uint32_t slot);

// Stores a body's new proxy. The caller must then pass the body to broad_phase_refit.
static inline void broad_phase_store(BroadPhase *broad, Bodies *bodies, uint32_t slot,
                                     Proxy proxy) {
    Proxy *stored = &bodies->proxies.items[slot];
    bool is_first = isnan(stored->x);
    *stored = proxy;
    if (RARELY(is_first)) {
        broad_phase_admit(broad, bodies, slot);
    }
}

// This is broad_phase_check for bodies whose proxies may have a new size. It overwrites the slots.
void broad_phase_refit(BroadPhase *broad, Bodies *bodies, const Space *space, uint32_t *slots,
                       size_t count);

// Rebuilds the lists that are out of date. It fails when far too many bodies lie close together.
bool broad_phase_update(BroadPhase *broad, Bodies *bodies, const Rules *rules, const Space *space,
                        Problem *problem);

// Gets the grids ready for one broad_phase_near, which is less work than an update.
bool broad_phase_prepare_search(BroadPhase *broad, Bodies *bodies, const Rules *rules,
                                const Space *space, Problem *problem);

// Finds the pairs that have a dirty body and overlapping bounding circles. Call it after an update.
bool broad_phase_close_pairs(BroadPhase *broad, const Bodies *bodies, const Space *space,
                             SlotPairs *close, Problem *problem);

// Finds at least the bodies whose circles overlap any of these, as the B of each pair. A body may
// be found once for each circle. Call it after an update or broad_phase_prepare_search.
bool broad_phase_near_any(const BroadPhase *broad, const Bodies *bodies, const Space *space,
                          const Circle *circles, size_t count, SlotPairs *near, Problem *problem);

static inline bool broad_phase_near(const BroadPhase *broad, const Bodies *bodies,
                                    const Space *space, Circle circle, SlotPairs *near,
                                    Problem *problem) {
    return broad_phase_near_any(broad, bodies, space, &circle, 1, near, problem);
}

void broad_phase_free(BroadPhase *broad);
