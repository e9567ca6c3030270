// Ticks at a steady rate. Each time is counted from the start rather than from the tick before, so
// rounding never adds up, however long it runs.
#pragma once

#include <m_pd.h>

typedef struct {
    t_clock *clock;
    void (*tick)(void *owner); // It may delete the owner.
    void *owner;
    double rate;
    double start;
    double ticks; // They are counted from the start.
} StepClock;

// It starts out stopped, and must not move in memory.
void step_clock_init(StepClock *step_clock, void (*tick)(void *owner), void *owner);

// Sets the ticks per second, where 0 stops the clock. The next tick comes one new period after the
// last, so that moving a slider does not hold it up.
void step_clock_set_rate(StepClock *step_clock, double rate);

void step_clock_free(StepClock *step_clock);
