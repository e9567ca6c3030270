#include "shaken_cage.h"

#include "solid_scene.h"

enum { BEADS = 12, STEPS = 30 };

// A bead may poke into a string, but by no more than its own width.
static bool has_all_beads(const Arena *arena) {
    for (int id = 0; id < BEADS; id++) {
        Vector position = vector_absolute(ball_position_on_wall(arena, id));
        if (!(position.x < 44 && position.y < 54)) {
            return false;
        }
    }
    return true;
}

static void fill(Arena *arena, int (*choose)(int count)) {
    const char *const beads[] = {
        "circle 4", "box 8 6", "circle 0", "line 2 1 -4 0 4 0", "poly 4 -4 -4 0 -1 4 -4 0 4",
        "circle 1"};
    scene_send(arena, "shape wall 0 0 0 0 line 5 %d -40 -50 40 -50 40 50 -40 50 -40 -50",
               choose(3));
    scene_send(arena, "gravity 0 1000; bounce ball * %g", choose(5) / 4.0);
    if (choose(2)) {
        scene_send(arena, "friction ball * 0.5");
    }
    scene_add_balls(arena, BEADS, 4, (Vector){-18, 20}, 12, beads[choose(COUNT_OF(beads))]);
}

bool shaken_cage_holds(int (*choose)(int count)) {
    const double rates[] = {20, 60, 60, 250};
    double interval = 1000 / rates[choose(COUNT_OF(rates))];
    Arena arena = arena_open((WorldSettings){0});
    fill(&arena, choose);
    Pose pose = {{0, 0}, 0};
    Pose pace = pose; // in a millisecond
    bool holds = true;
    for (int step = 0; step < STEPS && holds; step++) {
        if (choose(4) == 0) {
            pace.position.x = (choose(201) - 100) * 0.03;
            pace.position.y = (choose(201) - 100) * 0.03;
            pace.angle = (choose(201) - 100) * 0.01;
        }
        pose.position = vector_add_scaled(pose.position, pace.position, interval);
        pose.angle += pace.angle * interval;
        arena_wait(&arena, interval);
        if (choose(4) > 0) {
            arena_move(&arena, arena_key(WALL, 0), pose);
        }
        arena_step(&arena);
        holds = has_all_beads(&arena);
    }
    arena_close(&arena);
    return holds;
}
