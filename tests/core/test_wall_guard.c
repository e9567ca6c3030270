// What the guard and the depenetration do when no contact could stop a body, as after a `pos`.
#include "support/expect.h"
#include "support/solid_parts.h"
#include "support/trial.h"

static void move_through_peg(Trial *trial) {
    SEND(trial, "bounce ball * 0; shape wall 0 0 0 0 circle 20; shape ball 0 -60 3 0 circle 4;"
                "velocity ball 0 0 0");
    trial_step(trial, FRAME);
    SEND(trial, "pos ball 0 60 3");
    trial_step(trial, FRAME);
    EXPECT_BETWEEN(trial, trial_pose(trial, BALL, 0).position.x, -60, -20);
}

TEST(a_message_cannot_move_a_body_through_a_disc) {
    TRY_VARIANTS(move_through_peg);
}

static void move_through_corners(Trial *trial) {
    SEND(trial, STRING_BOX "bounce ball * 0; shape ball 0 0 0 0 circle 4; velocity ball 0 0 0");
    for (int angle = 1; angle < 90; angle++) {
        Vector corner = rotation_apply(rotation_from_degrees(angle), (Vector){300, 300});
        SEND(trial, "jump wall 0; pos wall 0 0 0 %d; jump ball 0; pos ball 0 0 0", angle);
        trial_step(trial, FRAME);
        SEND(trial, "pos ball 0 %.17g %.17g", corner.x, corner.y);
        trial_step(trial, FRAME);
        trial_expect_inside(trial, 1);
    }
}

TEST(nothing_slips_out_exactly_through_a_corner) {
    TRY_VARIANTS(move_through_corners);
}

// The slot is too narrow for the plank to lie across it.
static void turn_slot(Trial *trial) {
    SEND(trial,
         "bounce ball * 0; shape wall 0 0 0 0 line 5 0 -200 -6 200 -6 200 6 -200 6 -200 -6;"
         "shape ball 0 150 0 0 %s; velocity ball 0 0 0",
         trial->geometry);
    for (int step = 0; step < 6; step++) {
        SEND(trial, "pos wall 0 0 0 %d", 130 * step);
        trial_step(trial, FRAME);
        EXPECT_BETWEEN(trial, trial_place_on_wall(trial, 0).y, -6, 6);
        EXPECT_NEAR(trial, sin((trial_pose(trial, BALL, 0).angle - 130 * step) * PI / 180), 0, 0.3);
    }
}

TEST(a_body_in_a_slot_turns_with_it_however_far_it_turns_in_a_step) {
    static const char *const planks[] = {
        "or 2 map 1 0 0 1 -20 0 box 38 8 map 1 0 0 1 20 0 box 38 8"};
    TRY_GEOMETRIES(turn_slot, planks);
}

// Bat 0 is a free box of string, with nine beads in it.
static void add_container(Trial *trial, double y) {
    SEND(trial, "bounce * * 1; shape bat 0 0 %g 0 cut 2 box 64 64 box 60 60; velocity bat 0 0 0",
         y);
    scene_add_balls(&trial->arena, 9, 3, (Vector){-15, y + 15}, 15, "circle 3");
}

static void expect_contained(Trial *trial) {
    Transform container = transform_from_pose(trial_pose(trial, BAT, 0));
    for (int id = 0; id < 9; id++) {
        Vector place = transform_undo(container, trial_pose(trial, BALL, id).position);
        EXPECT_BETWEEN(trial, greater(fabs(place.x), fabs(place.y)), 0, 31);
    }
}

static void bury_container(Trial *trial) {
    add_container(trial, 10);
    SEND(trial, "ignore ball wall; shape wall 0 0 100 0 box 900 200");
    trial_run(trial, 0.1);
    EXPECT_BETWEEN(trial, trial_pose(trial, BAT, 0).position.y, -60, -31);
    expect_contained(trial);
}

TEST(a_container_that_comes_out_of_a_wall_takes_its_contents_along) {
    TRY_VARIANTS(bury_container);
}

static void move_container_through_wall(Trial *trial) {
    add_container(trial, -100);
    SEND(trial, "ignore ball wall; shape wall 0 0 0 0 line 2 0 -500 0 500 0");
    trial_run(trial, trial->geometry[0] == 's' ? 1 : FRAME / 1000);
    SEND(trial, "pos bat 0 0 100");
    trial_step(trial, FRAME);
    EXPECT_BETWEEN(trial, trial_pose(trial, BAT, 0).position.y, -100, -31);
    expect_contained(trial);
}

TEST(a_container_that_a_wall_holds_back_keeps_its_contents) {
    static const char *const contents[] = {"awake", "sleeping"};
    TRY_GEOMETRIES(move_container_through_wall, contents);
}

static void throw_container(Trial *trial) {
    SEND(trial, "ignore ball ball; ignore ball wall; " CAGE);
    add_container(trial, 0);
    SEND(trial, "velocity bat 0 %g %g 300", 9000 * cos(trial->number), 9000 * sin(trial->number));
    for (int step = 0; step < 20; step++) {
        trial_step(trial, FRAME);
        expect_contained(trial);
    }
}

TEST(a_container_that_bounces_several_times_in_a_step_keeps_its_contents) {
    TRY_SEEDS(throw_container, 12);
}

static void rattle_container(Trial *trial, const char *bead, double bounce, double speed) {
    SEND(trial, CAGE "bounce * * %g; shape bat 0 0 0 0 cut 2 box 64 64 box 60 60", bounce);
    SEND(trial, "ignore ball ball");
    scene_add_balls(&trial->arena, 9, 6, (Vector){-17.5, 17.5}, 7, bead);
    SEND(trial, "velocity bat 0 %g %g 300", speed * cos(trial->number), speed * sin(trial->number));
    for (int step = 0; step < 6; step++) {
        trial_step(trial, FRAME);
        expect_contained(trial);
    }
}

static void rattle_boxes(Trial *trial) {
    rattle_container(trial, "box 5 4", 1, 9000);
}

TEST(a_container_keeps_boxes_whose_flight_has_near_misses) {
    TRY_SEEDS(rattle_boxes, 16);
}

static void crash_container(Trial *trial) {
    rattle_container(trial, "circle 3", 0.5, 81000);
}

TEST(a_container_that_is_buried_in_a_crash_takes_its_contents_out_with_it) {
    TRY_SEEDS(crash_container, 12);
}

// Balls 0 to 59 are each too large for a cell that has closed round them.
static void bury_behind_hopeless_cases(Trial *trial) {
    SEND(trial, "bounce ball * 0");
    scene_add_balls(&trial->arena, 60, 10, (Vector){0, -100}, 50, "circle 10");
    trial_step(trial, FRAME);
    for (int id = 0; id < 60; id++) {
        SEND(trial, "shape wall %d %d %d 0 line 5 0 -5 -5 5 -5 5 5 -5 5 -5 -5", id + 1,
             id % 10 * 50, -100 - id / 10 * 50);
    }
    SEND(trial,
         "shape wall 0 0 100 0 box 900 200; shape ball 60 0 50 0 circle 5; velocity ball 60 0 0");
    trial_run(trial, 1.1);
    EXPECT_NEAR(trial, trial_pose(trial, BALL, 60).position.y, -5, 0.1);
}

TEST(bodies_that_cannot_be_freed_do_not_hold_up_one_that_can) {
    TRY_VARIANTS(bury_behind_hopeless_cases);
}

static void rest_on_a_hair(Trial *trial) {
    SEND(trial,
         RULES "shape wall 0 0 0 0 line 2 0 -500 0 500 0; shape ball 0 0 -10 0 or 2 box 20 20 "
               "map 1 0 0 1 0 9.9 box 100 0.2; shape ball 1 0 -40 0 box 40 40; velocity ball * 0 "
               "0; gravity 0 100000; velocity ball * 0 0");
    EXPECT(trial, trial_sleeps_within(trial, 2));
    EXPECT(trial, world_dynamics_work(trial->arena.world).guarded_bodies == 0);
}

TEST(a_part_as_thin_as_a_hair_may_sink_into_a_wall_under_a_load) {
    TRY_VARIANTS(rest_on_a_hair);
}

// The ring's rim lies inside the walls, but the centre by which it is guarded does not.
static void shrink_cage_round_ring(Trial *trial) {
    SEND(trial, CAGE "bounce ball wall 0; shape ball 0 0 0 0 " RING "; velocity ball 0 0 0");
    trial_step(trial, FRAME);
    SEND(trial, "shape wall 0 0 0 0 cut 2 circle 13 circle 9");
    trial_run(trial, 0.2);
    EXPECT_BETWEEN(trial, vector_length(trial_pose(trial, BALL, 0).position), 0, 9);
}

TEST(a_ring_stays_in_a_cage_that_has_become_too_small_for_it) {
    TRY_VARIANTS(shrink_cage_round_ring);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_message_cannot_move_a_body_through_a_disc),
        cmocka_unit_test(nothing_slips_out_exactly_through_a_corner),
        cmocka_unit_test(a_body_in_a_slot_turns_with_it_however_far_it_turns_in_a_step),
        cmocka_unit_test(a_container_that_comes_out_of_a_wall_takes_its_contents_along),
        cmocka_unit_test(a_container_that_a_wall_holds_back_keeps_its_contents),
        cmocka_unit_test(a_container_that_bounces_several_times_in_a_step_keeps_its_contents),
        cmocka_unit_test(a_container_keeps_boxes_whose_flight_has_near_misses),
        cmocka_unit_test(a_container_that_is_buried_in_a_crash_takes_its_contents_out_with_it),
        cmocka_unit_test(bodies_that_cannot_be_freed_do_not_hold_up_one_that_can),
        cmocka_unit_test(a_part_as_thin_as_a_hair_may_sink_into_a_wall_under_a_load),
        cmocka_unit_test(a_ring_stays_in_a_cage_that_has_become_too_small_for_it),
    };
    return RUN_TRIALS(tests);
}
