// A wall holds, however thin it is, however it moves and whatever pushes from behind. A step stays
// cheap and complete, however long it is.
#include "core/base/random.h"
#include "support/expect.h"
#include "support/shaken_cage.h"
#include "support/solid_scene.h"

#include <stdio.h>

static void move_wall_and_step(Arena *arena, Pose pose, double interval) {
    arena_wait(arena, interval);
    arena_move(arena, arena_key(WALL, 0), pose);
    arena_step(arena);
}

static int count_outside(const Arena *arena, int count, Vector half) {
    int outside = 0;
    for (int id = 0; id < count; id++) {
        Vector position = vector_absolute(ball_position_on_wall(arena, id));
        outside += !(position.x < half.x && position.y < half.y);
    }
    return outside;
}

TEST(balls_stay_in_a_turning_cage) {
    Arena arena =
        scene_open("shape wall 0 0 0 0 line 5 2 -198 -198 198 -198 198 198 -198 198 -198 -198;"
                   "bounce ball * 0.3; gravity 0 980");
    scene_add_balls(&arena, 15, 4, (Vector){-40, 0}, 25, "circle 10");
    for (int step = 1; step <= 900; step++) {
        move_wall_and_step(&arena, (Pose){{0, 0}, step * 0.5}, FRAME);
        assert_int_equal(count_outside(&arena, 15, (Vector){188, 188}), 0);
    }
    arena_close(&arena);
}

TEST(a_maraca_keeps_its_beads_and_rattles_until_it_is_put_down) {
    Arena arena = scene_open("shape wall 0 0 0 0 line 5 3 -50 -60 50 -60 50 60 -50 60 -50 -60;"
                             "bounce ball * 0.5; gravity 0 1000");
    scene_add_balls(&arena, 30, 6, (Vector){-33, 40}, 13, "circle 5");
    for (int step = 1; step <= 240; step++) {
        move_wall_and_step(&arena, (Pose){{0, 40 * sin(2 * PI * 4 * step / 60)}, 0}, FRAME);
        assert_int_equal(count_outside(&arena, 30, (Vector){47, 57}), 0);
    }
    assert_true(arena.begin_count > 1000);
    scene_run(&arena, 4);
    assert_int_equal(scene_run(&arena, 1), 0);
    assert_int_equal(world_take_notices(arena.world), 0);
    arena_close(&arena);
}

static Random choices;

static int choose(int count) {
    return (int)random_below(&choices, (uint32_t)count);
}

// CAGES=1000 tries more.
TEST(nothing_gets_out_of_random_cages) {
    const char *wanted = getenv("CAGES");
    uint64_t count = wanted ? strtoul(wanted, NULL, 10) : 10;
    for (uint64_t seed = 0; seed < count; seed++) {
        choices = (Random){seed};
        if (!shaken_cage_holds(choose)) {
            fail_msg("a bead left cage %d", (int)seed);
        }
    }
}

TEST(a_thrown_container_keeps_its_beads) {
    Arena arena = scene_open("shape wall 0 0 0 0 line 5 2 -30 -30 30 -30 30 30 -30 30 -30 -30;"
                             "shape bat 0 0 0 0 cut 2 box 700 500 box 600 400; bounce * * 0.4;"
                             "friction * * 0.5 0.1; gravity 0 1000; velocity wall 0 2000 -900 300");
    scene_add_balls(&arena, 12, 4, (Vector){-16, 16}, 11, "circle 4");
    for (int step = 0; step < 360; step++) {
        arena_run(&arena, 1, FRAME);
        assert_int_equal(count_outside(&arena, 12, (Vector){28, 28}), 0);
    }
    assert_true(scene_is_still(&arena));
    arena_close(&arena);
}

TEST(a_heavy_body_cannot_push_a_light_one_through_a_string) {
    Arena arena =
        scene_open("shape wall 0 0 0 0 line 2 0 -400 0 400 0; shape ball 0 0 -1 0 circle 1;"
                   "shape ball 1 0 -300 0 box 300 300; bounce ball * 0.1; gravity 0 1000;"
                   "velocity ball 0 0 0; velocity ball 1 0 5000");
    for (int step = 0; step < 120; step++) {
        arena_run(&arena, 1, FRAME);
        assert_true(ball_position(&arena, 0).y < 0 && ball_position(&arena, 1).y < -149);
    }
    arena_close(&arena);
}

TEST(a_ball_that_is_flung_into_a_corner_is_silent) {
    Arena arena =
        scene_open("shape wall 0 0 0 0 cut 2 box 300 300 box 290 290; bounce ball wall 0.8;"
                   "shape ball 0 10 20 0 circle 10; velocity ball 0 200 0");
    size_t heard = 0;
    for (int step = 1; step <= 1200; step++) {
        move_wall_and_step(&arena, (Pose){{0, 0}, 3 * step}, FRAME);
        heard = step <= 900 ? arena.heard.count : heard;
    }
    assert_int_equal(arena.heard.count, heard);
    assert_near(vector_length(ball_position(&arena, 0)), 135 * sqrt(2), 0.5);
    arena_close(&arena);
}

TEST(the_first_move_of_a_bat_is_not_averaged_over_its_pause) {
    Arena arena =
        scene_open("shape wall 0 0 0 0 line 2 3 0 0 200 0; shape ball 0 149 13 0 circle 5;"
                   "velocity ball 0 0 0; bounce ball wall 1");
    scene_run(&arena, 2);
    for (int step = 1; step <= 3; step++) {
        move_wall_and_step(&arena, (Pose){{0, 0}, 20 * step}, FRAME);
    }
    assert_int_equal(arena.begin_count, 1);
    double along = sqrt(149 * 149 + 13 * 13 - 8 * 8);
    assert_near(ball_velocity(&arena, 0).linear.y, 2 * along * 1200 * RADIANS_PER_DEGREE, 10);
    arena_close(&arena);
}

static void add_tiles(Arena *arena, int count) {
    for (int tile = 0; tile < count; tile++) {
        scene_send(arena, "shape wall %d %d 16 0 box 32 32", tile, 32 * tile);
    }
}

TEST(a_buried_body_comes_out_of_tiles_as_if_they_were_one) {
    const char *const geometries[] = {"circle 10", "box 20 20", "line 3 2 -9 8 0 -8 9 8"};
    for (size_t run = 0; run < COUNT_OF(geometries); run++) {
        Arena arena = scene_open("bounce ball wall 0.5");
        add_tiles(&arena, 6);
        scene_add_balls(&arena, 1, 1, (Vector){40, 12}, 0, geometries[run]);
        scene_run(&arena, 1);
        assert_near(ball_position(&arena, 0).x, 40, 0.01);
        assert_near(ball_position(&arena, 0).y, -10, 0.01);
        assert_near(vector_length(ball_velocity(&arena, 0).linear), 0, 0);
        arena_close(&arena);
    }
}

TEST(a_body_slides_over_the_seams_of_tiles_and_of_a_torus) {
    const char *const geometries[] = {"circle 10", "box 20 20"};
    for (size_t run = 0; run < 2 * COUNT_OF(geometries); run++) {
        Arena arena =
            arena_open((WorldSettings){.torus = {{-16, 0}, {192, 0}}, .gravity = {0, 500}});
        add_tiles(&arena, run < 2 ? 6 : 0);
        if (run >= 2) {
            scene_send(&arena, "shape wall 0 80 16 0 box 192 32");
        }
        scene_add_balls(&arena, 1, 1, (Vector){0, -10}, 0, geometries[run % 2]);
        scene_send(&arena, "bounce ball wall 0.5; friction ball wall 0; velocity ball 0 200 0");
        scene_run(&arena, 3);
        assert_near(ball_velocity(&arena, 0).linear.x, 200, 0.1);
        assert_near(ball_position(&arena, 0).y, -10, 0.05);
        arena_close(&arena);
    }
}

#define RING "shape wall 0 0 0 0 cut 2 circle 205 circle 200; bounce ball wall 1"

TEST(a_turning_ring_gives_a_ball_no_speed) {
    Arena arena = scene_open(RING "; shape ball 0 0 100 0 circle 10; velocity ball 0 500 0");
    for (int step = 1; step <= 900; step++) {
        move_wall_and_step(&arena, (Pose){{0, 0}, 12 * step}, FRAME);
    }
    assert_near(vector_length(ball_velocity(&arena, 0).linear), 500, 0.5);
    arena_close(&arena);
}

// At these speeds, a hop from 0.1 inside the ring is too short to count as a bounce.
TEST(a_ball_slides_round_a_ring_silently_and_keeps_its_speed) {
    for (int speed = 460; speed <= 700; speed += 20) {
        Arena arena = scene_open(RING "; shape ball 0 0 189.9 0 circle 10");
        scene_send(&arena, "velocity ball 0 %d 0", speed);
        scene_run(&arena, 1);
        assert_int_equal(scene_run(&arena, 10), 0);
        assert_near(vector_length(ball_velocity(&arena, 0).linear), speed, speed / 100.0);
        arena_close(&arena);
    }
}

TEST(a_ball_that_meets_two_pegs_at_once_comes_straight_back) {
    Arena arena = scene_open("shape wall 0 -9 0 0 circle 4; shape wall 1 9 0 0 circle 4;"
                             "shape ball 0 0 -112 0 circle 11; velocity ball 0 0 0; gravity 0 800;"
                             "bounce ball wall 1");
    scene_run(&arena, 1);
    assert_int_equal(arena.begin_count, 2);
    assert_near(ball_position(&arena, 0).x, 0, 1e-6);
    assert_near(ball_position(&arena, 0).y, -112, 1e-3);
    arena_close(&arena);
}

static uint64_t work_of_a_step(bool has_faller) {
    Arena arena = scene_open("shape wall 0 0 0 0 cut 2 box 420 420 box 400 400; bounce ball * 1");
    Random random = {3};
    scene_add_balls(&arena, 300, 18, (Vector){-170, 170}, 20, "circle 4");
    for (int id = 0; id < 300; id++) {
        scene_send(&arena, "velocity ball %d %g 50", id, random_between(&random, -99, 99));
    }
    if (has_faller) {
        scene_send(&arena, "shape ball 300 0 1e8 0 circle 4; velocity ball 300 0 3.6e6");
    }
    scene_run(&arena, 0.2);
    uint64_t work = world_dynamics_work(arena.world).units;
    arena_close(&arena);
    return work;
}

TEST(one_fast_body_does_not_slow_the_others) {
    assert_true(work_of_a_step(true) < work_of_a_step(false) * 11 / 10);
}

TEST(a_jam_does_not_slow_a_free_ball) {
    Arena arena = scene_open("shape wall 0 0 0 0 cut 2 box 60 60 box 40 40; bounce ball * 1");
    scene_add_balls(&arena, 60, 8, (Vector){-14, 14}, 4, "circle 5");
    scene_send(&arena, "shape ball 60 500 0 0 circle 5; shape wall 1 600 0 0 box 10 99;"
                       "velocity ball * 600 0");
    scene_run(&arena, 0.5);
    assert_near(ball_position(&arena, 60).x, 590 - 210, 0.01);
    arena_close(&arena);
}

TEST(a_long_step_is_played_in_full) {
    Arena arena = scene_open("shape wall 0 0 10 0 box 400 20; shape ball 0 0 -110 0 circle 10;"
                             "bounce ball wall 1; gravity 0 800; velocity ball 0 0 0");
    arena_run(&arena, 1, 60000);
    assert_int_equal(arena.begin_count, 60);
    assert_near(ball_position(&arena, 0).y, -110, 0.01);
    assert_int_equal(world_take_notices(arena.world), 0);
    arena_close(&arena);
}

TEST(a_long_step_that_is_too_much_work_is_cut_short) {
    Arena arena = arena_open((WorldSettings){.torus = {{0, -1400}, {1400, 1400}}});
    Random random = {4};
    scene_add_balls(&arena, 4200, 65, (Vector){10, -10}, 21, "circle 3");
    for (int id = 0; id < 4200; id++) {
        scene_send(&arena, "velocity ball %d %g 50", id, random_between(&random, -200, 200));
    }
    scene_send(&arena, "bounce ball ball 1; shape bat 0 0 0 0 circle 0; motor bat 0 60 0");
    arena_run(&arena, 1, 10000);
    assert_int_equal(world_take_notices(arena.world), NOTICE_DROPPED_TIME);
    double before = arena_pose(&arena, arena_key(BAT, 0)).position.x;
    arena_run(&arena, 1, FRAME);
    assert_near(arena_pose(&arena, arena_key(BAT, 0)).position.x, before + 1, 1e-9);
    arena_close(&arena);
}

TEST(every_lap_of_a_fast_body_counts) {
    const double speeds[] = {7500, 30000, 123400};
    for (size_t run = 0; run < COUNT_OF(speeds); run++) {
        Arena arena = arena_open((WorldSettings){.torus = {{0, 0}, {100, 100}}, .sweep = true});
        scene_send(&arena,
                   "shape string 0 50 50 0 box 2 20; shape ball 0 0 50 0 circle 2;"
                   "velocity ball 0 %g 0",
                   speeds[run]);
        scene_run(&arena, 1);
        assert_int_equal(arena.begin_count, lround(speeds[run] / 100));
        arena_close(&arena);
    }
}

TEST(a_crushed_body_comes_out_nearby) {
    Arena arena = scene_open("shape wall 0 0 10 0 box 4000 20; shape wall 1 0 -100 0 box 60 20;"
                             "shape ball 0 6 -5 0 circle 5; gravity 0 500; bounce ball * 0.3;"
                             "motor wall 1 0 30; velocity ball 0 0 0");
    scene_run(&arena, 3.5);
    assert_near(ball_position(&arena, 0).x, 0, 100);
    arena_close(&arena);
}

TEST(a_crushed_body_is_noticed_once) {
    Arena arena =
        scene_open("shape wall 0 -20 0 0 line 2 0 0 -99 0 99; shape ball 0 0 0 0 circle 5;"
                   "shape wall 1 20 0 0 line 2 0 0 -99 0 99; bounce ball wall 0;"
                   "velocity ball 0 0 0; motor wall 0 60 0");
    scene_run(&arena, 0.45);
    assert_int_equal(world_take_notices(arena.world), 0);
    scene_run(&arena, 1);
    assert_int_equal(world_take_notices(arena.world), NOTICE_CRUSHED);
    arena_close(&arena);
}

// Two lines run right round the torus, and the balls lie in the band between them.
TEST(walls_hold_bodies_that_lap_a_torus_many_times_in_a_step) {
    const char *const geometries[] = {"circle 4", "box 9 5"};
    const double speeds[] = {1e5, 1e6, 1e8};
    for (size_t run = 0; run < 2 * COUNT_OF(speeds); run++) {
        Arena arena = arena_open((WorldSettings){.torus = {{-150, -150}, {300, 300}}});
        scene_send(&arena, "bounce ball * 0.9; shape wall 0 0 -50 0 line 2 0 -150 0 150 0;"
                           "shape wall 1 0 50 0 line 2 0 -150 0 150 0");
        scene_add_balls(&arena, 150, 25, (Vector){-144, 30}, 12, geometries[run % 2]);
        for (int step = 0; step < 5; step++) {
            scene_send(&arena, "velocity ball * %g %g", speeds[run / 2],
                       speeds[run / 2] / (1 + step));
            scene_run(&arena, 1.0 / 60);
            for (int id = 0; id < 150; id++) {
                assert_near(ball_position(&arena, id).y, 0, 50);
            }
        }
        arena_close(&arena);
    }
}

// The tips of the bar are 50 from its middle, and the ball's surface is 51.
TEST(a_wall_that_turns_far_in_one_step_leaves_alone_what_it_cannot_reach) {
    for (int turn = 60; turn <= 180; turn += 30) {
        Arena arena = scene_open("bounce ball wall 1; shape wall 0 0 0 0 line 2 0 -50 0 50 0;"
                                 "shape ball 0 0 -56 0 circle 5; velocity ball 0 0.001 0");
        scene_run(&arena, 0.1);
        scene_send(&arena, "pos wall 0 0 0 %d", turn);
        scene_run(&arena, 0.1);
        assert_near(ball_position(&arena, 0).x, 0, 0.01);
        assert_near(ball_position(&arena, 0).y, -56, 0.01);
        assert_int_equal(arena.begin_count, 0);
        arena_close(&arena);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wall_that_turns_far_in_one_step_leaves_alone_what_it_cannot_reach),
        cmocka_unit_test(walls_hold_bodies_that_lap_a_torus_many_times_in_a_step),
        cmocka_unit_test(balls_stay_in_a_turning_cage),
        cmocka_unit_test(a_maraca_keeps_its_beads_and_rattles_until_it_is_put_down),
        cmocka_unit_test(nothing_gets_out_of_random_cages),
        cmocka_unit_test(a_thrown_container_keeps_its_beads),
        cmocka_unit_test(a_heavy_body_cannot_push_a_light_one_through_a_string),
        cmocka_unit_test(a_ball_that_is_flung_into_a_corner_is_silent),
        cmocka_unit_test(the_first_move_of_a_bat_is_not_averaged_over_its_pause),
        cmocka_unit_test(a_buried_body_comes_out_of_tiles_as_if_they_were_one),
        cmocka_unit_test(a_body_slides_over_the_seams_of_tiles_and_of_a_torus),
        cmocka_unit_test(a_turning_ring_gives_a_ball_no_speed),
        cmocka_unit_test(a_ball_slides_round_a_ring_silently_and_keeps_its_speed),
        cmocka_unit_test(a_ball_that_meets_two_pegs_at_once_comes_straight_back),
        cmocka_unit_test(one_fast_body_does_not_slow_the_others),
        cmocka_unit_test(a_jam_does_not_slow_a_free_ball),
        cmocka_unit_test(a_long_step_is_played_in_full),
        cmocka_unit_test(a_long_step_that_is_too_much_work_is_cut_short),
        cmocka_unit_test(every_lap_of_a_fast_body_counts),
        cmocka_unit_test(a_crushed_body_comes_out_nearby),
        cmocka_unit_test(a_crushed_body_is_noticed_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
