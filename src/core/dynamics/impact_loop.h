// Event-driven collision response: resolves the impacts of solid pairs in order of time, with
// bounded work in each step.
#pragma once

#include "core/dynamics/impulse.h"

// A link is twice a solid pair's index, plus 0 for its A or 1 for its B.
typedef struct {
    SlotPair pair; // A first
    double restitution;
    uint32_t next_link[2];
    uint32_t version; // of its latest prediction
    TimeOfImpact prediction;
    bool sweep_gave_up; // the path is known to be clear only up to the prediction
    bool is_open;
    bool is_resting;
    double last_impact;
} SolidPair;

// The state of a dynamic body during a step, by its dynamic index.
typedef struct {
    uint32_t first_link;
    int impact_count;
    Vector support;
    bool is_halted; // it has used up its work budget, and stands still until the next step
} ImpactState;

typedef struct {
    double fraction;
    uint64_t pair_key; // breaks ties, so that the order does not depend on the broad phase
    uint32_t index;
    uint32_t version;
} Impact;

typedef ARRAY(Impact) ImpactQueue;

struct ImpactLoop {
    ARRAY(SolidPair) pairs;
    ARRAY(ImpactState) states;
    ImpactQueue queue;
    size_t sweeps_left;
    bool has_ever_halted; // some body has used up its work budget, in this step or an earlier one
};

// Starts over, with no pairs.
bool impact_loop_start(const StepContext *step, Problem *problem);

// Adds a pair in which at least one body is dynamic.
bool impact_loop_add(const StepContext *step, SlotPair pair, double restitution, Problem *problem);

// Resolves the impacts, which adds trajectory segments and records the pairs' begins and ends.
bool impact_loop_run(const StepContext *step, Problem *problem);

// Stores which contacts are resting. Call it after the step's changes have been applied.
void impact_loop_finish(const StepContext *step);

void impact_loop_free(ImpactLoop *impacts);
