// Chooses the joints that the solver gets in an epoch, and the order in which it takes them.
#pragma once

#include "core/dynamics/simulation_state.h"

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
