// Finds the fields that act on each free body, once in a step.
#pragma once

#include "core/dynamics/simulation_state.h"

// Returns false when memory runs out.
bool fields_set_rule(ForceRules *forces, ForceRule rule);

// Whether a source has changed since the sleeping bodies were last checked.
bool fields_have_changed(const Simulation *simulation);

// Sets each free body's `field`, and lists in `stack` the sleeping ones for which it has changed.
void fields_apply(Simulation *simulation);

void fields_free(ForceRules *forces);
