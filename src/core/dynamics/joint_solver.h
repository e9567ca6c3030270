// Solves the joints of a crowd, between the passes of the contact solver and on the same bodies.
#pragma once

#include "core/dynamics/simulation_state.h"

// These follow the contact solver's stages of the same names. joint_graph_build comes first.
void joints_prepare(Simulation *simulation);
void joints_solve(Simulation *simulation);
void joints_relax(Simulation *simulation);
void joints_finish(Simulation *simulation);
