// An arm that arrives as a new outline at each camera frame, under balls that lie on it.
#include "core/base/random.h"
#include "support/expect.h"
#include "support/solid_scene.h"
#include "support/text.h"

enum { BALLS = 20 };

// The top of the arm is at `top`, and it runs from x = -300 to `right`.
typedef struct {
    double top;
    double right;
    double jitter;
    bool is_ragged; // its number of points and its position change at every frame
} Arm;

static void send_arm(Arena *arena, Random *random, Arm arm) {
    int count = arm.is_ragged ? 2 + (int)random_below(random, 40) : 30;
    Vector position = {(arm.right - 300) / 2, arm.top};
    if (arm.is_ragged) {
        position.y += random_between(random, -40, 40);
    }
    Text text = {0};
    text_add(&text, "poly %d ", 2 * count);
    for (int index = 0; index < 2 * count; index++) {
        bool is_top = index < count;
        double along = (is_top ? index : 2 * count - 1 - index) / (count - 1.0);
        double y = arm.top + (is_top ? 0 : 20) + random_between(random, -1, 1) * arm.jitter;
        text_add_pair(&text, -300 + along * (arm.right + 300) - position.x, y - position.y);
    }
    arena_put(arena, arena_key(WALL, 0), (Pose){position, 0}, text.items);
    ARRAY_FREE(&text);
}

// A frame lasts a thirtieth of a second.
static void play_frame(Arena *arena, Random *random, Arm arm, int steps) {
    arena_wait(arena, 2 * FRAME / steps);
    send_arm(arena, random, arm);
    arena_step(arena);
    arena_run(arena, steps - 1, 2 * FRAME / steps);
}

static Arena balls_on_an_arm(Random *random, const char *geometry, double restitution) {
    Arena arena = arena_open((WorldSettings){.gravity = {0, 1000}});
    scene_send(&arena, "morph wall 1; upright ball 1; bounce ball wall %g", restitution);
    send_arm(&arena, random, (Arm){0, 300, 0, false});
    scene_add_balls(&arena, BALLS, BALLS, (Vector){-266, -5}, 28, geometry);
    for (int frame = 0; frame < 30; frame++) {
        play_frame(&arena, random, (Arm){0, 300, 0, false}, 2);
    }
    return arena;
}

TEST(a_rising_arm_carries_every_ball_and_tosses_it_at_its_own_speed) {
    const int steps[] = {2, 1, 8};
    for (size_t run = 0; run < 4 * COUNT_OF(steps); run++) {
        Random random = {run};
        Arena arena = balls_on_an_arm(&random, run % 4 < 2 ? "circle 5" : "box 10 10", 0);
        Arm arm = {0, 300, 0.3, run % 2};
        play_frame(&arena, &random, arm, steps[run / 4]);
        for (int frame = 1; frame <= 8; frame++) {
            arm.top = -30.0 * (frame < 8 ? frame : 7);
            play_frame(&arena, &random, arm, steps[run / 4]);
            for (int id = 0; id < BALLS; id++) {
                assert_true(ball_position(&arena, id).y < arm.top - 4);
            }
        }
        for (int id = 0; id < BALLS; id++) {
            assert_near(ball_velocity(&arena, id).linear.y, -850, 90);
        }
        assert_int_equal(world_take_notices(arena.world), 0);
        arena_close(&arena);
    }
}

TEST(a_hit_has_the_speed_of_the_surface) {
    Random random = {1};
    Arena arena = arena_open((WorldSettings){0});
    scene_send(&arena, "morph wall 1; bounce ball wall 0.5; shape string 0 90 -100 0 circle 5");
    send_arm(&arena, &random, (Arm){0, 300, 0, true});
    scene_add_balls(&arena, 1, 1, (Vector){0, -100}, 0, "circle 5");
    for (int frame = 1; frame <= 6; frame++) {
        play_frame(&arena, &random, (Arm){-20 * frame, 300, 0, true}, 2);
    }
    assert_int_equal(arena.begin_count, 2);
    for (size_t index = 0; index < arena.heard.count; index++) {
        const Event *event = &arena.heard.items[index].event;
        assert_near(event->speed, event->kind == EVENT_BEGIN ? 600 : 0, 1e-3);
    }
    assert_near(ball_velocity(&arena, 0).linear.y, -900, 1e-3);
    arena_close(&arena);
}

TEST(a_trembling_arm_is_silent) {
    Random random = {2};
    Arena arena = balls_on_an_arm(&random, "circle 5", 0.7);
    scene_send(&arena, "damping ball 2 2");
    for (int frame = 0; frame < 150; frame++) {
        play_frame(&arena, &random, (Arm){0, 300, 0.5, false}, 2);
        for (int id = 0; id < BALLS; id++) {
            assert_near(ball_position(&arena, id).y, -5, 1);
        }
    }
    assert_int_equal(arena.heard.count, BALLS);
    arena_close(&arena);
}

// A right-angled notch whose bottom is the origin, with every point up to half a unit out of place.
static void send_notch(Arena *arena, Random *random) {
    Text text = {0};
    text_add(&text, "poly 43 300 50 -300 50 ");
    for (int x = -100; x <= 100; x += 5) {
        double across = random_between(random, -0.5, 0.5);
        text_add_pair(&text, x + across, -abs(x) + random_between(random, -0.5, 0.5));
    }
    arena_put(arena, arena_key(WALL, 0), (Pose){{0, 0}, 0}, text.items);
    ARRAY_FREE(&text);
}

// A body may still slip now and then. Each may send a begin and an end in a second, on average.
TEST(a_heap_in_a_trembling_notch_goes_quiet) {
    const char *const geometries[] = {"box 10 10", "box 20 2", "line 2 1 -9 0 9 0",
                                      "ellipse 20 10"};
    for (size_t kind = 0; kind < COUNT_OF(geometries); kind++) {
        Random random = {kind};
        Arena arena =
            scene_open("gravity 0 500; bounce ball * 0.5; friction ball * 0.6 0.1; morph wall 1");
        send_notch(&arena, &random);
        scene_add_balls(&arena, 8, 1, (Vector){3, -40}, 15, geometries[kind]);
        for (int frame = 0; frame < 8 * 30; frame++) {
            arena.heard.count = frame < 5 * 30 ? 0 : arena.heard.count;
            arena_wait(&arena, FRAME);
            send_notch(&arena, &random);
            arena_step(&arena);
            arena_run(&arena, 1, FRAME);
        }
        assert_in_range(arena.heard.count, 0, 2 * 8 * 3);
        arena_close(&arena);
    }
}

TEST(an_arm_that_grows_elsewhere_leaves_a_ball_alone) {
    Random random = {3};
    Arena arena = balls_on_an_arm(&random, "circle 5", 1);
    play_frame(&arena, &random, (Arm){0, 380, 0, true}, 2);
    scene_run(&arena, 0.2);
    assert_int_equal(arena.heard.count, BALLS);
    assert_near(ball_position(&arena, 3).x, -182, 1e-3);
    assert_near(ball_position(&arena, 3).y, -5, 1e-3);
    arena_close(&arena);
}

TEST(after_a_jump_the_surface_is_swept_but_has_no_speed) {
    Random random = {4};
    Arena arena = balls_on_an_arm(&random, "circle 5", 1);
    scene_send(&arena, "jump wall 0");
    play_frame(&arena, &random, (Arm){-60, 300, 0, false}, 2);
    assert_near(ball_position(&arena, 3).y, -65, 0.01);
    assert_near(vector_length(ball_velocity(&arena, 3).linear), 0, 0.01);
    arena_close(&arena);
}

TEST(a_ball_that_a_new_part_swallows_comes_out_with_no_speed) {
    Arena arena = arena_open((WorldSettings){0});
    scene_send(&arena, "morph wall 1; bounce ball wall 1; shape wall 0 0 0 0 box 100 100");
    scene_add_balls(&arena, 1, 1, (Vector){400, -40}, 0, "circle 5");
    scene_run(&arena, 0.05);
    scene_send(&arena, "shape wall 0 0 0 0 or 2 box 100 100 map 1 0 0 1 400 0 box 100 100");
    scene_run(&arena, 0.2);
    assert_near(ball_position(&arena, 0).x, 400, 0.01);
    assert_near(ball_position(&arena, 0).y, -55, 0.01);
    assert_near(vector_length(ball_velocity(&arena, 0).linear), 0, 0);
    arena_close(&arena);
}

TEST(a_capsule_and_a_string_morph_too) {
    for (int radius = 0; radius <= 4; radius += 4) {
        Arena arena = arena_open((WorldSettings){0});
        scene_send(&arena, "morph wall 1; bounce ball wall 0");
        scene_add_balls(&arena, 1, 1, (Vector){0, -50}, 0, "circle 3");
        for (int frame = 0; frame < 6; frame++) {
            scene_send(&arena, "shape wall 0 0 0 0 line 2 %d -99 %d 99 %d", radius, -20 * frame,
                       -20 * frame);
            arena_run(&arena, 2, FRAME);
        }
        assert_near(ball_velocity(&arena, 0).linear.y, -600, 1e-3);
        arena_close(&arena);
    }
}

TEST(a_ball_lies_on_the_round_surface_of_a_capsule_that_morphs) {
    Arena arena = scene_open("morph wall 1; bounce ball wall 0; gravity 0 500");
    scene_add_balls(&arena, 1, 1, (Vector){0, -13}, 0, "circle 3");
    for (int frame = 0; frame < 20; frame++) {
        scene_send(&arena, "shape wall 0 0 0 0 line 2 10 %d 0 99 0", -99 - frame);
        arena_run(&arena, 2, FRAME);
        assert_near(ball_position(&arena, 0).y, -13, 0.1);
    }
    assert_near(ball_velocity(&arena, 0).linear.y, 0, 1);
    arena_close(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rising_arm_carries_every_ball_and_tosses_it_at_its_own_speed),
        cmocka_unit_test(a_hit_has_the_speed_of_the_surface),
        cmocka_unit_test(a_trembling_arm_is_silent),
        cmocka_unit_test(a_heap_in_a_trembling_notch_goes_quiet),
        cmocka_unit_test(an_arm_that_grows_elsewhere_leaves_a_ball_alone),
        cmocka_unit_test(after_a_jump_the_surface_is_swept_but_has_no_speed),
        cmocka_unit_test(a_ball_that_a_new_part_swallows_comes_out_with_no_speed),
        cmocka_unit_test(a_capsule_and_a_string_morph_too),
        cmocka_unit_test(a_ball_lies_on_the_round_surface_of_a_capsule_that_morphs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
