// Solves the joints of a crowd, between the passes of the contact solver and on the same bodies.
#pragma once

#include "core/dynamics/simulation_state.h"

// This follows solver_pack. It returns false when memory runs out.
bool joint_graph_build(Simulation *simulation);

// These go with the contact solver's stages of the same names.
void joints_prepare(Simulation *simulation);
void joints_solve(Simulation *simulation);
void joints_relax(Simulation *simulation);
void joints_finish(Simulation *simulation);

// joint_graph.c

static inline bool node_is_free(const JointNode *node) {
    return node->joint_count > 0;
}

// A body that hangs on one pin is pulled only by its own inertia, and cannot flutter.
static inline bool node_can_flutter(const JointNode *node) {
    return node->joint_count > (node->has_pin ? 1 : 0);
}

// Fills in the nodes and the links of `joint_rows`, and the counts of its rows. The solver's bodies
// must have been packed. Returns false when memory runs out.
bool joint_graph_order(Simulation *simulation);

// joint_energy.c

// Slows each mechanism that its rows have given energy in this epoch, or that is jammed.
void joint_energy_take_back(Simulation *simulation);
