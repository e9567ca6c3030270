// What one build may still spend, so that no geometry can stall Pd, and where it reports failure.
#pragma once

#include "core/base/limits.h"
#include "core/base/problem.h"

#include <stddef.h>
#include <stdint.h>

// In units of roughly a nanosecond. Work is counted, not timed, so every machine refuses alike.
#define BUILD_WORK 110000000

typedef struct {
    Problem *problem;
    int64_t work;
    size_t traced_edges;
    bool past_limit; // the failure was not for want of memory
} BuildBudget;

static inline BuildBudget budget_full(Problem *problem) {
    return (BuildBudget){.problem = problem, .work = BUILD_WORK};
}

static inline bool budget_check_edges(BuildBudget *budget, size_t count) {
    budget->past_limit = count > LIMIT_EDGES;
    return !budget->past_limit ||
           FAIL(budget->problem,
                "the geometry has more than the limit of %d edges, counting crossings and "
                "flattened curves",
                LIMIT_EDGES);
}

// Counts edges that come straight from the written parts.
static inline bool budget_trace(BuildBudget *budget, size_t edge_count) {
    budget->traced_edges += edge_count;
    return budget_check_edges(budget, budget->traced_edges);
}

static inline bool budget_spend(BuildBudget *budget, uint64_t work) {
    budget->work -= (int64_t)work;
    budget->past_limit = budget->work < 0;
    return !budget->past_limit ||
           FAIL(budget->problem, "the geometry is past the limit of work for one shape: use fewer "
                                 "edges, crossings or levels of nesting");
}

// Passes on whether memory was found, and reports it if not.
static inline bool budget_allocated(BuildBudget *budget, bool allocated) {
    return allocated || FAIL_MEMORY(budget->problem);
}
