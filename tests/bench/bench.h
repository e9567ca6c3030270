// What the benchmarks share. Each bench_NAME.c is a program of its own, which defines bench_run.
#pragma once

#include <stdbool.h>

// Measures and prints, in a Pd that has loaded the library (see support/host.h). It returns false
// when a result is wrong, as when the engines disagree.
bool bench_run(void);

// The processor time of this thread, in seconds: other programs on the machine do not count.
double stopwatch_start(void);

// The time since then, less what reading the clock costs.
double stopwatch_seconds(double start);

// Whether a case of this name is to run: it fits the shell pattern in CASE, or there is none.
bool is_wanted(const char *name);

// The listener that copies Pd's console to the standard error.
void echo_console(const char *text);
