// Brings bodies and their solid pairs into the simulation: at the start of a step, when a sleeping
// island is hit, and when a body leaves the margin that the broad phase assumed.
#pragma once

#include "core/dynamics/simulation_state.h"

// Returns a body's mover, which is made if it has none, or NULL when memory runs out. A body that
// the world moves comes in asleep.
Mover *search_mover(Simulation *simulation, uint32_t slot);

// Lists a mover among those that the step moves, and gives it its forces.
void search_activate(Simulation *simulation, Mover *mover);

// Whether the pair is solid and contacts can move one of its bodies.
bool search_owns(Simulation *simulation, SlotPair pair);

// Adds the solid pairs that are open and have a body that is awake.
void search_add_open_pairs(Simulation *simulation);

// Adds a candidate from the broad phase, unless it is open or clearly stays apart.
void search_add_candidate(Simulation *simulation, SlotPair slots);

// Adds the pairs that a mover needs in order to go this far from home.
void search_widen(Simulation *simulation, Mover *mover, double excursion);

// Wakes a mover and its island.
void search_wake(Simulation *simulation, Mover *mover);

// Call this whenever a mover's motion has changed.
void search_follow(Simulation *simulation, Mover *mover);

// The margin for a mover that is expected to go this far from home.
static inline double search_margin(const Mover *mover, double excursion) {
    return lesser(1.25 * excursion + 2 * HOLD_SHARE * mover->scale, 1e3 * LIMIT_NUMBER);
}
