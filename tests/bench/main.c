// The entry point of every benchmark, and the stopwatch.
#include "bench.h"
#include "support/host.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static double clock_cost;

double stopwatch_start(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

double stopwatch_seconds(double start) {
    return stopwatch_start() - start - clock_cost;
}

static double measure_clock_cost(void) {
    double least = 1;
    for (int trial = 0; trial < 10000; trial++) {
        double cost = stopwatch_seconds(stopwatch_start());
        least = cost < least ? cost : least;
    }
    return least;
}

bool is_wanted(const char *name) {
    const char *pattern = getenv("CASE");
    return !pattern || !*pattern || fnmatch(pattern, name, 0) == 0;
}

void echo_console(const char *text) {
    (void)fputs(text, stderr);
}

int host_main(void) {
    (void)setvbuf(stdout, NULL, _IOLBF, 0);
    host_listen((HostListener){.console = echo_console});
    clock_cost = measure_clock_cost();
    return bench_run() && host_error_count() == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
