// No step of an ordinary scene does enough work to interrupt the sound, and a heap at rest does
// none.
#include "core/narrow_phase/pair.h"
#include "core/world/world_internal.h"
#include "support/expect.h"
#include "support/solid_parts.h"
#include "support/trial.h"

#include <stdio.h>
#include <string.h>

static const char *const awkward[] = {"ellipse 24 14", RING, STAR};

static double deepest_overlap(const Trial *trial) {
    const World *world = trial->arena.world;
    double deepest = 0;
    for (size_t index = 0; index < world->contacts.list.count; index++) {
        SlotPair pair = world->contacts.list.items[index].pair;
        ContactPoint touch =
            pair_measure(bodies_placed(&world->bodies, pair.a),
                         bodies_placed(&world->bodies, pair.b), &world->settings.torus);
        deepest = greater(deepest, -touch.gap);
    }
    return deepest / trial->arena.unit;
}

// The tip of a star may lodge in the notch of another, by up to a tenth of their width.
static void throw_heap(Trial *trial) {
    SEND(trial, CAGE RULES);
    scene_add_balls(&trial->arena, 50, 10, (Vector){-120, 130}, 26.5, trial->geometry);
    trial_run(trial, 0.5);
    SEND(trial, "velocity ball * 1500 -5000");
    EXPECT(trial, trial_sleeps_within(trial, 7));
    EXPECT_BETWEEN(trial, trial->worst_work, 1, WORK_LIMIT);
    EXPECT_BETWEEN(trial, deepest_overlap(trial), 0, strcmp(trial->geometry, STAR) ? 1 : 2.4);
    trial_expect_inside(trial, 50);
}

TEST(a_thrown_heap_takes_little_work_and_comes_to_rest_apart) {
    TRY_GEOMETRIES(throw_heap, awkward);
}

static void turn_hourglass(Trial *trial) {
    SEND(trial, RULES "shape wall 0 0 0 0 line 7 0 -150 -250 150 -250 14 0 150 250 -150 250 -14 0 "
                      "-150 -250");
    scene_add_balls(&trial->arena, 170, 17, (Vector){-80, 243}, 10, trial->geometry);
    trial_run(trial, 0.25);
    for (int step = 1; step <= 20; step++) {
        SEND(trial, "pos wall 0 0 0 %d", 9 * step);
        trial_step(trial, FRAME);
    }
    trial_run(trial, 0.75);
    EXPECT_BETWEEN(trial, trial->worst_work, 1, WORK_LIMIT);
    for (int id = 0; id < 170; id++) {
        Vector place = vector_absolute(trial_place_on_wall(trial, id));
        EXPECT(trial, place.y < 250 && place.x < 14 + place.y * 136 / 250);
    }
}

TEST(an_hourglass_that_is_turned_over_keeps_its_sand_with_little_work) {
    static const char *const grains[] = {"ellipse 9 6", "box 8 5"};
    TRY_GEOMETRIES(turn_hourglass, grains);
}

static void spin_box(Trial *trial) {
    SEND(trial, STRING_BOX RULES "motor wall 0 0 0 720");
    scene_add_balls(&trial->arena, 50, 10, (Vector){-120, 130}, 26.5, trial->geometry);
    trial_run(trial, 1.5);
    EXPECT_BETWEEN(trial, trial->worst_work, 1, WORK_LIMIT);
    trial_expect_inside(trial, 50);
}

TEST(a_fast_drum_of_string_keeps_awkward_bodies_with_little_work) {
    TRY_GEOMETRIES(spin_box, awkward);
}

// A basin with a rippled bottom, as a camera would trace it.
static void send_basin(Trial *trial, double bottom) {
    char text[4096] = "";
    for (int x = -200; x <= 200; x += 4) {
        size_t length = strlen(text);
        (void)snprintf(text + length, sizeof text - length, " %d %g", x,
                       bottom - x * x / 200.0 + 2 * sin(x + bottom));
    }
    SEND(trial, "shape wall 0 0 0 0 poly 103 %s 200 300 -200 300", text);
}

static void toss_heap(Trial *trial) {
    SEND(trial, RULES "morph wall 1");
    scene_add_balls(&trial->arena, 200, 20, (Vector){-95, 140}, 10, trial->geometry);
    for (int picture = 0; picture < 30; picture++) {
        send_basin(trial, 200 - 30 * clamp(picture - 20, 0, 5));
        trial_run(trial, 1.0 / 30);
    }
    EXPECT_BETWEEN(trial, trial->worst_work, 1, WORK_LIMIT);
    for (int id = 0; id < 200; id++) {
        Vector place = trial_pose(trial, BALL, id).position;
        EXPECT(trial, fabs(place.x) > 200 || place.y < 52 - place.x * place.x / 200);
    }
}

TEST(a_silhouette_tosses_a_heap_with_little_work) {
    static const char *const grains[] = {"circle 4.5", "box 8 7"};
    TRY_GEOMETRIES(toss_heap, grains);
}

static void wrap_round_a_tangle(Trial *trial) {
    SEND(trial, "shape wall 1 189.82 136.61 0 poly 3 -12.71 -0.5382 -40 -9.049 -8.179 -23.32;"
                "shape ball 1 136.22 13.248 0 map 1 0 0 1 -9.86 0 line 7 0 0 -6.6 -20 -40 0 -13.13 "
                "-20 0 -32.26 20 40 -20 22.68 -20; velocity ball * 0 0 -446;"
                "shape ball 3 180 138.24 0 box 20 38.81");
    trial_step(trial, FRAME);
    SEND(trial, "wrap 200 200; friction ball ball 0; shape bat 2 100 20 -43.11 circle 40;"
                "bounce * ball 1; pos ball 1 0 0; pos ball 3 0 0");
    for (int step = 0; step < 60; step++) {
        trial_step(trial, FRAME);
        // The box has leapt by 65 in a step, and an elastic hit doubles that speed.
        EXPECT_BETWEEN(trial, vector_length(trial_velocity(trial, 1).linear), 0, 2 * 65 * 60 * 2);
    }
    EXPECT_BETWEEN(trial, trial->worst_work, 1, WORK_LIMIT);
}

TEST(a_string_that_is_moved_into_a_tangle_on_a_torus_keeps_an_ordinary_speed) {
    TRY_VARIANTS(wrap_round_a_tangle);
}

// In each of its leaps the cage's surface moves at less than 100,000.
static void jolt_elastic_crowd(Trial *trial) {
    static const int places[] = {30, -30, 20, -10};
    SEND(trial, "shape wall 0 0 0 0 cut 2 circle 72 circle 70; gravity 0 500; bounce ball * 1");
    scene_add_balls(&trial->arena, 9, 3, (Vector){-26, 26}, 26, trial->geometry);
    trial_run(trial, 0.5);
    for (size_t leap = 0; leap < COUNT_OF(places); leap++) {
        SEND(trial, "pos wall 0 %d %d %d", places[leap], -places[leap], places[leap]);
        trial_step(trial, 1);
        trial_run(trial, 2.0 / 60);
        EXPECT_BETWEEN(trial, sqrt(2 * fabs(trial_energy(trial, 9))), 0, 1e6);
    }
}

TEST(a_crowd_that_is_jolted_very_hard_does_not_multiply_its_speed) {
    static const char *const geometries[] = {"line 2 0 -9 0 9 0", "poly 4 -8 -8 0 -3 8 -8 0 9"};
    TRY_GEOMETRIES(jolt_elastic_crowd, geometries);
}

static void free_sliver(Trial *trial) {
    SEND(trial, FLOOR RULES
         "free ball 1; shape ball 0 0 -30 0 or 4 and 2 ellipse 23.55 35.31 box 27.22 14.88 cut 2 "
         "line 2 0 -5.55 5.08 -17.10 0.48 poly 9 17.72 3.17 5.82 17.03 0.64 17.99 -13.98 11.34 "
         "-17.28 5.03 -12.41 -13.04 -1.12 -17.97 6.19 -16.90 17.28 -5.04 cut 4 circle 16.84 "
         "ellipse 23.19 12.72 ellipse 28.49 17.96 poly 4 9.21 4.55 -18.50 3.01 -4.21 8.23 9.62 "
         "-14.31 map 1.45 -0.20 0.21 0.98 2.35 1.34 line 1 3.83 -2.03 -8.74");
    trial_run(trial, 1);
    EXPECT_NEAR(trial, trial_pose(trial, BALL, 0).position.y, -16.84, 1);
}

TEST(a_composite_with_a_sliver_of_a_hole_can_be_freed) {
    TRY_VARIANTS(free_sliver);
}

static void send_to_sleepers(Trial *trial) {
    static const char *const harmless[] = {
        "damping bat 0",       "damping bat 2",  "maxspeed bat 9",          "density bat 3",
        "upright bat 1",       "morph bat 1",    "conveyor bat 5",          "friction bat string 1",
        "bounce bat string 1", "damping ball 0", "friction ball * 0.6 0.1", "gravity 0 500",
        "bounce ball * 0.5",   "timescale 1",    "pos wall 0 0 0",          "density ball 1"};
    SEND(trial, CAGE RULES);
    scene_add_balls(&trial->arena, 6, 3, (Vector){-26, 135}, 26, trial->geometry);
    EXPECT(trial, trial_sleeps_within(trial, 8));
    for (size_t index = 0; index < COUNT_OF(harmless); index++) {
        trial->worst_work = 0;
        SEND(trial, "%s", harmless[index]);
        trial_run(trial, 0.25);
        trial_expect(trial, trial->worst_work == 0, "'%s' woke the heap", harmless[index]);
    }
}

TEST(a_setting_that_does_not_concern_a_heap_lets_it_sleep) {
    static const char *const grains[] = {"circle 9", "box 20 14"};
    TRY_GEOMETRIES(send_to_sleepers, grains);
}

static void pile_on_one_spot(Trial *trial) {
    SEND(trial, RULES);
    scene_add_balls(&trial->arena, 200, 20, (Vector){0, 0}, 0, trial->geometry);
    trial_run(trial, 0.1);
    EXPECT_BETWEEN(trial, trial->worst_work, 1, WORK_LIMIT);
}

TEST(two_hundred_bodies_on_one_spot_take_little_work) {
    static const char *const grains[] = {"circle 5", "box 10 8", "ellipse 10 8", STAR};
    TRY_GEOMETRIES(pile_on_one_spot, grains);
}

// The wall is ten times as fast as the ball may be, so no hit can part them.
static void push_past_the_speed_limit(Trial *trial) {
    SEND(trial, "bounce ball wall 1; maxspeed ball 100; shape wall 0 -30 0 0 box 20 200;"
                "motor wall 0 1000 0 0; shape ball 0 0 0 0 circle 5; velocity ball 0 0 0");
    trial_run(trial, 0.1);
    EXPECT_BETWEEN(trial, trial->worst_work, 1, WORK_LIMIT / 500.0);
    EXPECT_BETWEEN(trial, trial_place_on_wall(trial, 0).x, 14, 15 + 1000.0 / 60);
}

TEST(a_ball_that_its_speed_limit_holds_against_a_wall_takes_little_work) {
    TRY_VARIANTS(push_past_the_speed_limit);
}

// Each prediction of a hit advances by a fraction of a turn at a time.
static void spin_boxes_in_drum(Trial *trial) {
    SEND(trial, "bounce ball * 0.7; friction ball * 0.5 0.1;"
                "shape wall 0 0 0 0 cut 2 circle 420 circle 400; motor wall 0 0 0 3600");
    scene_add_balls(&trial->arena, 200, 20, (Vector){-250, 230}, 26, "box 20 12");
    trial_step(trial, FRAME);
    for (int id = 0; id < 200; id++) {
        SEND(trial, "velocity ball %d %g %g %g", id, 300 * cos(id), 300 * sin(id),
             1e5 * sin(7 * id));
    }
    trial_run(trial, 0.05);
    EXPECT_BETWEEN(trial, trial->worst_work, 1, WORK_LIMIT / 2.0);
}

TEST(boxes_that_spin_very_fast_take_little_work) {
    TRY_VARIANTS(spin_boxes_in_drum);
}

// The cage is 240 tiles, and its upper part has 5,000 pegs.
static void build_peg_board(Trial *trial) {
    for (int tile = 0; tile < 240; tile++) {
        Rotation side = rotation_from_degrees(90 * (tile % 4));
        int place = tile / 4;
        Vector at = rotation_apply(side, (Vector){900, 30 * place - 900});
        SEND(trial, "shape wall %d %g %g 0 box 30 30", tile, at.x, at.y);
    }
    for (int peg = 0; peg < 5000; peg++) {
        int row = peg / 80;
        SEND(trial, "shape wall %d %d %d 0 circle 2", 240 + peg, peg % 80 * 20 - 790,
             400 - 20 * row);
    }
    SEND(trial, "bounce ball * 0.7");
    scene_add_balls(&trial->arena, 200, 20, (Vector){-250, 700}, 26, "circle 6");
    trial_step(trial, FRAME);
}

static void kick_through_pegs(Trial *trial) {
    build_peg_board(trial);
    SEND(trial, "shape bat 0 0 800 0 box 600 40; motor bat 0 0 -45000 0");
    trial_run(trial, 2.0 / 60);
    SEND(trial, "remove bat 0");
    trial_run(trial, 0.1);
    EXPECT_BETWEEN(trial, trial->worst_work, 1, WORK_LIMIT / 2.0);
    for (int id = 0; id < 200; id++) {
        Vector place = vector_absolute(trial_pose(trial, BALL, id).position);
        EXPECT(trial, greater(place.x, place.y) < 900);
    }
}

TEST(balls_that_are_kicked_through_pegs_stay_in_their_cage_with_little_work) {
    TRY_VARIANTS(kick_through_pegs);
}

// A ball that the bat hits searches anew, along a path that crosses the whole board.
static void hit_one_ball_into_pegs(Trial *trial) {
    build_peg_board(trial);
    SEND(trial, "shape bat 0 0 720 0 box 10 10; motor bat 0 0 -40000 0; bounce ball bat 1");
    trial_step(trial, FRAME);
    size_t met = 0;
    const Bodies *bodies = &trial->arena.world->bodies;
    for (size_t slot = 0; slot < bodies->records.count; slot++) {
        met += bodies->records.items[slot].has_rigid_body;
    }
    EXPECT_BETWEEN(trial, met, 200, 1000);
}

TEST(a_ball_that_is_hit_hard_meets_only_the_pegs_beside_its_path) {
    TRY_VARIANTS(hit_one_ball_into_pegs);
}

static void scatter_among_pegs(Trial *trial) {
    build_peg_board(trial);
    SEND(trial, "bounce ball * 1");
    trial_scatter(trial, 200, 30000);
    double energy = trial_energy(trial, 200);
    trial_run(trial, 0.15);
    EXPECT_BETWEEN(trial, trial->worst_work, 1, WORK_LIMIT);
    EXPECT_NEAR(trial, trial_energy(trial, 200), energy, 1e-3 * energy);
}

TEST(fast_elastic_balls_among_pegs_keep_their_energy_with_little_work) {
    TRY_VARIANTS(scatter_among_pegs);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_thrown_heap_takes_little_work_and_comes_to_rest_apart),
        cmocka_unit_test(an_hourglass_that_is_turned_over_keeps_its_sand_with_little_work),
        cmocka_unit_test(a_fast_drum_of_string_keeps_awkward_bodies_with_little_work),
        cmocka_unit_test(a_silhouette_tosses_a_heap_with_little_work),
        cmocka_unit_test(a_string_that_is_moved_into_a_tangle_on_a_torus_keeps_an_ordinary_speed),
        cmocka_unit_test(a_crowd_that_is_jolted_very_hard_does_not_multiply_its_speed),
        cmocka_unit_test(a_composite_with_a_sliver_of_a_hole_can_be_freed),
        cmocka_unit_test(a_setting_that_does_not_concern_a_heap_lets_it_sleep),
        cmocka_unit_test(two_hundred_bodies_on_one_spot_take_little_work),
        cmocka_unit_test(a_ball_that_its_speed_limit_holds_against_a_wall_takes_little_work),
        cmocka_unit_test(boxes_that_spin_very_fast_take_little_work),
        cmocka_unit_test(balls_that_are_kicked_through_pegs_stay_in_their_cage_with_little_work),
        cmocka_unit_test(a_ball_that_is_hit_hard_meets_only_the_pegs_beside_its_path),
        cmocka_unit_test(fast_elastic_balls_among_pegs_keep_their_energy_with_little_work),
    };
    return RUN_TRIALS(tests);
}
