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
