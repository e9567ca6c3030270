// Every world is played with every shape and every throw, in the core alone. The bodies are thrown
// in random directions after the first step, and again half way.
#include "solid_stress.h"

#include "bench.h"
#include "core/base/random.h"
#include "core/support/solid_parts.h"
#include "core/support/solid_scene.h"
#include "core/support/text.h"

#include <stdio.h>

enum { BODIES = 200, STEPS = 12, PEGS = 240, TEETH = 200 };

#define ROUND_CAGE "shape wall 0 400 300 0 cut 2 circle 420 circle 400;"

typedef struct {
    const char *name;
    const char *messages;
    void (*add)(Arena *arena);
    double leap; // Wall 0 leaps so far to each side in turn.
    const char *before_throw;
} StressWorld;

typedef struct {
    const char *name;
    const char *geometry;
} StressShape;

typedef struct {
    double speed;
    double spin;
} Throw;

typedef struct {
    const StressWorld *world;
    const StressShape *shape;
    Throw throw;
} StressScene;

static void add_pegs(Arena *arena) {
    for (int peg = 0; peg < PEGS; peg++) {
        scene_send(arena, "shape wall %d %d %d 0 circle 4", peg + 1, 20 + peg % 20 * 40,
                   20 + peg / 20 * 20);
    }
}

static void add_zigzag(Arena *arena) {
    Text text = {0};
    for (int index = 0; index <= TEETH; index++) {
        Rotation turn = rotation_from_degrees(360.0 * (index % TEETH) / TEETH);
        double radius = index % 2 ? 420 : 400;
        text_add_pair(&text, radius * turn.cosine, radius * turn.sine);
    }
    scene_send(arena, "shape wall 0 400 300 0 line %d 0 %s", TEETH + 1, text.items);
    ARRAY_FREE(&text);
}

static const StressWorld worlds[] = {
    {"Stress on a torus", .messages = "wrap 800 600"},
    {"Stress between two bars",
     .messages = "wrap 800 0; shape wall 0 400 0 0 box 800 20; shape wall 1 400 600 0 box 800 20"},
    {"Stress among pegs", "shape wall 0 400 300 0 cut 2 box 840 640 box 800 600", .add = add_pegs},
    {"Stress among pegs on a torus", "wrap 800 600", .add = add_pegs},
    {"Stress in a zigzag cage", "", .add = add_zigzag},
    {"Stress in a round cage", .messages = ROUND_CAGE},
    {"Stress in a cage that spins", .messages = ROUND_CAGE "motor wall 0 0 0 3600"},
    {"Stress in a cage that leaps", ROUND_CAGE, .leap = 200},
    {"Stress from one spot", ROUND_CAGE, .before_throw = "jump ball *; pos ball * 400 300"},
    {"Stress under a gravity of 100,000", .messages = ROUND_CAGE "gravity 0 100000"}};

static const StressShape shapes[] = {
    {"balls", "circle 10"}, {"boxes", "box 20 12"}, {"ellipses", "ellipse 24 14"},
    {"stars", STAR},        {"rings", RING},        {"capsules", "line 2 2 -10 0 10 0"}};

static const Throw throws[] = {{1e3, 0},   {5e3, 0},   {3e4, 0},  {1e6, 0},
                               {300, 3e3}, {300, 1e5}, {5e3, 1e4}};

static void throw_bodies(Arena *arena, Throw throw, Random *random) {
    for (int id = 0; id < BODIES; id++) {
        double x = random_between(random, -throw.speed, throw.speed);
        double y = random_between(random, -throw.speed, throw.speed);
        double spin = random_between(random, -throw.spin, throw.spin);
        scene_send(arena, "velocity ball %d %g %g %g", id, x, y, spin);
    }
}

// Lowers each step's time to this play's. The first step is left out: without Pd's cache of
// geometries, it builds the shape once for every body.
static void play(StressScene scene, double milliseconds[STEPS]) {
    Random random = {0};
    Arena arena = scene_open("bounce ball * 0.7; friction ball * 0.5 0.1");
    scene_send(&arena, "%s", scene.world->messages);
    if (scene.world->add) {
        scene.world->add(&arena);
    }
    scene_add_balls(&arena, BODIES, 20, (Vector){150, 530}, 26, scene.shape->geometry);
    arena_run(&arena, 1, FRAME);
    for (int step = 0; step < STEPS; step++) {
        if (step % (STEPS / 2) == 0) {
            if (scene.world->before_throw) {
                scene_send(&arena, "%s", scene.world->before_throw);
            }
            throw_bodies(&arena, scene.throw, &random);
        }
        if (scene.world->leap > 0) {
            scene_send(&arena, "pos wall 0 %g 300", 400 + scene.world->leap * (step % 2 ? -1 : 1));
        }
        double start = stopwatch_start();
        arena_run(&arena, 1, FRAME);
        milliseconds[step] = lesser(milliseconds[step], 1000 * stopwatch_seconds(start));
    }
    arena_close(&arena);
}

static double worst_step(StressScene scene, int plays) {
    double milliseconds[STEPS];
    for (int step = 0; step < STEPS; step++) {
        milliseconds[step] = INFINITY;
    }
    for (int count = 0; count < plays; count++) {
        play(scene, milliseconds);
    }
    double worst = 0;
    for (int step = 0; step < STEPS; step++) {
        worst = greater(worst, milliseconds[step]);
    }
    return worst;
}

static void time_world(const StressWorld *world, int plays, double limit) {
    StressScene slowest = {world, shapes, throws[0]};
    double worst = 0;
    int over = 0;
    for (size_t index = 0; index < COUNT_OF(shapes) * COUNT_OF(throws); index++) {
        StressScene scene = {world, &shapes[index / COUNT_OF(throws)],
                             throws[index % COUNT_OF(throws)]};
        double time = worst_step(scene, plays);
        slowest = time > worst ? scene : slowest;
        worst = greater(worst, time);
        over += time > limit;
    }
    printf("| %s | %.2f ms | %s at %.0f and %.0f°/s | %d of %zu |\n", world->name, worst,
           slowest.shape->name, slowest.throw.speed, slowest.throw.spin, over,
           COUNT_OF(shapes) * COUNT_OF(throws));
}

void time_stress_scenes(int plays, double limit) {
    printf("\n| World | The worst step | Its throw | Scenes over the limit |\n| --- | --- | --- | "
           "--- |\n");
    for (size_t index = 0; index < COUNT_OF(worlds); index++) {
        if (is_wanted(worlds[index].name)) {
            time_world(&worlds[index], plays, limit);
        }
    }
}
