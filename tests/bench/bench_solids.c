// Solid bodies through Pd and in Box2D: heaps in a bowl, a gas, and rain on a changing outline.
// The engines take each step in turn, so that both meet the same load on the machine.
#include "bench.h"
#include "solid_scene.h"
#include "workload.h"

#include "core/base/array.h"
#include "core/support/random.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { ENGINES = 2, MOST_STEPS = 480, STEPS_PER_SECOND = 60, BOWL_POINTS = 35 };

#define HALF_TURN 3.14159265358979323846
#define HEAP_PITCH 15.0
#define GAS_PITCH 40.0
#define GAS_SPEED 100.0
#define RAIN_HEIGHT 700.0

typedef enum { HEAP_OF_BALLS, HEAP_OF_BOXES, GAS, RAIN } SceneKind;

typedef struct {
    const char *name;
    SceneKind kind;
    size_t count;
    int steps;
} Case;

// What one engine did in one case.
typedef struct {
    double milliseconds[MOST_STEPS];
    size_t events;
    int steps_until_silent;
    int steps_until_still;
    ScenePoint *positions;
} Record;

static const Case cases[] = {
    {"heap of 300 balls", HEAP_OF_BALLS, 300, MOST_STEPS},
    {"heap of 300 boxes", HEAP_OF_BOXES, 300, MOST_STEPS},
    {"heap of 1,000 balls", HEAP_OF_BALLS, 1000, MOST_STEPS},
    {"gas of 10,000", GAS, 10000, 120},
    {"rain of 500", RAIN, 500, MOST_STEPS},
};

static const SolidEngine *const engines[ENGINES] = {&collide_solids, &box2d_solids};
static const char *const engine_names[ENGINES] = {"collide", "Box2D"};

// A loose square of bodies, centred on the origin.
static void scatter(SolidScene *scene, double pitch, double jitter, double speed) {
    Random random = {12};
    size_t columns = (size_t)ceil(sqrt((double)scene->count));
    double middle = (double)(columns - 1) / 2;
    for (size_t index = 0; index < scene->count; index++) {
        SceneBody *body = &scene->bodies[index];
        size_t row = index / columns;
        body->position.x = ((double)(index % columns) - middle) * pitch;
        body->position.x += random_between(&random, -jitter, jitter);
        body->position.y = ((double)row - middle) * pitch;
        body->position.y += random_between(&random, -jitter, jitter);
        double heading = random_between(&random, 0, 2 * HALF_TURN);
        body->velocity = (ScenePoint){speed * cos(heading), speed * sin(heading)};
    }
}

static double half_width(const SolidScene *scene, double pitch) {
    return ceil(sqrt((double)scene->count)) * pitch / 2;
}

// Half a circle with upright sides, round the square of bodies.
static void build_heap(SolidScene *scene) {
    double radius = 1.5 * half_width(scene, HEAP_PITCH);
    scatter(scene, HEAP_PITCH, 2, 0);
    scene->friction = 0.6;
    scene->rolling = 0.1;
    scene->wall_count = BOWL_POINTS;
    scene->wall[0] = (ScenePoint){-radius, -2 * radius};
    scene->wall[BOWL_POINTS - 1] = (ScenePoint){radius, -2 * radius};
    for (int index = 1; index < BOWL_POINTS - 1; index++) {
        double angle = HALF_TURN * (index - 1) / (BOWL_POINTS - 3);
        scene->wall[index] = (ScenePoint){-radius * cos(angle), radius * sin(angle)};
    }
}

static void build_gas(SolidScene *scene) {
    double side = half_width(scene, GAS_PITCH);
    const ScenePoint corners[] = {
        {-side, -side}, {-side, side}, {side, side}, {side, -side}, {-side, -side}};
    scatter(scene, GAS_PITCH, 10, GAS_SPEED);
    scene->gravity = 0;
    scene->restitution = 1;
    scene->wall_count = COUNT_OF(corners);
    for (size_t index = 0; index < COUNT_OF(corners); index++) {
        scene->wall[index] = corners[index];
    }
}

// An outline about 400 across, whose five lobes travel round it.
static void reshape_outline(SolidScene *scene, int step) {
    scene->wall_count = MOST_WALL_POINTS;
    for (int index = 0; index < MOST_WALL_POINTS; index++) {
        double angle = 2 * HALF_TURN * index / MOST_WALL_POINTS;
        double radius = 170 + 30 * sin(5 * angle + 3 * step * SOLID_STEP_SECONDS);
        scene->wall[index] = (ScenePoint){radius * cos(angle), 500 + radius * sin(angle)};
    }
}

static void build_rain(SolidScene *scene) {
    scatter(scene, 22, 5, 0);
    scene->morphs = true;
    reshape_outline(scene, 0);
}

static SolidScene build_scene(const Case *chosen) {
    SolidScene scene = {.count = chosen->count,
                        .bodies = allocate_zeroed(chosen->count, sizeof(SceneBody)),
                        .has_boxes = chosen->kind == HEAP_OF_BOXES,
                        .gravity = 500,
                        .restitution = 0.3};
    if (chosen->kind == GAS) {
        build_gas(&scene);
    } else if (chosen->kind == RAIN) {
        build_rain(&scene);
    } else {
        build_heap(&scene);
    }
    return scene;
}

// Notes whether anything has moved, and starts the raindrops that have fallen past again.
static void follow_bodies(const SolidEngine *engine, void *player, const SolidScene *scene,
                          int step, Record *record) {
    for (size_t body = 0; body < scene->count; body++) {
        ScenePoint position = engine->position(player, body);
        if (position.x != record->positions[body].x || position.y != record->positions[body].y) {
            record->steps_until_still = step + 1;
        }
        record->positions[body] = position;
        if (scene->morphs && position.y > RAIN_HEIGHT) {
            engine->restart(player, body);
        }
    }
}

static void time_step(const SolidEngine *engine, void *player, int step, Record *record) {
    if (engine->wait) {
        engine->wait(player);
    }
    double start = stopwatch_start();
    size_t events = engine->step(player);
    record->milliseconds[step] = 1000 * stopwatch_seconds(start);
    record->events += events;
    if (events > 0) {
        record->steps_until_silent = step + 1;
    }
}

static void play(const Case *chosen, SolidScene *scene, Record *records) {
    void *players[ENGINES];
    for (int side = 0; side < ENGINES; side++) {
        players[side] = engines[side]->create(scene);
    }
    for (int step = 0; step < chosen->steps; step++) {
        if (scene->morphs) {
            reshape_outline(scene, step);
        }
        for (int side = 0; side < ENGINES; side++) {
            time_step(engines[side], players[side], step, &records[side]);
            if (chosen->kind != GAS || step == chosen->steps - 1) {
                follow_bodies(engines[side], players[side], scene, step, &records[side]);
            }
        }
    }
    for (int side = 0; side < ENGINES; side++) {
        engines[side]->destroy(players[side]);
    }
}

static double mean_time(const Record *record, int first, int end) {
    double sum = 0;
    for (int step = first; step < end; step++) {
        sum += record->milliseconds[step];
    }
    return sum / (end - first);
}

static double slowest_time(const Record *record) {
    double slowest = 0;
    for (int step = 0; step < MOST_STEPS; step++) {
        slowest = fmax(slowest, record->milliseconds[step]);
    }
    return slowest;
}

// Over the pairs of balls that overlap, as a share of a diameter.
static double mean_overlap(const ScenePoint *positions, size_t count) {
    double sum = 0;
    double pairs = 0;
    for (size_t first = 0; first < count; first++) {
        for (size_t second = 0; second < first; second++) {
            double distance = hypot(positions[first].x - positions[second].x,
                                    positions[first].y - positions[second].y);
            sum += fmax(0, 1 - distance / (2 * SOLID_RADIUS));
            pairs += distance < 2 * SOLID_RADIUS;
        }
    }
    return pairs > 0 ? sum / pairs : 0;
}

// Counts the bodies that are outside a container or inside the outline, by the even-odd rule.
static size_t count_strays(const SolidScene *scene, const ScenePoint *positions) {
    size_t strays = 0;
    for (size_t body = 0; body < scene->count; body++) {
        ScenePoint point = positions[body];
        bool is_inside = false;
        for (int index = 0; index < scene->wall_count; index++) {
            ScenePoint from = scene->wall[index];
            ScenePoint to = scene->wall[(index + 1) % scene->wall_count];
            is_inside ^= (from.y > point.y) != (to.y > point.y) &&
                         point.x < from.x + (point.y - from.y) * (to.x - from.x) / (to.y - from.y);
        }
        strays += is_inside == scene->morphs;
    }
    return strays;
}

static void print_moment(const char *state, int steps) {
    if (steps == MOST_STEPS) {
        printf(", not %s in %d s", state, MOST_STEPS / STEPS_PER_SECOND);
    } else {
        printf(", %s at %.1f s", state, steps * SOLID_STEP_SECONDS);
    }
}

static void print_rest(const SolidScene *scene, const Record *record) {
    print_moment("silent", record->steps_until_silent);
    print_moment("still", record->steps_until_still);
    printf(", last second %.3f ms a step",
           mean_time(record, MOST_STEPS - STEPS_PER_SECOND, MOST_STEPS));
    if (!scene->has_boxes) {
        printf(", mean overlap %.1f%%", 100 * mean_overlap(record->positions, scene->count));
    }
}

// The means are over the steps in which both engines are awake.
static void print_case(const Case *chosen, const SolidScene *scene, const Record *records) {
    int awake = (int)fmin(records[0].steps_until_still, records[1].steps_until_still);
    printf("%s: %.2f times as fast as Box2D\n", chosen->name,
           mean_time(&records[1], 0, awake) / mean_time(&records[0], 0, awake));
    for (int side = 0; side < ENGINES; side++) {
        const Record *record = &records[side];
        printf("  %-7s %.3f ms a step, slowest %.2f, %zu events, %zu through the wall",
               engine_names[side], mean_time(record, 0, awake), slowest_time(record),
               record->events, count_strays(scene, record->positions));
        if (chosen->kind == HEAP_OF_BALLS || chosen->kind == HEAP_OF_BOXES) {
            print_rest(scene, record);
        }
        putchar('\n');
    }
}

// False if a body of ours has gone through the wall.
static bool measure(const Case *chosen) {
    SolidScene scene = build_scene(chosen);
    Record records[ENGINES] = {0};
    for (int side = 0; side < ENGINES; side++) {
        records[side].positions = allocate_zeroed(scene.count, sizeof(ScenePoint));
    }
    play(chosen, &scene, records);
    print_case(chosen, &scene, records);
    bool holds = count_strays(&scene, records[0].positions) == 0;
    for (int side = 0; side < ENGINES; side++) {
        free(records[side].positions);
    }
    free(scene.bodies);
    return holds;
}

bool bench_run(void) {
    bool holds = true;
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        if (is_wanted(cases[index].name)) {
            holds = measure(&cases[index]) && holds;
        }
    }
    return holds;
}
