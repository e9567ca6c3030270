// How memory and the time of adding, stepping, saving, reading and removing grow with the bodies.
#include "growth_memory.h"

#include "bench.h"
#include "support/host.h"
#include "workload.h"

#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { ADD, STEP, WRITE, READ, REMOVE, PHASE_COUNT, STEPS = 60 };

typedef struct {
    size_t reserved;
    size_t resident;
} Memory;

static Memory memory_in_use(void) {
    malloc_trim(0);
    struct mallinfo2 usage = mallinfo2();
    char text[128] = "0 0";
    FILE *statistics = fopen("/proc/self/statm", "r");
    if (statistics) {
        (void)!fgets(text, sizeof text, statistics);
        (void)fclose(statistics);
    }
    size_t pages = strtoul(strchr(text, ' '), NULL, 10);
    return (Memory){usage.uordblks + usage.hblkhd, pages * (size_t)sysconf(_SC_PAGESIZE)};
}

static void send_each(t_object *world, const char *selector, int atom_count, const BodyPose *poses,
                      size_t count, float spread) {
    t_atom atoms[8];
    SETSYMBOL(&atoms[0], gensym("body"));
    SETSYMBOL(&atoms[5], gensym("box"));
    SETFLOAT(&atoms[7], 20);
    for (size_t body = 0; body < count; body++) {
        SETFLOAT(&atoms[1], (t_float)body);
        SETFLOAT(&atoms[2], poses[body].x);
        SETFLOAT(&atoms[3], poses[body].y);
        SETFLOAT(&atoms[4], poses[body].angle);
        SETFLOAT(&atoms[6], 40 + spread * (float)body / (float)count);
        pd_typedmess(&world->te_pd, gensym(selector), atom_count, atoms);
    }
}

static double timed_send(t_object *world, const char *message) {
    double start = stopwatch_start();
    host_send(world, 0, "%s", message);
    return stopwatch_seconds(start);
}

// With a spread, no two boxes are alike, so none shares its geometry.
static void measure(size_t count, float spread) {
    Workload workload = {"", count, 16000, 1, .feed = BY_POS};
    BodyPose *poses = allocate_zeroed(count, sizeof *poses);
    workload_scatter(&workload, poses);
    t_canvas *patch = host_new_patch("build/bench");
    t_object *world = host_create(patch, "collide.world growth -rate 0");
    Memory before = memory_in_use();
    double seconds[PHASE_COUNT] = {0};
    double start = stopwatch_start();
    send_each(world, "shape", 8, poses, count, spread);
    seconds[ADD] = stopwatch_seconds(start);
    for (size_t step = 0; step < STEPS; step++) {
        host_wait(STEP_MILLISECONDS);
        workload_advance(&workload, step, poses, poses);
        send_each(world, "pos", 5, poses, count, 0);
        seconds[STEP] += timed_send(world, "bang") / STEPS;
    }
    Memory after = memory_in_use();
    seconds[WRITE] = timed_send(world, "write growth.txt");
    seconds[READ] = timed_send(world, "read growth.txt");
    host_send(world, 0, "bang");
    start = stopwatch_start();
    send_each(world, "remove", 2, poses, count, 0);
    seconds[REMOVE] = stopwatch_seconds(start);
    printf("memory, %zu %s boxes: %zu bytes a body resident, %zu reserved\n", count,
           spread > 0 ? "unlike" : "like", (after.resident - before.resident) / count,
           (after.reserved - before.reserved) / count);
    printf("  ms to add %.2f, bang %.3f, write %.1f, read %.1f, remove %.2f\n", 1000 * seconds[ADD],
           1000 * seconds[STEP], 1000 * seconds[WRITE], 1000 * seconds[READ],
           1000 * seconds[REMOVE]);
    host_close_patch(patch);
    free(poses);
}

void report_memory(void) {
    measure(10000, 0);
    measure(100000, 0);
    measure(100000, 1);
}
