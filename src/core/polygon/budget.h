// Limits on the work and the edges that building one geometry may use, so that no input stalls Pd.
#pragma once

#include "core/base/problem.h"
#include "core/base/work_budget.h"
#include "core/polygon/scratch.h"

#include <stddef.h>
#include <stdint.h>

// One unit is roughly a nanosecond.
#define BUILD_WORK 110000000

typedef struct {
    Problem *problem;
    WorkBudget work;
    Scratch *scratch; // It may be NULL.
    size_t input_edges;
    bool past_limit; // The build failed at a limit, and not because memory ran out.
} BuildBudget;

static inline BuildBudget budget_full(Problem *problem) {
    return (BuildBudget){.problem = problem, .work = {BUILD_WORK}};
}

static inline bool budget_check_edges(BuildBudget *budget, size_t count) {
    budget->past_limit = count > LIMIT_EDGES;
    return !budget->past_limit ||
           FAIL(budget->problem,
                "the geometry has more than the limit of %d edges, counting crossings and "
                "flattened curves",
                LIMIT_EDGES);
}

// Counts edges that come directly from the input, and fails when their total passes the limit.
static inline bool budget_add_input_edges(BuildBudget *budget, size_t edge_count) {
    budget->input_edges += edge_count;
    return budget_check_edges(budget, budget->input_edges);
}

// Inner loops may subtract from `work.left` directly. The next call here notices any overrun.
static inline bool budget_spend(BuildBudget *budget, uint64_t work) {
    budget->past_limit = !work_budget_spend(&budget->work, (int64_t)work);
    return !budget->past_limit ||
           FAIL(budget->problem, "the geometry is past the limit of work for one shape: use fewer "
                                 "edges, crossings or levels of nesting");
}

// Returns `allocated`, and reports "out of memory" if it is false.
static inline bool budget_allocated(BuildBudget *budget, bool allocated) {
    return allocated || FAIL_MEMORY(budget->problem);
}
