// Walls hold every kind of body, at any scale, on a torus and under the hand.
#include "support/expect.h"
#include "support/solid_parts.h"
#include "support/trial.h"

static void expect_no_notice(Trial *trial) {
    EXPECT(trial, !(world_take_notices(trial->arena.world) & NOTICE_CRUSHED));
}

static void shoot_at_string(Trial *trial) {
    SEND(trial, STRING_BOX "bounce ball * 0.8; shape ball 0 0 0 20 %s", trial->geometry);
    for (int shot = 1; shot <= 8; shot++) {
        SEND(trial, "velocity ball 0 %g %g %d", 3000 * shot * cos(shot), 3000 * shot * sin(shot),
             shot * 400);
        trial_run(trial, 0.05);
        trial_expect_inside(trial, 1);
    }
    expect_no_notice(trial);
}

TEST(a_string_stops_any_body_at_any_speed) {
    TRY_GEOMETRIES(shoot_at_string, beads);
}

static void pull_at_string(Trial *trial) {
    SEND(trial, STRING_BOX RULES "shape ball 0 0 0 20 %s; grasp ball 0", trial->geometry);
    for (int pull = 0; pull < 8; pull++) {
        SEND(trial, "pull ball 0 %g %g", 900 * cos(pull * 2.4), 900 * sin(pull * 2.4));
        trial_run(trial, 0.1);
        trial_expect_inside(trial, 1);
    }
    SEND(trial, "pull ball 0 30 40");
    trial_run(trial, 0.25);
    EXPECT_NEAR(trial, trial_pose(trial, BALL, 0).position.x, 30, 0.1);
    EXPECT_NEAR(trial, trial_pose(trial, BALL, 0).position.y, 40, 0.1);
    expect_no_notice(trial);
}

TEST(the_hand_pulls_no_body_through_a_string) {
    TRY_GEOMETRIES(pull_at_string, beads);
}

static void start_inside_wall(Trial *trial) {
    SEND(trial,
         "shape wall 0 0 100 0 box 900 200; bounce ball * 0.5; shape ball 0 0 30 20 %s;"
         "velocity ball 0 0 0",
         trial->geometry);
    trial_run(trial, 0.25);
    EXPECT_BETWEEN(trial, trial_pose(trial, BALL, 0).position.y, -14, 0);
    EXPECT_NEAR(trial, vector_length(trial_velocity(trial, 0).linear), 0, 1);
}

TEST(any_body_that_starts_inside_a_wall_comes_out_with_no_speed) {
    TRY_GEOMETRIES(start_inside_wall, beads);
}

static void stir(Trial *trial) {
    SEND(trial, CAGE RULES);
    scene_add_balls(&trial->arena, 25, 10, (Vector){-120, 135}, 26.5, trial->geometry);
    SEND(trial, "grasp ball 24");
    const int steps = 120;
    for (int step = 0; step < steps; step++) {
        bool leaps = step > steps / 2;
        double phase = step * (leaps ? 2.4 : 4 * PI / 60);
        SEND(trial, "pull ball 24 %g %g", 170 * sin(phase), 110 + 60 * cos(phase));
        trial_step(trial, FRAME);
        trial_expect_inside(trial, 25);
    }
    EXPECT_BETWEEN(trial, trial->worst_work, 1, WORK_LIMIT);
}

TEST(a_stirred_heap_stays_in_its_cage) {
    static const char *const geometries[] = {RING, STAR, "box 22 3"};
    TRY_GEOMETRIES(stir, geometries);
}

static void flap_string(Trial *trial) {
    SEND(trial,
         RULES "bounce ball * 0.3; morph wall 1; shape ball 0 113 -50 0 %s;"
               "velocity ball 0 0 0",
         trial->geometry);
    for (int picture = 0; picture < 150; picture++) {
        double middle = abs(200 - 10 * (picture % 40)) - 100;
        SEND(trial, "shape wall 0 0 0 0 line 3 2 -200 0 0 %g 200 0", middle);
        trial_run(trial, 1.0 / 30);
        Vector place = trial_place_on_wall(trial, 0);
        if (fabs(place.x) > 200) {
            SEND(trial, "jump ball 0; pos ball 0 50 -120; velocity ball 0 0 0");
        } else {
            EXPECT_BETWEEN(trial, place.y - middle * (1 - fabs(place.x) / 200), -INFINITY, 0);
        }
    }
}

TEST(a_string_that_flaps_keeps_what_lies_on_it) {
    static const char *const geometries[] = {"circle 5", "box 9 9", "line 2 2 -9 0 9 4"};
    TRY_GEOMETRIES(flap_string, geometries);
}

static void shake_box(Trial *trial) {
    SEND(trial, STRING_BOX RULES);
    scene_add_balls(&trial->arena, 20, 10, (Vector){-120, 135}, 26.5, trial->geometry);
    for (int step = 1; step <= 180; step++) {
        double phase = step * 8 * PI / 60;
        SEND(trial, "pos wall 0 %g %g", 60 * sin(phase), 60 * sin(0.9 * phase));
        trial_step(trial, FRAME);
        trial_expect_inside(trial, 20);
    }
    EXPECT_BETWEEN(trial, trial->worst_work, 1, WORK_LIMIT);
}

TEST(a_shaken_box_of_string_keeps_bodies_with_no_area) {
    static const char *const geometries[] = {"line 2 0 -11 0 11 0", "line 3 0 -8 -6 0 5 8 -6",
                                             "circle 0"};
    TRY_GEOMETRIES(shake_box, geometries);
}

static void move_motor(Trial *trial) {
    SEND(trial,
         STRING_BOX RULES "shape ball 0 130 130 0 %s; velocity ball 0 0 0;"
                          "motor wall 0 20 0 5",
         trial->geometry);
    for (int move = 1; move <= 6; move++) {
        trial_run(trial, 0.05);
        trial_expect_inside(trial, 1);
        SEND(trial, "pos wall 0 %d %d", -60 * move, move % 2 * -80);
    }
}

TEST(a_wall_that_has_a_motor_holds_when_a_message_moves_it_too) {
    TRY_GEOMETRIES(move_motor, beads);
}

static void limit_speed_in_a_fast_box(Trial *trial) {
    SEND(trial,
         RULES "shape wall 0 0 0 0 line 4 2 -92 -58 92 -58 0 105 -92 -58; maxspeed ball 20;"
               "shape ball 0 -26 -26 0 %s; velocity ball 0 0 0; motor wall 0 750 340 260",
         trial->geometry);
    trial_run(trial, 0.5);
    trial_expect_inside(trial, 1);
}

TEST(a_wall_that_is_faster_than_the_speed_limit_still_holds) {
    TRY_GEOMETRIES(limit_speed_in_a_fast_box, beads);
}

// The ledge is 15 by 14 cells of the torus away from the wall's other part.
static void land_on_distant_copy(Trial *trial) {
    SEND(trial,
         "wrap 100 100; gravity 0 100; bounce ball wall 0; shape wall 0 0 0 0 or 2 map 1 0 0 "
         "1 1450 1450 box 40 4 map 1 0 0 1 10 90 box 2 2;"
         "shape ball 0 50 40 0 %s; velocity ball 0 0 0",
         trial->geometry);
    trial_run(trial, 1);
    EXPECT_NEAR(trial, trial_pose(trial, BALL, 0).position.y, 45, 0.1);
}

TEST(every_copy_of_a_large_wall_on_a_torus_holds) {
    static const char *const geometries[] = {"circle 3", "box 8 6", "ellipse 10 6"};
    TRY_GEOMETRIES(land_on_distant_copy, geometries);
}

static void drop_slab(Trial *trial) {
    SEND(trial, FLOOR "gravity 0 980; bounce ball * 0.2; friction ball * 0.6");
    scene_add_balls(&trial->arena, 3, 3, (Vector){-80, -5}, 80, trial->geometry);
    SEND(trial, "shape ball 3 0 -210 0 box 200 200; velocity ball 3 0 0");
    trial_run(trial, 2);
    EXPECT_NEAR(trial, trial_pose(trial, BALL, 3).position.y, -110, 0.5);
    for (int id = 0; id < 3; id++) {
        EXPECT_NEAR(trial, trial_pose(trial, BALL, id).position.y, -5, 0.5);
    }
}

TEST(light_bodies_carry_a_heavy_one_that_falls_on_them) {
    static const char *const geometries[] = {"circle 5", "box 10 10", "ellipse 16 10",
                                             "line 2 5 -4 0 4 0", "cut 2 circle 5 circle 3"};
    TRY_GEOMETRIES(drop_slab, geometries);
}

static void swing_on_axle(Trial *trial) {
    SEND(trial,
         "gravity 0 900; shape wall 0 0 0 0 circle 5; shape bat 0 90 30 0 circle 5;"
         "shape ball 0 0 0 0 cut 2 %s circle 5.2; bounce ball * 0; friction ball wall 0;"
         "velocity ball 0 0 0 30",
         trial->geometry);
    for (int step = 0; step < 180; step++) {
        trial_step(trial, FRAME);
        EXPECT_BETWEEN(trial, vector_length(trial_pose(trial, BALL, 0).position), 0, 0.5);
    }
    expect_no_notice(trial);
}

TEST(a_body_with_a_hole_stays_on_its_axle) {
    static const char *const geometries[] = {"box 220 24", "ellipse 220 30", "circle 40",
                                             "map 1 0 0 1 40 0 box 160 24"};
    TRY_GEOMETRIES(swing_on_axle, geometries);
}

static void ride_treadmill(Trial *trial) {
    SEND(trial, FLOOR RULES "shape ball 0 0 -10 0 %s; velocity ball 0 0 0; motor wall 0 20 0",
         trial->geometry);
    for (int step = 0; step < 120; step++) {
        SEND(trial, "jump wall 0; pos wall 0 0 10");
        trial_step(trial, FRAME);
        EXPECT_NEAR(trial, trial_pose(trial, BALL, 0).position.y, -10, 0.2);
    }
    EXPECT(trial, trial->arena.begin_count == 1);
}

TEST(a_floor_that_jumps_back_before_every_step_carries_its_load) {
    static const char *const geometries[] = {"box 30 20", "circle 10", "ellipse 40 20"};
    TRY_GEOMETRIES(ride_treadmill, geometries);
}

// The wall's centre never moves, so only its turning can tell the broad phase to look again.
static void sweep_a_field(Trial *trial) {
    SEND(trial, "shape wall 0 0 0 0 box 190 1");
    for (int id = 0; id < 100; id++) {
        Rotation way = rotation_from_degrees(20 + 1.4 * id);
        double distance = 20 + 7 * (id % 11);
        SEND(trial, "shape ball %d %g %g 0 circle 1", id, distance * way.cosine,
             distance * way.sine);
    }
    for (int degrees = 0; degrees <= 170; degrees++) {
        SEND(trial, "pos wall 0 0 0 %d", degrees);
        trial_step(trial, FRAME);
    }
    EXPECT_BETWEEN(trial, trial->arena.begin_count, 100, 100);
}

TEST(a_long_wall_that_turns_on_the_spot_meets_every_body_in_its_way) {
    TRY_VARIANTS(sweep_a_field);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_string_stops_any_body_at_any_speed),
        cmocka_unit_test(the_hand_pulls_no_body_through_a_string),
        cmocka_unit_test(any_body_that_starts_inside_a_wall_comes_out_with_no_speed),
        cmocka_unit_test(a_stirred_heap_stays_in_its_cage),
        cmocka_unit_test(a_string_that_flaps_keeps_what_lies_on_it),
        cmocka_unit_test(a_shaken_box_of_string_keeps_bodies_with_no_area),
        cmocka_unit_test(a_wall_that_has_a_motor_holds_when_a_message_moves_it_too),
        cmocka_unit_test(a_wall_that_is_faster_than_the_speed_limit_still_holds),
        cmocka_unit_test(every_copy_of_a_large_wall_on_a_torus_holds),
        cmocka_unit_test(light_bodies_carry_a_heavy_one_that_falls_on_them),
        cmocka_unit_test(a_body_with_a_hole_stays_on_its_axle),
        cmocka_unit_test(a_floor_that_jumps_back_before_every_step_carries_its_load),
        cmocka_unit_test(a_long_wall_that_turns_on_the_spot_meets_every_body_in_its_way),
    };
    return RUN_TRIALS(tests);
}
