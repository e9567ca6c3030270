// What forces and an emitter cost, through Pd: particles that seek silhouettes, a crowd that repels
// itself, crowds in which all pull on all, and a stream.
#include "bench.h"
#include "outlines.h"
#include "support/host.h"

#include <stdio.h>

enum { WARM_STEPS = 120, STEPS = 300, SILHOUETTES = 8, POINTS = 100, FILLS = 50 };

typedef struct {
    double mean; // in milliseconds
    double worst;
} StepCost;

typedef struct {
    t_canvas *patch;
    t_object *world;
    t_object *emitter;
} Scene;

// Nothing is reported, so that only the motion is timed.
static Scene open_scene_of(const char *geometry, double width, double height) {
    Scene scene = {.patch = host_new_patch(".")};
    scene.world = host_create(scene.patch, "collide.world w -rate 0");
    char emitter[100];
    (void)snprintf(emitter, sizeof emitter, "collide.emit w dot %s -max 100000 -seed 1", geometry);
    scene.emitter = host_create(scene.patch, emitter);
    host_send(scene.world, 0, "wrap %g %g", width, height);
    host_send(scene.world, 0, "ignore * *");
    host_send(scene.emitter, 0, "from 0 0 %g %g", width, height);
    host_send(scene.emitter, 0, "spread 60");
    return scene;
}

static Scene open_scene(double width, double height) {
    return open_scene_of("circle 2", width, height);
}

// The silhouettes sway, and get a new outline as from a camera.
static void send_silhouettes(t_object *world, int step) {
    t_atom atoms[8 + 2 * POINTS];
    SETSYMBOL(&atoms[0], gensym("shape"));
    SETSYMBOL(&atoms[1], gensym("visitor"));
    SETFLOAT(&atoms[5], 0);
    SETSYMBOL(&atoms[6], gensym("poly"));
    SETFLOAT(&atoms[7], POINTS);
    for (int id = 0; id < SILHOUETTES; id++) {
        Rotation sway = rotation_from_degrees(2 * step + 45 * id);
        SETFLOAT(&atoms[2], id);
        SETFLOAT(&atoms[3], 120 + 240 * id + 30 * sway.sine);
        SETFLOAT(&atoms[4], 540 + 200 * (id % 3 - 1));
        for (int index = 0; index < POINTS; index++) {
            Vector point = blob_point(index * BLOB_POINTS / POINTS, 5);
            SETFLOAT(&atoms[8 + 2 * index], point.x * (0.9 + 0.1 * sway.cosine));
            SETFLOAT(&atoms[9 + 2 * index], point.y * 2);
        }
        host_send_atoms(world, 0, 8 + 2 * POINTS, atoms);
    }
}

// Times the steps and all that Pd's clocks do between them, and closes the scene.
static StepCost play(Scene scene, bool has_silhouettes) {
    StepCost cost = {0, 0};
    for (int step = -WARM_STEPS; step < STEPS; step++) {
        if (has_silhouettes && step % 2 == 0) {
            send_silhouettes(scene.world, step);
        }
        double start = stopwatch_start();
        host_wait(16);
        host_send(scene.world, 0, "bang");
        double milliseconds = step < 0 ? 0 : 1000 * stopwatch_seconds(start);
        cost = (StepCost){cost.mean + milliseconds / STEPS, greater(cost.worst, milliseconds)};
    }
    host_close_patch(scene.patch);
    return cost;
}

static StepCost play_attraction(double range) {
    Scene scene = open_scene(1920, 1080);
    if (range > 0) {
        host_send(scene.world, 0, "attract dot visitor 300 %g", range);
    }
    host_send(scene.emitter, 0, "fill 5000");
    return play(scene, true);
}

static void measure_attraction(void) {
    StepCost flying = play_attraction(0);
    printf("5,000 particles fly freely: %.3f ms a step, at worst %.3f\n", flying.mean,
           flying.worst);
    for (int range = 50; range <= 800; range *= 4) {
        StepCost cost = play_attraction(range);
        printf("  eight silhouettes attract them from %d: %.3f ms, at worst %.3f: %.1f times\n",
               range, cost.mean, cost.worst, cost.mean / flying.mean);
    }
}

// Each body has about seven others in range, however many there are.
static StepCost play_repulsion(int count, bool repels) {
    double side = 20 * sqrt(count);
    Scene scene = open_scene(side, side);
    host_send(scene.world, 0, "attract dot dot %s", repels ? "-300 26" : "");
    host_send(scene.emitter, 0, "fill %d", count);
    return play(scene, false);
}

static void measure_repulsion(void) {
    StepCost few = play_repulsion(2000, true);
    StepCost many = play_repulsion(20000, true);
    printf("2,000 bodies repel each other: %.3f ms a step, at worst %.3f\n", few.mean, few.worst);
    double flying = play_repulsion(20000, false).mean / play_repulsion(2000, false).mean;
    printf("  20,000: %.3f ms, at worst %.3f: %.1f times, against %.1f with no force\n", many.mean,
           many.worst, many.mean / few.mean, flying);
}

static StepCost play_crowd(const char *geometry, int count, const char *rule) {
    Scene scene = open_scene_of(geometry, 1920, 1080);
    host_send(scene.world, 0, "%s", rule);
    host_send(scene.emitter, 0, "fill %d", count);
    return play(scene, false);
}

static void measure_all_on_all(const char *geometry, int count) {
    static const char *const rules[] = {"orbit dot dot 1000", "attract dot dot 0.1 900"};
    StepCost flying = play_crowd(geometry, count, "orbit dot dot");
    printf("%d of %s fly freely: %.3f ms a step\n", count, geometry, flying.mean);
    for (size_t index = 0; index < sizeof rules / sizeof *rules; index++) {
        StepCost cost = play_crowd(geometry, count, rules[index]);
        printf("  %s: %.3f ms, at worst %.3f\n", rules[index], cost.mean, cost.worst);
    }
}

static void measure_stream(void) {
    Scene scene = open_scene(1920, 1080);
    host_send(scene.emitter, 0, "fill 1000");
    StepCost still = play(scene, false);
    scene = open_scene(1920, 1080);
    host_send(scene.emitter, 0, "life 1000");
    host_send(scene.emitter, 0, "vary 0.5");
    host_send(scene.emitter, 0, "rate 1000");
    StepCost stream = play(scene, false);
    printf("1,000 bodies that last: %.3f ms a step, at worst %.3f\n", still.mean, still.worst);
    printf("  renewed each second by an emitter: %.3f ms, at worst %.3f\n", stream.mean,
           stream.worst);
}

// The jar has room for 2,000 of the bodies at random, and for 4,000 on a lattice.
static void measure_fill(int count) {
    char name[32];
    (void)snprintf(name, sizeof name, "fill %d", count);
    if (!is_wanted(name)) {
        return;
    }
    double mean = 0;
    for (int round = 0; round < FILLS; round++) {
        Scene scene = open_scene(1920, 1080);
        host_send(scene.world, 0, "bounce dot * 1");
        host_send(scene.world, 0, "shape jar 0 500 500 0 cut 2 circle 150 circle 136");
        double start = stopwatch_start();
        host_send(scene.emitter, 0, "fill %d jar", count);
        mean += 1000 * stopwatch_seconds(start) / FILLS;
        host_close_patch(scene.patch);
    }
    printf("%s in a jar: %.2f ms\n", name, mean);
}

bool bench_run(void) {
    if (is_wanted("attraction")) {
        measure_attraction();
    }
    if (is_wanted("repulsion")) {
        measure_repulsion();
    }
    if (is_wanted("all on all: discs")) {
        measure_all_on_all("circle 1", 1000);
        measure_all_on_all("circle 1", 10000);
    }
    if (is_wanted("all on all: boxes")) {
        measure_all_on_all("box 4 2", 300);
        measure_all_on_all("box 4 2", 2000);
    }
    if (is_wanted("emitter")) {
        measure_stream();
    }
    measure_fill(100);
    measure_fill(1000);
    measure_fill(3500);
    return true;
}
