// Records the begins and ends of solid pairs.
#pragma once

#include "core/dynamics/simulation_state.h"

// Describes a pair at the present time, with A first in reporting order.
ContactSnapshot pair_snapshot(Simulation *simulation, const Pair *pair);

// Ends a pair in flight that has been apart since its last hit, so that the next hit begins anew.
void pair_end_if_parted(Simulation *simulation, Pair *pair);

// These do nothing if the pair is in that state already. The pair must have a constraint.
void pair_begin(Simulation *simulation, Pair *pair, const ContactSnapshot *snapshot);
void pair_end(Simulation *simulation, Pair *pair, double time);

// Ends the open pairs that are in flight and apart at the end of the step.
void pairs_end_flying(Simulation *simulation);
