// Speeds, sweeps, exact moments and timeouts in a world, against closed forms.
#include "support/arena.h"
#include "support/expect.h"

#define BALL_KEY arena_key(BALL, 0)
#define WALL_KEY arena_key(WALL, 0)
#define ONE_SAMPLE (1000.0 / 48000)

static Pose at(double x, double y) {
    return (Pose){{x, y}, 0};
}

static double speed_now(const Arena *arena) {
    return world_velocity(arena->world, BALL_KEY, arena->now).linear.x;
}

TEST(velocity_reaches_back_past_a_bunch_of_poses) {
    Arena arena = arena_open((WorldSettings){0});
    arena_put(&arena, BALL_KEY, at(0, 0), "circle 1");
    for (int bunch = 1; bunch <= 4; bunch++) {
        arena_wait(&arena, 49.9);
        arena_move(&arena, BALL_KEY, at(10 * bunch - 5, 0));
        arena_wait(&arena, 0.1);
        arena_move(&arena, BALL_KEY, at(10 * bunch, 0));
        assert_near(speed_now(&arena), 200, 1e-6);
    }
    for (int pose = 1; pose <= 30; pose++) {
        arena_wait(&arena, 1);
        arena_move(&arena, BALL_KEY, at(40 + 3 * pose, 0));
    }
    assert_near(speed_now(&arena), 3000, 1e-6);
    arena_close(&arena);
}

TEST(a_body_comes_to_rest_only_once_it_has_been_tested) {
    Arena arena = arena_open((WorldSettings){.torus = {{0, 0}, {100, 100}}});
    arena_put(&arena, BALL_KEY, at(99, 0), "circle 1");
    arena_wait(&arena, 10);
    arena_move(&arena, BALL_KEY, at(1, 0));
    arena_wait(&arena, 19);
    assert_near(speed_now(&arena), 200, 1e-9);
    arena_wait(&arena, 500);
    assert_near(speed_now(&arena), 200, 1e-9);
    arena_step(&arena);
    assert_near(speed_now(&arena), 0, 0);
    world_jump(arena.world, BALL_KEY);
    arena_move(&arena, BALL_KEY, at(30, 0));
    assert_near(speed_now(&arena), 0, 0);
    arena_close(&arena);
}

// A box 10 wide goes from x = 0 to 100 in the step from `start` to 20 ms later.
static Arena pass_through_strings(WorldSettings settings, double start) {
    Arena arena = arena_open(settings);
    arena.now = start - 20;
    arena_step(&arena);
    arena_put(&arena, BALL_KEY, at(0, 0), "box 10 10");
    arena_put(&arena, arena_key(STRING, 0), at(65, 0), "line 2 0 0 -50 0 50");
    arena_put(&arena, arena_key(STRING, 1), at(25, 0), "line 2 0 0 -50 0 50");
    arena_run(&arena, 1, 20);
    arena_move(&arena, BALL_KEY, at(0, 0));
    arena_wait(&arena, 20);
    arena_move(&arena, BALL_KEY, at(100, 0));
    arena_step(&arena);
    return arena;
}

TEST(exact_events_come_one_step_late_even_after_ninety_days) {
    const double starts[] = {20, 90 * 86400e3};
    const double moments[] = {4, 6, 12, 14};
    for (size_t run = 0; run < COUNT_OF(starts); run++) {
        Arena arena = pass_through_strings((WorldSettings){.exact = true}, starts[run]);
        arena_wait(&arena, 20);
        assert_int_equal(arena.heard.count, 4);
        for (size_t place = 0; place < 4; place++) {
            const Heard *heard = &arena.heard.items[place];
            assert_int_equal(heard->event.b.id, place < 2 ? 1 : 0);
            assert_near(heard->time, starts[run] + 20 + moments[place], ONE_SAMPLE / 10);
            assert_near(place % 2 ? heard->event.duration : heard->event.speed,
                        place % 2 ? 2 : 5000, 1e-2);
        }
        assert_near(arena.heard.items[0].event.point.x, 25, 1e-3);
        assert_near(arena.heard.items[0].event.normal.x, 1, 1e-9);
        arena_close(&arena);
    }
}

TEST(a_forced_end_first_sends_its_own_pair_and_leaves_the_others_waiting) {
    Arena arena = pass_through_strings((WorldSettings){.exact = true}, 20);
    world_remove(arena.world, arena_key(STRING, 0), arena.now);
    arena_wait(&arena, 0);
    assert_int_equal(arena.heard.count, 2);
    assert_int_equal(arena.heard.items[1].event.b.id, 0);
    arena_wait(&arena, 20);
    assert_near(arena.heard.items[2].time, 44, ONE_SAMPLE);
    arena_close(&arena);
}

TEST(wrapping_and_jumping_sweep_nothing_in_between) {
    Arena arena = arena_open((WorldSettings){.torus = {{0, 0}, {400, 400}}, .sweep = true});
    arena_put(&arena, BALL_KEY, at(390, 50), "circle 2");
    arena_put(&arena, WALL_KEY, at(100, 50), "box 4 40");
    arena_put(&arena, arena_key(STRING, 0), at(0, 50), "line 2 0 0 -9 0 9");
    arena_run(&arena, 1, 10);
    arena_move(&arena, BALL_KEY, at(10, 50));
    arena_run(&arena, 1, 10);
    world_jump(arena.world, BALL_KEY);
    arena_move(&arena, BALL_KEY, at(150, 50));
    arena_run(&arena, 1, 10);
    assert_int_equal(arena.heard.count, 2);
    assert_ptr_equal(arena.heard.items[0].event.b.name, arena_names[STRING]);
    arena_close(&arena);
}

TEST(a_falling_ball_is_reported_at_the_moment_of_the_closed_form) {
    Arena arena = arena_open((WorldSettings){.gravity = {0, 1000}, .exact = true});
    arena_put(&arena, WALL_KEY, at(0, 310), "line 2 0 -99 0 99 0");
    arena_wait(&arena, 7);
    arena_put(&arena, BALL_KEY, at(0, 0), "circle 10");
    arena_launch(&arena, BALL_KEY, (Velocity){{0, 0}, 0});
    arena_run(&arena, 1, 13);
    arena_run(&arena, 45, 20);
    assert_near(arena.heard.items[0].time, 7 + 1000 * sqrt(0.6) + 20, ONE_SAMPLE);
    assert_near(arena.heard.items[0].event.speed, 1000 * sqrt(0.6), 1e-2);
    arena_close(&arena);
}

TEST(bodies_time_out_unless_moved_or_refreshed) {
    Arena arena = arena_open((WorldSettings){0});
    Problem problem;
    assert_true(world_set_timeout(arena.world, arena_names[BALL], 100, 0, &problem));
    arena_put(&arena, WALL_KEY, at(0, 0), "box 99 99");
    for (int id = 0; id < 3; id++) {
        arena_put(&arena, arena_key(BALL, id), at(10 * id, 0), "circle 1");
    }
    arena_step(&arena);
    arena_wait(&arena, 30);
    world_keep_alive(arena.world, arena_names[BALL], (const int32_t[]){2, 0, 7}, 3, arena.now);
    arena_wait(&arena, 30);
    arena_move(&arena, BALL_KEY, at(0, 0));
    arena_wait(&arena, 1000);
    const int ids[] = {1, 2, 0};
    const double times[] = {30, 130, 160};
    assert_int_equal(arena.heard.count, 6);
    for (int place = 0; place < 3; place++) {
        assert_int_equal(arena.heard.items[3 + place].event.a.id, ids[place]);
        assert_near(arena.heard.items[3 + place].time, times[place], 1e-9);
    }
    arena_close(&arena);
}

static void pose_from_arrays(Arena *arena, float first_x) {
    const float xs[] = {first_x, 0, 50, 0, 100, 0, 150, 0};
    const float zeros[8] = {0};
    Problem problem;
    assert_true(world_move_all(arena->world, ANY_NAME, (Column){xs, 8, false},
                               (Column){zeros, 8, false}, NULL, 4, arena->now, &problem));
    arena_step(arena);
}

TEST(arrays_that_repeat_a_pose_still_refresh_it_and_time_the_next_move) {
    Arena arena = arena_open((WorldSettings){0});
    Problem problem;
    assert_true(world_set_timeout(arena.world, arena_names[BALL], 100, 0, &problem));
    for (int id = 0; id < 4; id++) {
        arena_put(&arena, arena_key(BALL, id), at(50 * id, 0), "circle 1");
    }
    arena_put(&arena, arena_key(WALL, 2), at(7, 7), "circle 1");
    for (int step = 1; step <= 50; step++) {
        arena_wait(&arena, 10);
        pose_from_arrays(&arena, step == 50 ? 3 : 0);
    }
    assert_near(speed_now(&arena), 300, 1e-9);
    assert_near(arena_pose(&arena, arena_key(WALL, 2)).position.x, 100, 0);
    arena_wait(&arena, 99);
    assert_int_equal(world_body_count(arena.world), 5);
    arena_wait(&arena, 1);
    assert_int_equal(world_body_count(arena.world), 1);
    arena_close(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(velocity_reaches_back_past_a_bunch_of_poses),
        cmocka_unit_test(a_body_comes_to_rest_only_once_it_has_been_tested),
        cmocka_unit_test(exact_events_come_one_step_late_even_after_ninety_days),
        cmocka_unit_test(a_forced_end_first_sends_its_own_pair_and_leaves_the_others_waiting),
        cmocka_unit_test(wrapping_and_jumping_sweep_nothing_in_between),
        cmocka_unit_test(a_falling_ball_is_reported_at_the_moment_of_the_closed_form),
        cmocka_unit_test(bodies_time_out_unless_moved_or_refreshed),
        cmocka_unit_test(arrays_that_repeat_a_pose_still_refresh_it_and_time_the_next_move),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
