// The working data of the dynamics during one step, which the files of this folder share. Nothing
// outside it changes until the step is sure to succeed. A zeroed Simulation is idle.
#pragma once

#include "core/base/scratch.h"
#include "core/dynamics/solid_pair.h"

// Work is counted in units of about ten nanoseconds.
enum {
    MOVER_WORK = 40,
    PAIR_WORK = 10,
    POINT_WORK = 20,
    PREDICTION_WORK = 5,
    MANIFOLD_WORK = 10,
    HIT_WORK = 100,
    SWEEP_WORK = 300
};

// A predicted event. It is out of date unless its version is still the pair's.
typedef struct {
    double time;
    Pair *pair;
    uint32_t version;
} Impact;

typedef struct {
    Constraint *first;
    Constraint **end;
} ConstraintList;

// What two groups do on meeting.
typedef struct {
    uint32_t a;
    uint32_t b;
    Rule rule;
    const Friction *friction;
} GroupPair;

struct Simulation {
    const StepContext *step; // or NULL between steps
    Problem *problem;
    bool has_failed;
    size_t disturbed_count; // of the bodies that were dirty before the step
    Scratch scratch;

    ARRAY(Mover *) by_slot; // NULL for the bodies that take no part
    ARRAY(double) margins;  // by slot, those of the awake bodies; NaN for the others
    Slots movers;
    ARRAY(Mover *) awake; // of the bodies that the world moves
    Mover *first_stepped;
    Pair *first_pair;
    Pair **pairs_end;
    size_t pair_count;
    bool is_crowded; // there are too many pairs to follow all those that a hit might bring together
    ConstraintList lasting[2]; // the second has the contacts with walls
    ARRAY(Impact) queue;       // a binary heap
    ARRAY(Mover *) widened;
    SlotPairs near;
    GroupPair groups; // the pair last looked up
    CoarseShape latest_coarse;
    uint64_t stamp;

    double now;
    double substep; // its length
    double substep_end;
    int substep_count;
    double stiffness; // of contacts between bodies, in hertz
    double gravity;   // its strength

    bool has_unequal_masses; // in some lasting contact
    bool needs_drift;        // in this substep
    int64_t work;
    int abandoned_sweeps;
    int64_t hit_work_limit; // past this, the solver takes over every pair that touches
    bool has_left_margins;  // the candidates among pairs that are not solid are incomplete
    bool has_crushed;       // these two stay set
    bool was_approximate;
};

static inline void simulation_run_out_of_memory(Simulation *simulation) {
    simulation->has_failed = !FAIL_MEMORY(simulation->problem);
}

// Returns room that lasts for the step. When memory runs out it returns NULL, and the step fails.
static inline void *simulation_take(Simulation *simulation, size_t bytes) {
    void *room = scratch_take(&simulation->scratch, bytes);
    if (!room) {
        simulation_run_out_of_memory(simulation);
    }
    return room;
}

// The result is valid until the next call.
static inline const GroupPair *simulation_groups(Simulation *simulation, SlotPair pair) {
    const StepContext *step = simulation->step;
    uint32_t a = step->bodies->records.items[pair.a].group;
    uint32_t b = step->bodies->records.items[pair.b].group;
    GroupPair *groups = &simulation->groups;
    if ((a != groups->a || b != groups->b) && (a != groups->b || b != groups->a)) {
        *groups = (GroupPair){a, b, rules_find(step->filter, a, b),
                              materials_friction(step->materials, a, b)};
    }
    return groups;
}

// From now on the mover's velocity is set at each substep.
static inline void simulation_step_mover(Simulation *simulation, Mover *mover) {
    if (!mover->is_stepped) {
        mover->is_stepped = true;
        mover->until = simulation->substep_end;
        mover->next_stepped = simulation->first_stepped;
        simulation->first_stepped = mover;
    }
}

static inline void simulation_expect_pairs(Simulation *simulation, size_t count) {
    enum { FREE_PAIRS = 100, PAIRS_PER_MOVER = 8 };
    simulation->is_crowded |= count > FREE_PAIRS + PAIRS_PER_MOVER * simulation->movers.count;
}

static inline bool simulation_allows_hits(const Simulation *simulation) {
    return simulation->work < simulation->hit_work_limit;
}
