// Hits in free flight that only a careful prediction finds. Expected values are closed forms.
#include "support/expect.h"
#include "support/solid_parts.h"
#include "support/trial.h"

#include "support/text.h"

// Each ball meets its wall after 1 / 6,000 s, and they meet each other 140 later.
static void meet_after_bounces(Trial *trial) {
    SEND(trial, "bounce ball * 1; shape wall 0 -160 0 0 box 20 99; shape wall 1 160 0 0 box 20 99;"
                "shape ball 0 -143 0 0 circle 5; velocity ball 0 -12000 0;"
                "shape ball 1 141 0 0 circle 5; velocity ball 1 12000 0");
    trial_step(trial, FRAME);
    EXPECT_NEAR(trial, trial_pose(trial, BALL, 0).position.x, -61, 1e-6);
    EXPECT_NEAR(trial, trial_pose(trial, BALL, 1).position.x, 63, 1e-6);
}

TEST(two_balls_that_have_both_been_deflected_meet_in_the_same_step) {
    TRY_VARIANTS(meet_after_bounces);
}

// The ball in front is hardly slower, and is caught up only because it starts half a step late.
static void start_late(Trial *trial) {
    SEND(trial, "bounce ball * 1; shape ball 0 0 0 0 circle 1; shape ball 1 12.4 0 0 circle 1");
    trial_step(trial, FRAME);
    SEND(trial, "velocity ball 0 1200 0");
    arena_wait(&trial->arena, FRAME / 2);
    SEND(trial, "velocity ball 1 1100 0");
    trial_step(trial, FRAME / 2);
    EXPECT(trial, trial->arena.begin_count == 1);
    EXPECT_BETWEEN(trial,
                   trial_pose(trial, BALL, 1).position.x - trial_pose(trial, BALL, 0).position.x,
                   1.99, 99);
}

TEST(a_body_that_is_started_during_a_step_can_be_hit_from_behind) {
    TRY_VARIANTS(start_late);
}

// One wall has five parts close behind the ball, which it leaves, and one far ahead, which it
// meets.
static void leave_a_cradle_of_pegs(Trial *trial) {
    Text text = {0};
    text_add(&text, "or 6 map 1 0 0 1 64 0 box 4 4 ");
    for (int index = 0; index < 5; index++) {
        Rotation turn = rotation_from_degrees(100 + 40 * index);
        text_add(&text, "map 1 0 0 1 %g %g box 1 1 ", 6 * turn.cosine, 6 * turn.sine);
    }
    SEND(trial,
         "gravity 7200 0; bounce ball * 1; shape wall 0 0 0 0 %s; shape ball 0 0 0 0 circle 5;"
         "velocity ball 0 4200 0",
         text.items);
    ARRAY_FREE(&text);
    trial_step(trial, FRAME);
    EXPECT_NEAR(trial, trial_speed_of_begin(trial, 0), sqrt(4200 * 4200 + 2 * 7200 * 57), 1e-3);
}

TEST(a_hit_is_found_behind_more_near_places_than_a_pair_has_manifolds) {
    TRY_VARIANTS(leave_a_cradle_of_pegs);
}

static void shoot_gas(Trial *trial) {
    SEND(trial, CAGE "bounce ball * 1");
    scene_add_balls(&trial->arena, 100, 10, (Vector){-135, 135}, 30, "circle 10");
    trial_scatter(trial, 100, 300);
    trial_run(trial, 1);
    EXPECT_NEAR(trial, trial_energy(trial, 100) / (300 * 300 / 2.0), 1, 1e-6);
}

TEST(a_gas_that_fills_a_third_of_its_box_keeps_its_energy_exactly) {
    TRY_VARIANTS(shoot_gas);
}

// The two points of the hit are a twentieth of the plank's length apart.
static void shoot_plank_at_post(Trial *trial) {
    SEND(trial,
         "bounce ball wall 1; shape wall 0 0 %g 0 box 1 1; shape ball 0 -152 0 0 box 3 20;"
         "velocity ball 0 10000 0",
         0.4 * (trial->number - 1));
    trial_step(trial, FRAME);
    EXPECT_NEAR(trial, trial_pose(trial, BALL, 0).position.x, -2 - (10000.0 / 60 - 150), 1e-4);
    EXPECT_NEAR(trial, trial_velocity(trial, 0).spin, 0, 1e-3);
}

TEST(a_plank_whose_middle_hits_a_narrow_post_squarely_gets_no_spin) {
    TRY_VARIANTS(shoot_plank_at_post);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_balls_that_have_both_been_deflected_meet_in_the_same_step),
        cmocka_unit_test(a_body_that_is_started_during_a_step_can_be_hit_from_behind),
        cmocka_unit_test(a_hit_is_found_behind_more_near_places_than_a_pair_has_manifolds),
        cmocka_unit_test(a_gas_that_fills_a_third_of_its_box_keeps_its_energy_exactly),
        cmocka_unit_test(a_plank_whose_middle_hits_a_narrow_post_squarely_gets_no_spin),
    };
    return RUN_TRIALS(tests);
}
