// The parts of the benchmark, and what they share.
#pragma once

#include <stdbool.h>

// The processor time of this thread, in seconds: other programs on the machine do not count.
double stopwatch_start(void);

// The time since then, less what reading the clock costs.
double stopwatch_seconds(double start);

// Whether ONLY lets a case of this name run.
bool is_wanted(const char *name);

const char *verdict(bool is_met);

// These two return false when the engines disagree.
bool bench_steps(void);
bool bench_pairs(void);

void bench_growth(void);
void bench_audio(void);
