// Bodies that cross many others in one step take bounded work, stay inside their walls, and keep
// their energy.
#include "support/expect.h"
#include "support/solid_parts.h"
#include "support/trial.h"

#include <string.h>

// Two lines run right round the torus. The bodies lie in the band between them, and are thrown in
// all directions, from half a lap in a step to thousands.
static void lap_a_torus(Trial *trial) {
    static const double speeds[] = {1e4, 1e4, 1e5, 1e6, 1e8};
    SEND(trial, trial->number % 2 ? "ignore ball ball" : "bounce ball ball 0.9");
    SEND(trial, "wrap 300 300; bounce ball wall 0.9; shape wall 0 150 100 0 line 2 0 -150 0 150 0;"
                "shape wall 1 150 200 0 line 2 0 -150 0 150 0");
    scene_add_balls(&trial->arena, 200, 25, (Vector){6, 190}, 11, trial->geometry);
    for (size_t step = 0; step < COUNT_OF(speeds); step++) {
        trial_scatter(trial, 200, speeds[step]);
        trial_step(trial, FRAME);
    }
    EXPECT_BETWEEN(trial, trial->worst_work, 1, WORK_LIMIT);
    for (int id = 0; id < 200; id++) {
        EXPECT_BETWEEN(trial, fabs(trial_pose(trial, BALL, id).position.y), 100, 200);
    }
}

TEST(a_crowd_that_laps_a_torus_stays_between_its_walls_with_little_work) {
    static const char *const grains[] = {"circle 4", "box 9 5", RING};
    TRY_GEOMETRIES(lap_a_torus, grains);
}

static void spin_round_cage(Trial *trial) {
    SEND(trial, RULES "shape wall 0 0 0 0 cut 2 circle 420 circle 400; motor wall 0 0 0 3600");
    scene_add_balls(&trial->arena, 200, 20, (Vector){-250, 230}, 26, trial->geometry);
    trial_scatter(trial, 200, 1000);
    trial_run(trial, 0.1);
    EXPECT_BETWEEN(trial, trial->worst_work, 1, WORK_LIMIT);
    for (int id = 0; id < 200; id++) {
        EXPECT_BETWEEN(trial, vector_length(trial_place_on_wall(trial, id)), 0, 400);
    }
}

TEST(a_curved_cage_that_spins_fast_keeps_a_crowd_with_little_work) {
    static const char *const geometries[] = {"ellipse 24 14", STAR};
    TRY_GEOMETRIES(spin_round_cage, geometries);
}

// The upper part of a box has 240 pegs, and the lower part has room for the bodies.
static void build_pegs(Trial *trial, int count) {
    SEND(trial, "bounce ball * 1; shape wall 0 0 0 0 cut 2 box 840 640 box 800 600");
    for (int peg = 0; peg < 240; peg++) {
        SEND(trial, "shape wall %d %d %d 0 circle 4", peg + 1, -380 + peg % 20 * 40,
             -280 + peg / 20 * 20);
    }
    scene_add_balls(&trial->arena, count, 20, (Vector){-250, 230}, 26, trial->geometry);
}

static void shoot_crowd_at_pegs(Trial *trial) {
    build_pegs(trial, 200);
    trial_scatter(trial, 200, 1e5);
    trial_run(trial, 0.05);
    EXPECT_BETWEEN(trial, trial->worst_work, 1, WORK_LIMIT);
    trial_expect_inside(trial, 200);
}

TEST(a_very_fast_crowd_among_many_pegs_takes_little_work) {
    static const char *const geometries[] = {"circle 10", RING};
    TRY_GEOMETRIES(shoot_crowd_at_pegs, geometries);
}

// The ball flies 500 in one step, just under the lowest row of pegs.
static void shoot_one_past_pegs(Trial *trial) {
    build_pegs(trial, 0);
    SEND(trial, "shape ball 0 -250 -40 0 circle 5; velocity ball 0 30000 0");
    trial_step(trial, FRAME);
    EXPECT_NEAR(trial, trial_pose(trial, BALL, 0).position.x, 250, 0.01);
    EXPECT_NEAR(trial, trial_velocity(trial, 0).linear.x, 30000, 0.01);
}

TEST(one_very_fast_body_passes_many_pegs_at_its_full_speed) {
    TRY_VARIANTS(shoot_one_past_pegs);
}

// A field of 2,500 pegs has its lower edge at y = 0, inside a box.
static void build_peg_field(Trial *trial) {
    SEND(trial, "shape wall 0 0 0 0 cut 2 box 2100 3100 box 2000 3000");
    for (int peg = 0; peg < 2500; peg++) {
        SEND(trial, "shape wall %d %d %d 0 circle 4", peg + 1, -980 + peg % 50 * 40,
             -24 * (peg / 50));
    }
}

static void shoot_elastic_balls(Trial *trial) {
    int count = (int)strtol(trial->geometry, NULL, 10);
    Vector before[200];
    SEND(trial, "bounce ball * 1");
    build_peg_field(trial);
    scene_add_balls(&trial->arena, count, 20, (Vector){-800, -588}, 48, "circle 5");
    trial_scatter(trial, count, 3e4);
    trial_run(trial, 0.05);
    for (int id = 0; id < count; id++) {
        before[id] = trial_pose(trial, BALL, id).position;
    }
    trial_run(trial, 0.1);
    for (int id = 0; id < count; id++) {
        EXPECT(trial, !vector_equal(trial_pose(trial, BALL, id).position, before[id]));
    }
    EXPECT(trial, world_dynamics_work(trial->arena.world).depenetrations == 0);
    EXPECT_NEAR(trial, trial_energy(trial, count) / (3e4 * 3e4 / 2), 1, 1e-6);
    EXPECT_BETWEEN(trial, trial->worst_work, 1, WORK_LIMIT);
}

TEST(fast_elastic_balls_among_pegs_keep_their_energy_and_none_stalls) {
    static const char *const counts[] = {"1", "200"};
    TRY_GEOMETRIES(shoot_elastic_balls, counts);
}

// The bodies are slow when the step starts, and the bat strikes them in its first epoch.
static void strike_crowd_into_pegs(Trial *trial) {
    SEND(trial, "bounce ball wall 0.7; bounce ball bat 0.7");
    build_peg_field(trial);
    for (int id = 0; id < 200; id++) {
        SEND(trial, "shape ball %d %g 1000 0 circle 4; velocity ball %d 0 0", id, id * 9.5 - 945,
             id);
    }
    SEND(trial, "shape bat 0 0 1030 0 box 1950 20; motor bat 0 0 -1500 0");
    trial_step(trial, FRAME);
    SEND(trial, "motor bat 0 0 -50000 0");
    trial_step(trial, 100);
    EXPECT_BETWEEN(trial, trial->worst_work, 1, 2 * WORK_LIMIT);
    trial_expect_inside(trial, 200);
}

TEST(a_crowd_that_is_struck_into_pegs_during_a_long_step_takes_little_work) {
    TRY_VARIANTS(strike_crowd_into_pegs);
}

enum { STREAM = 400 };

static double stream_speed(int id) {
    return 2e4 + 600.0 * id;
}

// A stream of balls flies along one line, far from the origin, with the fastest in front. They
// never touch, but all their paths overlap.
static void start_stream(Trial *trial) {
    SEND(trial, "bounce ball * 1");
    for (int id = 1; id <= STREAM; id++) {
        SEND(trial, "shape ball %d %g 1000 0 circle 0.5; velocity ball %d %g 0", id,
             -2000 + 2.0 * id, id, stream_speed(id));
    }
}

// Steps once, and returns the seconds that the stream has flown.
static double step_stream(Trial *trial) {
    double before = trial_pose(trial, BALL, 1).position.x;
    trial_step(trial, FRAME);
    double seconds = (trial_pose(trial, BALL, 1).position.x - before) / stream_speed(1);
    EXPECT_BETWEEN(trial, seconds, 1e-5, 0.8 * FRAME / 1000);
    return seconds;
}

static void fall_beside_stream(Trial *trial) {
    start_stream(trial);
    SEND(trial, "gravity 0 500; shape ball 0 0 0 0 circle 5; velocity ball 0 100 0");
    double seconds = step_stream(trial) + step_stream(trial);
    EXPECT_NEAR(trial, trial_pose(trial, BALL, 0).position.x, 100 * seconds, 1e-6);
    EXPECT_NEAR(trial, trial_velocity(trial, 0).linear.y, 500 * seconds, 1e-6);
    for (int id = 1; id <= STREAM; id++) {
        EXPECT_NEAR(trial, trial_velocity(trial, id).linear.x, stream_speed(id), 1e-6);
    }
}

TEST(a_step_that_is_too_costly_plays_less_time_for_all_and_takes_no_speed) {
    TRY_VARIANTS(fall_beside_stream);
}

// The bat moves by 10 in a step. Its pose is either fresh, or a second old.
static void bat_beside_stream(Trial *trial) {
    SEND(trial, "shape bat 0 -20 0 0 box 20 100; bounce ball * 1; shape ball 0 0 0 0 circle 5;"
                "velocity ball 0 0 0");
    trial_run(trial, trial->geometry[0] == 'o' ? 1 : 0);
    trial_step(trial, FRAME);
    start_stream(trial);
    SEND(trial, "pos bat 0 -10 0");
    step_stream(trial);
    EXPECT_NEAR(trial, trial_velocity(trial, 0).linear.x, 2 * 10 * 60, 1);
}

TEST(a_bat_hits_no_harder_in_a_dilated_step) {
    static const char *const poses[] = {"fresh", "old"};
    TRY_GEOMETRIES(bat_beside_stream, poses);
}

static void pull_beside_stream(Trial *trial) {
    start_stream(trial);
    SEND(trial, "shape ball 0 0 0 0 circle 5; velocity ball 0 0 0; grasp ball 0");
    step_stream(trial);
    SEND(trial, "pull ball 0 10 0");
    double seconds = step_stream(trial);
    EXPECT_BETWEEN(trial, trial_pose(trial, BALL, 0).position.x / seconds, 1, 1.01 * 10 * 60);
}

TEST(a_hand_pulls_no_faster_in_a_dilated_step) {
    TRY_VARIANTS(pull_beside_stream);
}

// Its two front corners are 6 from the axis, and meet the cage together.
static void shoot_box_at_round_cage(Trial *trial) {
    SEND(trial, "bounce ball * 1; upright ball 1; shape wall 0 0 0 0 cut 2 circle 420 circle 400;"
                "shape ball 0 0 0 0 box 20 12; velocity ball 0 24000 0");
    trial_step(trial, FRAME);
    double reach = sqrt(400 * 400 - 6 * 6) - 10;
    EXPECT_NEAR(trial, trial_pose(trial, BALL, 0).position.x, 2 * reach - 400, 0.1);
}

TEST(a_box_that_comes_from_afar_hits_a_round_cage_at_its_true_outline) {
    TRY_VARIANTS(shoot_box_at_round_cage);
}

static void place_in_small_cell(Trial *trial) {
    SEND(trial, "shape wall 0 0 0 0 cut 2 box 16 16 box 14 14");
    start_stream(trial);
    step_stream(trial);
    SEND(trial, "shape ball 0 0 0 0 circle 10; velocity ball 0 0 0");
    step_stream(trial);
    EXPECT_BETWEEN(trial, vector_length(trial_pose(trial, BALL, 0).position), 17.9, 22);
}

TEST(a_body_that_is_made_where_it_has_no_room_comes_out_in_a_dilated_step_too) {
    TRY_VARIANTS(place_in_small_cell);
}

// Every ball is just too far from every peg to be near it, and flies away from them.
static void leave_a_stack_of_pegs(Trial *trial) {
    SEND(trial, "bounce ball wall 1; ignore ball ball; ignore wall wall");
    for (int id = 0; id < 200; id++) {
        SEND(trial,
             "shape wall %d -6.801 0 0 circle 1; shape ball %d 0 0 0 circle 5; velocity ball %d "
             "6000 0",
             id, id, id);
    }
    trial_step(trial, FRAME);
    EXPECT_BETWEEN(trial, trial_pose(trial, BALL, 0).position.x, 10, 100.001);
}

TEST(no_dilation_brings_fast_bodies_to_a_standstill) {
    TRY_VARIANTS(leave_a_stack_of_pegs);
}

// The rope keeps the ball in the solver, which expects it to go on bouncing in any direction.
static void rattle_among_pegs(Trial *trial) {
    SEND(trial, "bounce ball * 1; shape ball 0 0 -588 0 circle 6; rope ball 0 0 -588 0 9000");
    build_peg_field(trial);
    SEND(trial, "velocity ball 0 20000 30000");
    trial_run(trial, 0.1);
    EXPECT_BETWEEN(trial, trial->worst_work, 1, WORK_LIMIT / 4.0);
}

TEST(one_agitated_body_among_thousands_of_pegs_takes_little_work) {
    TRY_VARIANTS(rattle_among_pegs);
}

static void throw_sand(Trial *trial) {
    SEND(trial, "bounce ball * 0.5");
    scene_add_balls(&trial->arena, 1000, 40, (Vector){0, 0}, 2.2, "circle 1");
    SEND(trial, "velocity ball * 0 1200");
    trial_run(trial, 0.05);
    EXPECT_NEAR(trial, trial_pose(trial, BALL, 0).position.y, 60, 0.01);
}

TEST(fine_sand_that_flies_fast_in_one_direction_plays_all_of_its_time) {
    TRY_VARIANTS(throw_sand);
}

static void burst_from_one_spot(Trial *trial) {
    SEND(trial, RULES "shape wall 0 0 0 0 cut 2 circle 420 circle 400");
    scene_add_balls(&trial->arena, 200, 20, (Vector){0, 0}, 0, trial->geometry);
    for (int burst = 0; burst < 2; burst++) {
        SEND(trial, "jump ball *; pos ball * 0 0");
        trial_scatter(trial, 200, 1e6);
        trial_run(trial, 0.05);
    }
    EXPECT_BETWEEN(trial, trial->worst_work, 1, WORK_LIMIT * 0.75);
    trial_expect_inside(trial, 200);
}

TEST(a_burst_from_one_spot_stays_in_its_cage_with_little_work) {
    static const char *const grains[] = {"circle 10", STAR};
    TRY_GEOMETRIES(burst_from_one_spot, grains);
}

// These bodies are too fast for flight to play all their hits, so the solver moves them.
static void heat_gas(Trial *trial, const char *world, double speed) {
    SEND(trial, "%s; bounce ball * 1", world);
    scene_add_balls(&trial->arena, 49, 7, (Vector){-120, 120}, 38, trial->geometry);
    for (int id = 0; id < 49; id++) {
        Rotation turn = rotation_from_degrees(360.0 * 20 * id / 49);
        SEND(trial, "velocity ball %d %g %g 1", id, speed * turn.cosine, speed * turn.sine);
    }
}

static void heat_gas_in_cage(Trial *trial) {
    heat_gas(trial, CAGE "gravity 0 500", 20000);
    double energy = trial_energy(trial, 49);
    trial_run(trial, 1);
    EXPECT_NEAR(trial, trial_energy(trial, 49) / energy, 1, 0.02);
    trial_expect_inside(trial, 49);
    if (strncmp(trial->geometry, "circle", 6) == 0) {
        EXPECT_NEAR(trial, trial_velocity(trial, 0).spin, 1, 0.01);
    }
}

TEST(a_hot_gas_of_any_shape_keeps_its_energy) {
    static const char *const geometries[] = {"circle 10", "box 20 12", "ellipse 24 14", STAR};
    TRY_GEOMETRIES(heat_gas_in_cage, geometries);
}

// Each body turns by many radians in a substep.
static void overheat_gas(Trial *trial) {
    heat_gas(trial, CAGE "gravity 0 0", 200000);
    trial_run(trial, 0.5);
    EXPECT_NEAR(trial, trial_energy(trial, 49) / (200000.0 * 200000 / 2), 1, 0.1);
}

TEST(a_gas_of_spinning_polygons_does_not_overflow_the_solver_and_stop) {
    static const char *const geometries[] = {"box 20 12", STAR};
    TRY_GEOMETRIES(overheat_gas, geometries);
}

static void drop_elastic_heap(Trial *trial) {
    SEND(trial, CAGE "bounce ball * 1; gravity 0 500");
    scene_add_balls(&trial->arena, 72, 24, (Vector){-138, 120}, 12.01, trial->geometry);
    SEND(trial, "velocity ball 3 10 0; velocity ball 25 -7 0");
    double energy = trial_energy(trial, 72);
    trial_run(trial, 4);
    // The tolerance is the energy of a twentieth of the drop.
    EXPECT_NEAR(trial, trial_energy(trial, 72), energy, 500 * 25 / 20.0);
}

TEST(an_elastic_heap_with_no_friction_does_not_settle) {
    static const char *const geometries[] = {"box 10 8"};
    TRY_GEOMETRIES(drop_elastic_heap, geometries);
}

static void heat_gas_on_torus(Trial *trial) {
    heat_gas(trial, "wrap 300 300", 20000);
    trial_run(trial, 3);
    Vector mean = {0, 0};
    for (int id = 0; id < 49; id++) {
        mean = vector_add_scaled(mean, trial_velocity(trial, id).linear, 1.0 / 49);
    }
    EXPECT_NEAR(trial, trial_energy(trial, 49) / (20000 * 20000 / 2.0), 1, 0.1);
    EXPECT_BETWEEN(trial, vector_length(mean), 0, 20000 / 3.0);
}

TEST(a_hot_gas_on_a_torus_does_not_start_to_fly_as_one) {
    static const char *const geometries[] = {"box 20 12"};
    TRY_GEOMETRIES(heat_gas_on_torus, geometries);
}

// These ellipses spend the whole budget of every step, so many of them have to wait.
static void spend_budget(Trial *trial) {
    enum { COUNT = 100 };
    Vector last[COUNT] = {{0, 0}};
    int waited[COUNT] = {0};
    SEND(trial, CAGE "bounce ball * 1");
    scene_add_balls(&trial->arena, COUNT, 10, (Vector){-125, 125}, 27, "ellipse 24 12");
    trial_scatter(trial, COUNT, 50000);
    for (int step = 0; step < 60; step++) {
        trial_step(trial, FRAME);
        for (int id = 0; id < COUNT; id++) {
            Vector position = ball_position(&trial->arena, id);
            waited[id] = vector_equal(position, last[id]) ? waited[id] + 1 : 0;
            last[id] = position;
            EXPECT_BETWEEN(trial, waited[id], 0, 6);
        }
    }
}

TEST(no_body_waits_for_long_while_the_budget_is_spent) {
    TRY_SEEDS(spend_budget, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_body_waits_for_long_while_the_budget_is_spent),
        cmocka_unit_test(a_crowd_that_laps_a_torus_stays_between_its_walls_with_little_work),
        cmocka_unit_test(a_curved_cage_that_spins_fast_keeps_a_crowd_with_little_work),
        cmocka_unit_test(a_very_fast_crowd_among_many_pegs_takes_little_work),
        cmocka_unit_test(one_very_fast_body_passes_many_pegs_at_its_full_speed),
        cmocka_unit_test(fast_elastic_balls_among_pegs_keep_their_energy_and_none_stalls),
        cmocka_unit_test(a_crowd_that_is_struck_into_pegs_during_a_long_step_takes_little_work),
        cmocka_unit_test(a_step_that_is_too_costly_plays_less_time_for_all_and_takes_no_speed),
        cmocka_unit_test(a_bat_hits_no_harder_in_a_dilated_step),
        cmocka_unit_test(a_hand_pulls_no_faster_in_a_dilated_step),
        cmocka_unit_test(a_box_that_comes_from_afar_hits_a_round_cage_at_its_true_outline),
        cmocka_unit_test(a_body_that_is_made_where_it_has_no_room_comes_out_in_a_dilated_step_too),
        cmocka_unit_test(no_dilation_brings_fast_bodies_to_a_standstill),
        cmocka_unit_test(one_agitated_body_among_thousands_of_pegs_takes_little_work),
        cmocka_unit_test(fine_sand_that_flies_fast_in_one_direction_plays_all_of_its_time),
        cmocka_unit_test(a_burst_from_one_spot_stays_in_its_cage_with_little_work),
        cmocka_unit_test(a_hot_gas_of_any_shape_keeps_its_energy),
        cmocka_unit_test(a_gas_of_spinning_polygons_does_not_overflow_the_solver_and_stop),
        cmocka_unit_test(an_elastic_heap_with_no_friction_does_not_settle),
        cmocka_unit_test(a_hot_gas_on_a_torus_does_not_start_to_fly_as_one),
    };
    return RUN_TRIALS(tests);
}
