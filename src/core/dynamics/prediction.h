// Predicts when a solid pair will next be hit.
#pragma once

#include "core/dynamics/simulation_state.h"

// Returns the time of the pair's next event, or INFINITY, and sets its `is_estimated`.
double prediction_of(Simulation *simulation, Pair *pair);

// Whether a lasting contact may still be hit, instead of being left to the solver.
bool prediction_allows_hit(const Simulation *simulation, Constraint *constraint);

// Whether a lasting contact that closes at this speed rebounds.
static inline bool prediction_bounces(const Simulation *simulation, const Constraint *constraint,
                                      double closing) {
    double pressing = greater(constraint->load, simulation->gravity);
    return constraint->restitution * closing > constraint_settling_speed(constraint, pressing);
}
