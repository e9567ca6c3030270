// Random messages to a world of solid bodies. The arena checks that begins and ends alternate, and
// the trial validates the simulation's structure. support/trial.h says how to try more seeds.
#include "core/narrow_phase/pair.h"
#include "core/world/world_internal.h"
#include "support/expect.h"
#include "support/failing_allocation.h"
#include "support/random_geometry.h"
#include "support/solid_parts.h"
#include "support/trial.h"

#include <stdio.h>
#include <string.h>

enum { IDS = 4, ACTIONS = 120, BEADS = 8, TEXT_ROOM = 400 };

// Each holds a circle of radius 55, and fits in one of 110.
static const char *const cages[] = {
    "cut 2 box 150 140 box 130 120",
    "cut 2 circle 72 circle 70",
    "cut 2 ellipse 190 130 ellipse 180 120",
    "line 5 0 -60 -70 60 -70 60 70 -60 70 -60 -70",
    "line 4 2 -92 -58 92 -58 0 105 -92 -58",
    "line 9 0 -75 -75 0 -57 75 -75 57 0 75 75 0 57 -75 75 -57 0 -75 -75"};

#define ANY_OF(random, list) (list)[random_below(random, COUNT_OF(list))]

typedef struct {
    Trial *trial;
    Random random;
    bool has_extremes; // A few numbers are huge or tiny.
    int ids;
} Script;

static double any_number(Script *script) {
    static const double rare[] = {0, 0, 1e7, -1e7, 1e-30, 1e-4, 1e4};
    uint32_t choice = random_below(&script->random, 120);
    return choice < COUNT_OF(rare) && script->has_extremes
               ? rare[choice]
               : random_between(&script->random, -40, 40);
}

// In a pattern, capitals stand for: an Id, the next id after it (J), any number (X), its size (S),
// a Velocity, 0 or 1 (B), a fraction (E), and a Name.
static void send_pattern(Script *script, const char *pattern) {
    Random *random = &script->random;
    uint32_t id = random_below(random, (uint32_t)script->ids);
    char text[TEXT_ROOM] = "";
    for (char *end = text; *pattern; pattern++, end += strlen(end)) {
        size_t room = sizeof text - (size_t)(end - text);
        if (strchr("IJXSVBE", *pattern)) {
            double number = any_number(script);
            number = *pattern == 'I'   ? id
                     : *pattern == 'J' ? (id + 1) % (uint32_t)script->ids
                     : *pattern == 'S' ? fabs(number)
                     : *pattern == 'V' ? clamp(20 * number, -1e7, 1e7)
                     : *pattern == 'B' ? random_below(random, 2)
                     : *pattern == 'E' ? random_below(random, 5) / 4.0
                                       : number;
            (void)snprintf(end, room, "%.4g", number);
        } else if (*pattern == 'N') {
            (void)snprintf(end, room, "%s", random_below(random, 2) ? "ball" : "wall");
        } else {
            (void)snprintf(end, room, "%c", *pattern);
        }
    }
    SEND(script->trial, "%s", text);
}

// These change nothing about the walls, and make no body leap.
static const char *const ball_messages[] = {"velocity ball I V V V",
                                            "push ball * V V V",
                                            "bounce ball * E",
                                            "report ball ball",
                                            "ignore ball ball",
                                            "friction ball * E E",
                                            "friction ball *",
                                            "damping ball E E",
                                            "maxspeed ball S0",
                                            "maxspeed ball 0",
                                            "upright ball B",
                                            "density ball 1S",
                                            "conveyor N X",
                                            "gravity V V",
                                            "timescale 0",
                                            "timescale 1",
                                            "timescale 1",
                                            "timescale B.5",
                                            "flush",
                                            "sweep B",
                                            "exact B",
                                            "release B",
                                            "grasp ball I",
                                            "pull ball I X X",
                                            "pull ball I V V",
                                            "throw ball I",
                                            "throw ball I",
                                            "rod ball I X X X X ball J",
                                            "rope ball I X X X X",
                                            "spring ball I X X X X 1B E ball J",
                                            "pin ball I X X ball J",
                                            "unjoin ball I",
                                            "unjoin ball *",
                                            "attract ball N V 50",
                                            "orbit ball ball 100000",
                                            "wind ball N V V E",
                                            "attract ball *; orbit ball ball; wind ball *"};

static const char *const wild_messages[] = {
    "velocity N * X X X", "motor N I X X V", "fix N I",        "pos N I X X X",
    "pos N * X X X",      "jump N *",        "bounce N * E",   "ignore N N",
    "report N N",         "morph N B",       "free N B",       "grasp wall I X X",
    "pull wall I X X",    "throw wall I",    "pin wall I X X", "rod ball I X X X X wall J"};

static void put_any_shape(Script *script, const char *name, uint32_t id) {
    static const char *const degenerate[] = {"circle 0", "box 0 20", "cut 2 box 1 1 box 2 2",
                                             "cut 2 box 70 70 box 60 60"};
    Random *random = &script->random;
    char *intricate = random_geometry(random, (GeometryStyle){.scale = 6, .depth = 2});
    uint32_t choice = random_below(random, 5);
    const char *geometry = choice == 0  ? ANY_OF(random, degenerate)
                           : choice < 3 ? intricate
                                        : ANY_OF(random, beads);
    double x = any_number(script);
    double y = any_number(script);
    SEND(script->trial, "shape %s %u %.4g %.4g %u %s", name, id, x, y, 45 * id, geometry);
    free(intricate);
}

static void step_at_any_rate(Script *script) {
    static const double intervals[] = {FRAME, FRAME, FRAME, FRAME, FRAME, 0, 1, 4, 33, 50};
    trial_step(script->trial, ANY_OF(&script->random, intervals));
}

static void act_wildly(Script *script) {
    Random *random = &script->random;
    uint32_t choice = random_below(random, 20);
    if (choice < 6) {
        send_pattern(script, ANY_OF(random, ball_messages));
    } else if (choice < 9) {
        send_pattern(script, ANY_OF(random, wild_messages));
    } else if (choice < 12) {
        const char *name = random_below(random, 2) ? "ball" : "wall";
        uint32_t id = random_below(random, IDS);
        if (choice == 9) {
            SEND(script->trial, "remove %s %u", name, id);
        }
        put_any_shape(script, name, id);
    } else {
        step_at_any_rate(script);
    }
}

static void play_wildly(Trial *trial) {
    Script script = {trial, {(uint64_t)trial->number}, trial->number % 4 == 3, IDS};
    if (trial->number % 5 < 2) {
        SEND(trial, "wrap 90 %d", 70 * (trial->number % 5));
    }
    for (uint32_t id = 0; id < 2 * IDS; id++) {
        put_any_shape(&script, id < IDS ? "ball" : "wall", id % IDS);
    }
    SEND(trial, "gravity 0 500; bounce ball * 0.5; free ball 1; velocity ball * 0 0; morph wall 1");
    for (int action = 0; action < ACTIONS && !trial->has_failed; action++) {
        act_wildly(&script);
        EXPECT_BETWEEN(trial, trial->worst_work, 0, 3 * WORK_LIMIT);
        for (int id = 0; id < IDS && !script.has_extremes; id++) {
            EXPECT_BETWEEN(trial, vector_length(trial_velocity(trial, id).linear), 0, 1e6);
        }
    }
    Arena *arena = &trial->arena;
    SEND(trial, "remove * *");
    arena_wait(arena, 1000);
    EXPECT(trial, arena->heard.count == 2 * arena->begin_count);
    for (size_t index = 0; index < arena->heard.count; index++) {
        const Event *event = &arena->heard.items[index].event;
        EXPECT(trial, isfinite(event->point.x + event->point.y + event->normal.x + event->normal.y +
                               event->gap + event->speed + event->duration));
    }
}

TEST(speeds_and_work_are_bounded_and_every_begin_ends_whatever_is_sent) {
    // These scripts come near to overflowing the solver, or to endless near misses in flight.
    static const int rare[] = {570, 786, 851, 1341, 1911, 2187, 2215, 2586, 2631, 3003, 4866};
    TRY_CASES(play_wildly, rare);
    TRY_SEEDS(play_wildly, 40);
}

static void fill_cage(Script *script) {
    Random *random = &script->random;
    SEND(script->trial, "shape wall 0 0 0 0 %s", ANY_OF(random, cages));
    const char *geometry = ANY_OF(random, beads);
    bool is_mixed = random_below(random, 2);
    for (int id = 0; id < BEADS; id++) {
        geometry = is_mixed ? ANY_OF(random, beads) : geometry;
        SEND(script->trial, "shape ball %d %d %d %u %s", id, id % 3 * 26 - 26, id / 3 * 26 - 26,
             random_below(random, 8) * 15, geometry);
    }
    send_pattern(script, "bounce ball * E; velocity ball * 0 0");
}

static void play_in_a_cage(Trial *trial) {
    static const char *const cage_messages[] = {"motor wall 0 V V V", "motor wall 0 0 0 V",
                                                "fix wall 0", "pos wall 0 X X X"};
    Script script = {trial, {(uint64_t)trial->number}, false, BEADS};
    if (trial->number % 4 == 0) {
        SEND(trial, "wrap 300 260");
    }
    fill_cage(&script);
    SEND(trial, "gravity 0 500");
    trial_step(trial, FRAME);
    for (int action = 0; action < ACTIONS && !trial->has_failed; action++) {
        uint32_t choice = random_below(&script.random, 10);
        if (choice < 3) {
            send_pattern(&script, ANY_OF(&script.random, ball_messages));
        } else if (choice == 3) {
            send_pattern(&script, ANY_OF(&script.random, cage_messages));
        } else {
            step_at_any_rate(&script);
            trial_expect_inside(trial, BEADS);
        }
    }
    EXPECT_BETWEEN(trial, trial->worst_work, 0, 3 * WORK_LIMIT);
}

TEST(nothing_leaves_a_cage_whatever_pushes_or_pulls_it) {
    TRY_SEEDS(play_in_a_cage, 80);
}

// The tolerance is 1% of the energy at the start, counted from the lowest place in any cage.
static void play_with_no_source_of_energy(Trial *trial) {
    static const char *const messages[] = {
        "bounce ball * E",  "friction ball * E E", "friction ball *",
        "damping ball E E", "damping ball 0 0",    "timescale 0",
        "timescale 1",      "timescale 1",         "flush",
        "exact B"};
    Script script = {trial, {(uint64_t)trial->number}, false, BEADS};
    double gravity = trial->number % 2 * 500;
    fill_cage(&script);
    SEND(trial, "gravity 0 %g", gravity);
    for (int count = 0; count < BEADS; count++) {
        send_pattern(&script, "velocity ball I V V V");
    }
    double least = trial_energy(trial, BEADS);
    double tolerance = 0.01 * (least + gravity * 110);
    for (int step = 0; step < ACTIONS && !trial->has_failed; step++) {
        if (random_below(&script.random, 10) == 0) {
            send_pattern(&script, ANY_OF(&script.random, messages));
        }
        step_at_any_rate(&script);
        double energy = trial_energy(trial, BEADS);
        EXPECT_BETWEEN(trial, (energy - least) / tolerance, -INFINITY, 1);
        least = lesser(least, energy);
    }
    trial_expect_inside(trial, BEADS);
}

TEST(energy_does_not_rise_where_nothing_adds_any) {
    // In the first a heavy body squeezes a fast light one, which must not be given more mass. In
    // the others a spinning box grazes a round cage.
    static const int rare[] = {387, 1343, 1499};
    TRY_CASES(play_with_no_source_of_energy, rare);
    TRY_SEEDS(play_with_no_source_of_energy, 70);
}

// Every pair is measured. Those that overlap must be open, and those that are well apart closed.
static void expect_true_contacts(Trial *trial) {
    const World *world = trial->arena.world;
    const Bodies *bodies = &world->bodies;
    for (uint32_t b = 0; b < bodies->records.count; b++) {
        for (uint32_t a = 0; a < b && bodies_have(bodies, b, BODY_PRESENT); a++) {
            if (!bodies_have(bodies, a, BODY_PRESENT) ||
                world_rule(world, (SlotPair){a, b}).response == RESPONSE_IGNORE) {
                continue;
            }
            double gap = pair_measure(bodies_placed(bodies, a), bodies_placed(bodies, b),
                                      &world->settings.torus)
                             .gap /
                         trial->arena.unit;
            bool is_open = contacts_find(&world->contacts, (SlotPair){a, b});
            trial_expect(trial, is_open ? gap < 3 : gap > -1,
                         "%s %d and %s %d are %s at a gap of %g", bodies_key(bodies, a).name,
                         bodies_key(bodies, a).id, bodies_key(bodies, b).name,
                         bodies_key(bodies, b).id, is_open ? "open" : "closed", gap);
        }
    }
}

// The solver keeps the rows of a calm crowd from step to step, and must notice every change.
static void disturb_a_settling_heap(Trial *trial) {
    static const char *const messages[] = {
        "remove ball I",
        "remove ball I; shape ball I X -100 0 circle 8; velocity ball I 0 0",
        "shape bat 0 X 50 0 box 30 30",
        "remove bat 0",
        "ignore ball bat",
        "report ball bat",
        "flush",
        "gravity X 500",
        "friction ball * E E",
        "bounce ball wall 0.B",
        "density ball 1S",
        "damping ball E E",
        "upright ball B",
        "sweep B",
        "timescale 0",
        "timescale 1",
        "timescale 1",
        "push ball * X 0",
        "attract ball wall X 50",
        "conveyor wall X"};
    Script script = {trial, {(uint64_t)trial->number}, false, 21};
    SEND(trial, RULES "bounce ball * 0.1; report ball bat; ignore bat wall;"
                      "shape wall 0 0 -50 0 cut 2 box 160 260 box 140 240");
    scene_add_balls(&trial->arena, 21, 7, (Vector){-57, 60}, 19,
                    trial->number % 2 ? "box 17 16" : "circle 9");
    for (int step = 0; step < ACTIONS && !trial->has_failed; step++) {
        if (random_below(&script.random, 8) == 0) {
            send_pattern(&script, ANY_OF(&script.random, messages));
        }
        trial_step(trial, FRAME);
        if (step % 3 == 0 && world_timescale(trial->arena.world) > 0) {
            expect_true_contacts(trial);
        }
    }
}

TEST(a_settling_heap_notices_every_message) {
    TRY_SEEDS(disturb_a_settling_heap, 4);
}

// Each plank has more rows than a mask has colours.
static void load_planks(Trial *trial) {
    for (int plank = 0; plank < 2; plank++) {
        int y = 1000 + 50 * plank;
        SEND(trial,
             "shape wall %d 0 %d 0 box 400 10; shape bat %d 0 %d 0 box 400 10; velocity bat %d 0 0",
             10 + plank, y, 10 + plank, y - 10, 10 + plank);
        for (int grain = 0; grain < 80; grain++) {
            int id = 100 + 80 * plank + grain;
            SEND(trial, "shape ball %d %d %d 0 circle 2; velocity ball %d %d 20", id,
                 5 * grain - 198, y - 17, id, grain % 7);
        }
    }
}

static uint64_t play_with_kernel(int number, const SolverKernel *kernel) {
    Trial trial = {.arena = scene_open(""), .number = number, .geometry = ""};
    trial.arena.world->simulation.kernel = kernel;
    play_wildly(&trial);
    SEND(&trial, "wrap 0 0; timescale 1; gravity 0 500; bounce * * 0.4; friction * * 0.5 0.1;"
                 "shape wall 9 0 0 0 cut 2 circle 130 circle 120; motor wall 9 0 0 90");
    scene_add_balls(&trial.arena, 40, 7, (Vector){-60, 60}, 20,
                    number % 2 ? "box 17 15" : "circle 9");
    load_planks(&trial);
    trial_run(&trial, 0.5);
    uint64_t hash = trial.arena.hash;
    arena_close(&trial.arena);
    return hash;
}

static void compare_kernels(Trial *trial) {
    uint64_t narrowest = play_with_kernel(trial->number, solver_kernel(4));
    EXPECT(trial, play_with_kernel(trial->number, solver_kernel(8)) == narrowest);
    EXPECT(trial, play_with_kernel(trial->number, solver_kernel(16)) == narrowest);
}

TEST(every_simd_width_gives_the_same_bits) {
    // This script comes near to overflowing the solver, which would spread in other ways at each
    // width.
    static const int rare[] = {2651};
    TRY_CASES(compare_kernels, rare);
    TRY_SEEDS(compare_kernels, 2);
}

// Returns a hash of the events. Each step is first tried with every allocation failing in turn.
static uint64_t play_heap(bool fails) {
    Arena arena = arena_open((WorldSettings){.gravity = {0, 500}, .sweep = true});
    scene_send(&arena, "shape wall 0 0 0 0 line 3 2 -90 -90 0 9 90 -90; bounce ball * 0.3;"
                       "friction ball * 0.5");
    scene_add_balls(&arena, 60, 6, (Vector){-30, -50}, 11, "circle 5");
    for (int step = 0; step < 50; step++) {
        arena_wait(&arena, FRAME);
        Problem problem;
        bool succeeded = false;
        for (size_t allowed = 0; !succeeded; allowed++) {
            if (fails) {
                allocation_fail_from(allowed);
            }
            // A step that fails loses the solver's rows, so neither run may reuse them.
            arena.world->simulation.reuse.is_valid = false;
            succeeded = world_step(arena.world, arena.now, &problem);
            (void)allocation_stop_failing();
        }
        arena_wait(&arena, 0);
    }
    uint64_t hash = arena.hash;
    arena_close(&arena);
    return hash;
}

TEST(a_step_that_runs_out_of_memory_changes_nothing) {
    assert_int_equal(play_heap(true), play_heap(false));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(speeds_and_work_are_bounded_and_every_begin_ends_whatever_is_sent),
        cmocka_unit_test(nothing_leaves_a_cage_whatever_pushes_or_pulls_it),
        cmocka_unit_test(energy_does_not_rise_where_nothing_adds_any),
        cmocka_unit_test(a_settling_heap_notices_every_message),
        cmocka_unit_test(every_simd_width_gives_the_same_bits),
        cmocka_unit_test(a_step_that_runs_out_of_memory_changes_nothing),
    };
    return RUN_TRIALS(tests);
}
