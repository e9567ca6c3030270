// The first phase of an epoch. It finds the solid pairs that may touch, wakes the sleeping bodies
// among them, and decides which bodies are crowded.
#pragma once

#include "core/dynamics/simulation_state.h"

// Replaces `table` with this epoch's, and fills `manifolds`, `guarded` and `crowd`.
void search_pairs(Simulation *simulation);

// Wakes a body if it sleeps, and all that it touches or is joined to, from a time in the step.
void wake_island(Simulation *simulation, uint32_t slot, double time);

// Gets an awake body ready for the rest of the epoch.
void start_epoch_of(Simulation *simulation, RigidBody *body);

// Whether the body is crowded whatever is near it.
static inline bool needs_solver(const Simulation *simulation, const RigidBody *body) {
    return body->was_crowded || (simulation->hand_count > 0 && body->hand) ||
           is_jointed(simulation, slot_of(simulation, body));
}
