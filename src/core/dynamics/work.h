// The work of each phase of the simulation, counted since the world was made.
#pragma once

#include <stdint.h>

typedef struct {
    uint64_t epochs;
    uint64_t candidates; // from the broad phase
    uint64_t manifolds;
    uint64_t flight_hits;
    uint64_t solver_rows; // times their substeps
    uint64_t guarded_bodies;
    uint64_t depenetrations;
    uint64_t units; // of the budget
} DynamicsWork;
