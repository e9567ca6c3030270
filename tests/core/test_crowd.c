// Single contacts as the crowd's solver plays them. Expected values are closed forms.
#include "support/expect.h"
#include "support/solid_parts.h"
#include "support/trial.h"

// A joint keeps ball 0 in the solver, although this rope is always slack.
#define SLACK_ROPE "rope ball 0 0 0 -900 0;"

// The ball meets the peg 30 degrees from its line, and so turns by 120.
static void glance_off_peg(Trial *trial) {
    SEND(trial,
         "bounce ball * 1; shape ball 0 0 0 0 circle 5; velocity ball 0 0 0;" SLACK_ROPE
         "shape wall 0 %g 5 0 circle 5; velocity ball 0 -2400 0",
         -30 - 1.7 * trial->number);
    trial_step(trial, FRAME);
    EXPECT_NEAR(trial, trial_velocity(trial, 0).linear.x, 1200, 150);
}

TEST(a_fast_ball_glances_off_a_peg_at_the_angle_at_which_it_meets_it) {
    TRY_SEEDS(glance_off_peg, 6);
}

static void roll_over_tiles(Trial *trial) {
    for (int id = 0; id < 40; id++) {
        SEND(trial, "shape wall %d %d 20 0 box 40 40", id, 40 * id - 80);
    }
    double speed = 30 * (1 + trial->number);
    SEND(trial,
         "gravity 0 980; bounce ball * 0.9; shape ball 0 0 -3 0 circle 3; velocity ball 0 %g 0",
         speed);
    for (int step = 0; step < 60; step++) {
        trial_step(trial, FRAME);
        EXPECT_NEAR(trial, trial_velocity(trial, 0).linear.y, 0, 0.5);
    }
    EXPECT_NEAR(trial, trial_velocity(trial, 0).linear.x / speed, 1, 1e-3);
}

TEST(a_small_ball_does_not_stumble_at_the_joints_of_tiles_at_any_speed) {
    TRY_SEEDS(roll_over_tiles, 30);
}

static void part_bodies(Trial *trial) {
    SEND(trial, "bounce ball * 0.5");
    scene_add_balls(&trial->arena, 20, 20, (Vector){0, 0}, 0, trial->geometry);
    trial_run(trial, 1);
    Bounds bounds = bounds_empty();
    for (int id = 0; id < 20; id++) {
        bounds = bounds_include(bounds, trial_pose(trial, BALL, id).position);
    }
    EXPECT_BETWEEN(trial, bounds_extent(bounds).x / bounds_extent(bounds).y, 0.2, 5);
}

TEST(bodies_that_are_made_on_one_spot_spread_in_all_directions) {
    static const char *const grains[] = {"circle 5", "box 10 8", "ellipse 10 8"};
    TRY_GEOMETRIES(part_bodies, grains);
}

static void hold_back_on_belt(Trial *trial) {
    SEND(trial, FLOOR RULES
         "conveyor wall 100; shape bat 0 -15 0 0 box 10 99; shape bat 1 15 0 0 box 10 99;"
         "friction ball bat 0; shape ball 0 0 -5 0 box 20 10; velocity ball 0 0 0");
    EXPECT(trial, !trial_sleeps_within(trial, 3));
}

TEST(a_box_that_is_held_back_on_a_conveyor_stays_awake_to_be_heard) {
    TRY_VARIANTS(hold_back_on_belt);
}

static void shrink_under_load(Trial *trial) {
    SEND(trial, FLOOR RULES "shape ball 0 0 -100 0 box 200 200; velocity ball 0 0 0");
    trial_run(trial, 0.2);
    SEND(trial, "density ball 1e-9; shape ball 0 0 0 0 %s", trial->geometry);
    trial_run(trial, 0.1);
    EXPECT_NEAR(trial, trial_pose(trial, BALL, 0).position.y, 0, 0.1);
    EXPECT_NEAR(trial, vector_length(trial_velocity(trial, 0).linear), 0, 5);
}

TEST(a_body_that_loses_nearly_all_its_mass_is_not_flung_by_the_force_that_carried_it) {
    static const char *const remnants[] = {"box 0.002 0.002", "circle 0", "circle 0.0001"};
    TRY_GEOMETRIES(shrink_under_load, remnants);
}

// The crates do not touch, so each sleeps by itself. All four bodies have one mass, and the hit is
// inelastic, so they go on together at a quarter of the first one's speed.
static void strike_row_of_sleepers(Trial *trial) {
    SEND(trial, FLOOR "gravity 0 500; bounce ball * 0");
    scene_add_balls(&trial->arena, 4, 4, (Vector){0, -10}, 21, "box 20 20");
    EXPECT(trial, trial_sleeps_within(trial, 2));
    SEND(trial, "velocity ball 0 800 0");
    trial_step(trial, FRAME);
    EXPECT_NEAR(trial, trial_velocity(trial, 3).linear.x, 200, 40);
    for (int id = 1; id < 4; id++) {
        double pitch =
            trial_pose(trial, BALL, id).position.x - trial_pose(trial, BALL, id - 1).position.x;
        EXPECT_BETWEEN(trial, pitch, 19, 21);
    }
}

TEST(a_hit_passes_through_a_row_of_sleeping_crates_in_one_step) {
    TRY_VARIANTS(strike_row_of_sleepers);
}

// The balls do not touch each other, but they are enough to make one slow crowd. Its rows must
// still be measured in every substep, since they are round.
static void circle_in_ring(Trial *trial) {
    SEND(trial, "bounce ball wall 0; shape wall 0 0 0 0 cut 2 circle 110 circle 105");
    for (int id = 0; id < 20; id++) {
        Rotation turn = rotation_from_degrees(18 * id);
        SEND(trial, "shape ball %d %g %g 0 circle 5; velocity ball %d %g %g", id, 100 * turn.cosine,
             100 * turn.sine, id, -200 * turn.sine, 200 * turn.cosine);
    }
    trial_run(trial, 2);
    EXPECT_NEAR(trial, vector_length(trial_velocity(trial, 0).linear), 200, 2);
}

TEST(many_balls_that_slide_round_a_ring_keep_their_speed) {
    TRY_VARIANTS(circle_in_ring);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fast_ball_glances_off_a_peg_at_the_angle_at_which_it_meets_it),
        cmocka_unit_test(a_small_ball_does_not_stumble_at_the_joints_of_tiles_at_any_speed),
        cmocka_unit_test(bodies_that_are_made_on_one_spot_spread_in_all_directions),
        cmocka_unit_test(a_box_that_is_held_back_on_a_conveyor_stays_awake_to_be_heard),
        cmocka_unit_test(
            a_body_that_loses_nearly_all_its_mass_is_not_flung_by_the_force_that_carried_it),
        cmocka_unit_test(a_hit_passes_through_a_row_of_sleeping_crates_in_one_step),
        cmocka_unit_test(many_balls_that_slide_round_a_ring_keep_their_speed),
    };
    return RUN_TRIALS(tests);
}
