// A limit on the work of one operation, so that no input can stall the audio thread. Work is
// counted rather than timed, so every machine gives the same result. Each user chooses its own
// unit.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    int64_t left; // negative once the budget is spent
} WorkBudget;

static inline bool work_budget_is_spent(const WorkBudget *budget) {
    return budget->left < 0;
}

// Charges `work` to the budget, and returns false if less than that was left.
static inline bool work_budget_spend(WorkBudget *budget, int64_t work) {
    budget->left -= work;
    return !work_budget_is_spent(budget);
}
