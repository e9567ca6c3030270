// Moves the crowded bodies through one epoch with the contact solver. The step needs only
// crowd_solve and the reuse of rows.
#pragma once

#include "core/dynamics/simulation_state.h"

// Reports their hits, and leaves them at the end of the epoch.
void crowd_solve(Simulation *simulation, bool reuses_rows);

// row_reuse.c

// Sets the horizon for a search in the coming epoch.
void reuse_plan(Simulation *simulation);

// Notes that the solver's rows have just been made.
void reuse_start(Simulation *simulation);

// Voids the rows if their bodies have moved too far. Call this at the end of the epoch.
void reuse_check(Simulation *simulation);

// Whether the coming epoch can do without a search.
bool reuse_is_possible(const Simulation *simulation);

// Stands in for the search. It fails if memory runs out.
bool reuse_pairs(Simulation *simulation);

// solver_input.c

// Fills in `solver`, and gives each crowded pair its rows. Returns false when memory runs out.
bool solver_pack(Simulation *simulation);

// Takes the bodies' velocities and forces anew, for another epoch with the same rows.
void solver_repack(Simulation *simulation);

// mass_scaling.c

// Changes the solver's bodies. Returns false when memory runs out.
bool scale_masses(Simulation *simulation);

// The added inertia is borrowed from the heavy body, which gets back the momentum that it took up.
// Call this after the last substep.
void return_momentum(Simulation *simulation);

// Scales the same bodies again, after their masses have been packed anew.
void raise_masses(Simulation *simulation);

// hand_solver.c

// The solver's bodies must have been packed. Returns false when memory runs out.
bool hands_prepare(Simulation *simulation);

// Call this at the start of each substep.
void hands_pull(Simulation *simulation);

// energy_balance.c

// Call this after the substeps, and before their results are read. Bodies that have gained energy
// from nowhere are slowed down, and an elastic crowd gets back what it has lost.
void balance_energy(Simulation *simulation);
