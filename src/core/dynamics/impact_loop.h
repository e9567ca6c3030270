// Plays out one step for the solid pairs, strike by strike in order of time, with bounded work.
#pragma once

#include "core/dynamics/impulse.h"

// A link is twice a solid pair's index, plus 0 for its A or 1 for its B.
typedef struct {
    SlotPair pair; // A first
    double restitution;
    uint32_t next_link[2];
    uint32_t version; // of its latest forecast
    TimeOfImpact prediction;
    bool sweep_gave_up; // the sweep gave up, and the way is clear only as far as the forecast
    bool is_open;
    bool is_resting;
    double last_impact;
} SolidPair;

// What a step knows of a driven body, by the index of its drive.
typedef struct {
    uint32_t first_link;
    int impact_count;
    Vector support;
    bool is_halted; // it has used up its share of the step, and stands still for the rest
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

// Adds a pair of which at least one body is driven.
bool impact_loop_add(const StepContext *step, SlotPair pair, double restitution, Problem *problem);

// Gives the driven bodies their legs, and adds the pairs' begins and ends to the findings.
bool impact_loop_run(const StepContext *step, Problem *problem);

// Once the findings have taken effect: remembers which contacts have settled.
void impact_loop_finish(const StepContext *step);

void impact_loop_free(ImpactLoop *impacts);
