// The dynamics' part in a step, in the order in which the world calls it. Until simulation_commit,
// nothing changes but dirty flags and caches, so a step that fails leaves the bodies as they were.
#pragma once

#include "core/dynamics/simulation_state.h"
#include "core/dynamics/trajectory.h"

// Wakes what has been disturbed, marks the awake bodies dirty and sets their motion margins. If the
// world moves no body, the simulation stays idle and the other functions do nothing.
bool simulation_start(const StepContext *step, Problem *problem);

static inline bool simulation_is_running(const Simulation *simulation) {
    return simulation->step;
}

// Whether the body's proxy must cover its motion margin.
static inline bool simulation_moves(const Simulation *simulation, uint32_t slot) {
    return simulation->step && !isnan(simulation->margins.items[slot]);
}

// Takes the pairs that the simulation resolves out of the lists of candidates, and moves the bodies
// to the end of the step. Begins and ends go to the step's changes.
bool simulation_run(Simulation *simulation, SlotPairs *const candidates[2]);

// Takes those pairs out of a list that was made again, because bodies left their margins.
void simulation_drop_solid_pairs(Simulation *simulation, SlotPairs *candidates);

// Stores the new poses and velocities, and returns how many bodies moved.
size_t simulation_commit(Simulation *simulation);

// Stores what the open contacts carry to the next step. The changes must have been applied, and
// room reserved with contacts_reserve_memories.
void simulation_commit_contacts(Simulation *simulation);

// One of these ends each step: the first if it succeeded, and the second if it failed.
void simulation_stop(Simulation *simulation);
void simulation_abandon(Simulation *simulation);

void simulation_free(Simulation *simulation);
