// Balls, bats and containers, against the closed forms of free fall and of impacts.
#include "support/arena.h"
#include "support/expect.h"

#include <stdio.h>

#define BALL_KEY arena_key(BALL, 0)
#define WALL_KEY arena_key(WALL, 0)
#define FRAME (1000.0 / 60)
#define HEXAGON "line 7 2 200 0 100 173.2 -100 173.2 -200 0 -100 -173.2 100 -173.2 200 0"

static Pose at(double x, double y) {
    return (Pose){{x, y}, 0};
}

static Arena ball_and_wall(const char *wall, double restitution, double gravity, Vector start,
                           Vector velocity) {
    Arena arena = arena_open((WorldSettings){.gravity = {0, gravity}, .exact = true});
    arena_rule(&arena, BALL, WALL, RESPONSE_BOUNCE, restitution);
    arena_put(&arena, WALL_KEY, at(0, 0), wall);
    arena_put(&arena, BALL_KEY, (Pose){start, 0}, "circle 10");
    arena_launch(&arena, BALL_KEY, (Velocity){velocity, 0});
    return arena;
}

static Vector velocity_of(const Arena *arena, BodyKey key) {
    return world_velocity(arena->world, key, arena->now).linear;
}

TEST(an_elastic_ball_keeps_its_period_for_a_thousand_bounces) {
    Arena arena = ball_and_wall("box 400 20", 1, 1000, (Vector){0, -70}, (Vector){0, 0});
    while (arena.begin_count < 1001) {
        arena_run(&arena, 1, FRAME);
    }
    double period = 2000 * sqrt(2 * 50 / 1000.0);
    assert_near(arena.heard.items[0].time, period / 2 + FRAME, 0.01);
    assert_near(arena.heard.items[2000].time - arena.heard.items[1998].time, period, period * 1e-4);
    assert_near(arena.heard.items[2000].event.speed, sqrt(2 * 50 * 1000.0), 0.05);
    arena_close(&arena);
}

static void expect_silence(Arena *arena, int steps) {
    size_t heard = arena->heard.count;
    arena_run(arena, steps, FRAME);
    assert_int_equal(arena->heard.count, heard);
    assert_true(arena_is_open(arena, BALL_KEY, WALL_KEY));
    assert_int_equal(world_take_notices(arena->world), 0);
}

TEST(a_ball_settles_at_any_scale_and_then_neither_sinks_nor_sounds) {
    const double scales[] = {0.001, 1, 10000};
    for (size_t run = 0; run < COUNT_OF(scales); run++) {
        double scale = scales[run];
        char text[64];
        Arena arena = arena_open((WorldSettings){.gravity = {0, 1000 * scale}});
        arena_rule(&arena, BALL, WALL, RESPONSE_BOUNCE, 0.7);
        (void)snprintf(text, sizeof text, "box %g %g", 400 * scale, 20 * scale);
        arena_put(&arena, WALL_KEY, at(0, 300 * scale), text);
        (void)snprintf(text, sizeof text, "circle %g", 10 * scale);
        arena_put(&arena, BALL_KEY, at(0, 0), text);
        arena_launch(&arena, BALL_KEY, (Velocity){{0, 0}, 0});
        arena_run(&arena, 300, FRAME);
        assert_near(arena.heard.items[2].event.speed / arena.heard.items[0].event.speed, 0.7, 1e-4);
        expect_silence(&arena, 1000);
        assert_near(arena_pose(&arena, BALL_KEY).position.y, 280 * scale, 2e-3 * scale);
        assert_near(velocity_of(&arena, BALL_KEY).y, 0, 1e-9 * scale);
        arena_close(&arena);
    }
}

TEST(a_ball_comes_to_a_stop_in_a_valley_of_any_angle) {
    const double heights[] = {40, 150, 200, 600};
    for (size_t run = 0; run < COUNT_OF(heights); run++) {
        char text[64];
        (void)snprintf(text, sizeof text, "line 3 0 -200 %g 0 0 200 %g", -heights[run],
                       -heights[run]);
        Arena arena = ball_and_wall(text, 0.3, 1000, (Vector){8, -90}, (Vector){0, 0});
        arena_run(&arena, 1500, FRAME);
        expect_silence(&arena, 300);
        Vector position = arena_pose(&arena, BALL_KEY).position;
        assert_near(position.x, 0, 0.1);
        assert_near(position.y, -10 * hypot(200, heights[run]) / 200, 0.1);
        assert_near(vector_length(velocity_of(&arena, BALL_KEY)), 0, 1);
        arena_close(&arena);
    }
}

static void add_balls(Arena *arena, int count, double spacing, double restitution) {
    arena_rule(arena, BALL, BALL, RESPONSE_BOUNCE, restitution);
    for (int id = 1; id <= count; id++) {
        arena_put(arena, arena_key(BALL, id), at(spacing * id - 100, -100), "circle 10");
        arena_launch(arena, arena_key(BALL, id), (Velocity){{50 - 23 * id, 0}, 0});
    }
}

TEST(balls_that_lie_against_each_other_go_silent_too) {
    Arena arena = ball_and_wall(HEXAGON, 0.5, 600, (Vector){3, -40}, (Vector){0, 0});
    add_balls(&arena, 5, 33, 0.5);
    arena_run(&arena, 2400, FRAME);
    (void)world_take_notices(arena.world);
    expect_silence(&arena, 300);
    arena_close(&arena);
}

TEST(a_row_of_overlapping_balls_comes_apart_with_no_warning) {
    Arena arena = ball_and_wall("box 1 1", 1, 0, (Vector){0, 900}, (Vector){0, 0});
    add_balls(&arena, 6, 8, 1);
    arena_run(&arena, 6, FRAME);
    assert_int_equal(world_take_notices(arena.world), 0);
    for (int id = 1; id <= 6; id++) {
        for (int other = 1; other < id; other++) {
            assert_true(fabs(arena_pose(&arena, arena_key(BALL, id)).position.x -
                             arena_pose(&arena, arena_key(BALL, other)).position.x) >= 19.9);
        }
    }
    arena_close(&arena);
}

TEST(a_ball_slides_down_a_slope_with_no_friction) {
    Arena arena =
        ball_and_wall("line 2 0 -400 -300 4000 3000", 0.5, 100, (Vector){6, -8}, (Vector){0, 0});
    arena_run(&arena, 2, FRAME);
    expect_silence(&arena, 118);
    assert_near(vector_length(velocity_of(&arena, BALL_KEY)), 100 * 0.6 * 2, 1e-3);
    arena_close(&arena);
}

// MINUTES=60 makes it the full hour.
TEST(a_fast_ball_stays_inside_a_thin_ring) {
    const char *wanted = getenv("MINUTES");
    int steps = wanted ? 3600 * (int)strtol(wanted, NULL, 10) : 1500;
    const char *rings[] = {"cut 2 circle 200 circle 199.9", HEXAGON};
    for (size_t run = 0; run < COUNT_OF(rings); run++) {
        Arena arena = ball_and_wall(rings[run], 1, 0, (Vector){31, 77}, (Vector){30000, 4000});
        for (int step = 0; step < steps; step++) {
            arena_run(&arena, 1, FRAME);
            assert_true(vector_length(arena_pose(&arena, BALL_KEY).position) < 189.91);
            arena.heard.count = 0;
        }
        assert_near(vector_length(velocity_of(&arena, BALL_KEY)), hypot(30000, 4000), 1e-3);
        assert_true(arena.begin_count > (size_t)steps);
        arena_close(&arena);
    }
}

TEST(a_ball_rides_a_turning_hexagon_quietly_at_any_rate_of_poses) {
    const int intervals[] = {16, 17, 33, 50};
    for (size_t run = 0; run < COUNT_OF(intervals); run++) {
        Arena arena = ball_and_wall(HEXAGON, 0, 1000, (Vector){0, 150}, (Vector){0, 0});
        for (int time = 1; time <= 12000; time++) {
            arena_wait(&arena, 1);
            if (time % intervals[run] == 0) {
                arena_move(&arena, WALL_KEY, (Pose){{0, 0}, time * 0.02});
            }
            if (time % 17 == 0) {
                arena_step(&arena);
                assert_true(vector_length(arena_pose(&arena, BALL_KEY).position) < 200);
            }
        }
        // It lands once. Every later begin is the hit of a corner that it has slid into.
        for (size_t index = 1; index < arena.heard.count; index++) {
            const Event *event = &arena.heard.items[index].event;
            assert_true(event->renews && event->speed > 15);
            assert_true(event->kind == EVENT_END || vector_length(event->point) > 190);
        }
        assert_in_range(arena.begin_count, 1, 15);
        assert_int_equal(world_take_notices(arena.world), 0);
        arena_close(&arena);
    }
}

TEST(a_bat_passes_on_its_own_speed_however_rarely_it_is_posed) {
    for (int steps_a_pose = 1; steps_a_pose <= 3; steps_a_pose++) {
        Arena arena = ball_and_wall("box 4 100", 0.5, 0, (Vector){95, 0}, (Vector){0, 0});
        for (int step = 1; step <= 30; step++) {
            arena_wait(&arena, 10);
            if (step % steps_a_pose == 0) {
                arena_move(&arena, WALL_KEY, at(10 * step, 0));
            }
            arena_step(&arena);
        }
        assert_near(arena.heard.items[0].event.speed, 1000, 1e-3);
        assert_near(velocity_of(&arena, BALL_KEY).x, 1500, 1e-3);
        assert_true(arena_pose(&arena, BALL_KEY).position.x > 312);
        arena_close(&arena);
    }
}

TEST(mass_follows_area_and_a_struck_ball_still_meets_the_wall) {
    Arena arena = ball_and_wall("line 2 0 200 -99 200 99", 1, 0, (Vector){100, 0}, (Vector){0, 0});
    arena_rule(&arena, BALL, BAT, RESPONSE_BOUNCE, 1);
    arena_put(&arena, arena_key(BAT, 0), at(0, 0), "circle 30");
    arena_launch(&arena, arena_key(BAT, 0), (Velocity){{1000, 0}, 0});
    // Bodies at rest lower the mean displacement, so the ball's first motion margin is too small.
    for (int id = 1; id < 50; id++) {
        arena_put(&arena, arena_key(BALL, id), at(0, 500 * id), "circle 1");
        arena_launch(&arena, arena_key(BALL, id), (Velocity){{0, 0}, 0});
    }
    arena_run(&arena, 1, 115);
    assert_near(velocity_of(&arena, arena_key(BAT, 0)).x, 800, 1e-6);
    assert_near(velocity_of(&arena, BALL_KEY).x, -1800, 1e-6);
    assert_near(arena_pose(&arena, BALL_KEY).position.x, 181, 1e-2);
    arena_close(&arena);
}

TEST(overlap_at_the_start_is_pushed_out_without_speed) {
    Arena arena = ball_and_wall("box 400 20", 1, 0, (Vector){0, -13}, (Vector){0, 0});
    arena_run(&arena, 10, FRAME);
    assert_near(arena_pose(&arena, BALL_KEY).position.y, -20, 1e-2);
    assert_near(vector_length(velocity_of(&arena, BALL_KEY)), 0, 0);
    assert_int_equal(arena.begin_count, 1);
    arena_close(&arena);
}

TEST(a_goal_sees_the_way_the_ball_really_went) {
    Arena arena =
        ball_and_wall("line 2 0 110 -500 110 500", 1, 0, (Vector){0, 0}, (Vector){2000, 2000});
    arena_put(&arena, arena_key(STRING, 0), at(0, 100), "circle 5");
    arena_put(&arena, arena_key(STRING, 1), at(50, 150), "circle 5");
    arena_run(&arena, 1, 100);
    arena_wait(&arena, 100);
    assert_int_equal(arena.heard.count, 4);
    assert_int_equal(arena.heard.items[2].event.b.id, 1);
    assert_near(arena.heard.items[2].time, 175 - 15 / hypot(2, 2), 0.01);
    arena_close(&arena);
}

TEST(a_held_ball_stays_in_the_hand) {
    Arena arena = ball_and_wall("box 1 1", 1, 1000, (Vector){500, 0}, (Vector){0, 0});
    world_hold(arena.world, BALL_KEY, true, arena.now);
    arena_run(&arena, 10, 10);
    assert_near(arena_pose(&arena, BALL_KEY).position.y, 0, 0);
    world_hold(arena.world, BALL_KEY, false, arena.now);
    arena_run(&arena, 10, 10);
    assert_near(arena_pose(&arena, BALL_KEY).position.y, 5, 1e-9);
    arena_close(&arena);
}

TEST(steering_a_driven_body_costs_it_no_way) {
    Arena arena = ball_and_wall("box 1 1", 1, 0, (Vector){500, 0}, (Vector){100, 0});
    for (int step = 1; step <= 100; step++) {
        arena_wait(&arena, 10);
        Vector position = arena_pose(&arena, BALL_KEY).position;
        arena_move(&arena, BALL_KEY, (Pose){{position.x, step}, step});
        arena_step(&arena);
    }
    assert_near(arena_pose(&arena, BALL_KEY).position.x, 600, 1e-9);
    arena_close(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_elastic_ball_keeps_its_period_for_a_thousand_bounces),
        cmocka_unit_test(a_ball_settles_at_any_scale_and_then_neither_sinks_nor_sounds),
        cmocka_unit_test(a_ball_comes_to_a_stop_in_a_valley_of_any_angle),
        cmocka_unit_test(balls_that_lie_against_each_other_go_silent_too),
        cmocka_unit_test(a_row_of_overlapping_balls_comes_apart_with_no_warning),
        cmocka_unit_test(a_ball_slides_down_a_slope_with_no_friction),
        cmocka_unit_test(a_fast_ball_stays_inside_a_thin_ring),
        cmocka_unit_test(a_ball_rides_a_turning_hexagon_quietly_at_any_rate_of_poses),
        cmocka_unit_test(a_bat_passes_on_its_own_speed_however_rarely_it_is_posed),
        cmocka_unit_test(mass_follows_area_and_a_struck_ball_still_meets_the_wall),
        cmocka_unit_test(overlap_at_the_start_is_pushed_out_without_speed),
        cmocka_unit_test(a_goal_sees_the_way_the_ball_really_went),
        cmocka_unit_test(a_held_ball_stays_in_the_hand),
        cmocka_unit_test(steering_a_driven_body_costs_it_no_way),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
