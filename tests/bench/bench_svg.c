// The time that [shape.svg] takes to read a floor plan into a world, at two sizes.
#include "bench.h"
#include "core/base/random.h"
#include "support/host.h"

#include <math.h>
#include <stdio.h>

#define FOLDER "build/bench"

enum { PLAN_SHAPES = 200, CURVES = 14, RUNS = 5 };

// A blob of curves, as an editor writes it. The four kinds are filled, stroked, both, and clipped.
static void write_blob(FILE *file, int number, Random *random) {
    static const char *const styles[] = {"fill:#80a0c0;stroke:none", "fill:none;stroke:#202020",
                                         "fill:#c0a080;stroke:#202020",
                                         "fill:#a0c080;stroke:#202020;clip-path:url(#room)"};
    double x = random_between(random, 50, 950);
    double y = random_between(random, 50, 950);
    (void)fprintf(file, "<path id='path%d' style='%s;stroke-width:1.5' d='M %.3f,%.3f C", number,
                  styles[number % 4], x + 30, y);
    for (int point = 1; point <= 3 * CURVES; point++) {
        double angle = 2 * M_PI * point / (3 * CURVES);
        double radius = random_between(random, 27, 33);
        (void)fprintf(file, " %.3f,%.3f", x + radius * cos(angle), y + radius * sin(angle));
    }
    (void)fputs(" Z'/>\n", file);
}

// Returns the file's size, or 0 if it cannot be written.
static long write_plan(int shape_count) {
    FILE *file = fopen(FOLDER "/plan.svg", "w");
    if (!file) {
        return 0;
    }
    Random random = {1};
    (void)fputs("<svg viewBox='0 0 1000 1000'><clipPath id='room'>"
                "<path d='M0 0H1000V600H600V1000H0Z'/></clipPath>\n",
                file);
    for (int number = 0; number < shape_count; number++) {
        write_blob(file, number, &random);
    }
    (void)fputs("</svg>\n", file);
    long size = ftell(file);
    return fclose(file) == 0 ? size : 0;
}

// Each run has a new world, so that no geometry is left in the cache. The best one counts.
static double measure(int shape_count) {
    long size = write_plan(shape_count);
    double best = INFINITY;
    for (int run = 0; run < RUNS; run++) {
        t_canvas *patch = host_new_patch(FOLDER);
        t_object *drawing = host_create(patch, "shape.svg");
        host_connect(patch, drawing, 0, host_create(patch, "collide.world plan -rate 0"), 0);
        double start = stopwatch_start();
        host_send(drawing, 0, "read plan.svg");
        best = fmin(best, 1000 * stopwatch_seconds(start));
        host_close_patch(patch);
    }
    printf("svg, %d shapes in %ld kB: %.1f ms to read into a world\n", shape_count, size / 1000,
           best);
    return best;
}

bool bench_run(void) {
    double small = measure(PLAN_SHAPES);
    double large = measure(10 * PLAN_SHAPES);
    printf("  ten times the size takes %.1f times as long\n", large / small);
    return host_error_count() == 0;
}
