// Friction, inertia, sleep and the settings of solid bodies, against closed forms.
#include "core/base/random.h"
#include "support/expect.h"
#include "support/solid_scene.h"

#include <stdio.h>

#define FLOOR "shape wall 0 0 10 0 box 4000 20"

static double speed_of(const Arena *arena, int id) {
    return vector_length(ball_velocity(arena, id).linear);
}

// Returns the acceleration down a slope of a body that starts on it at rest.
static double slope_acceleration(const char *geometry, double degrees, double friction,
                                 double scale, double rate) {
    Arena arena = scene_open("bounce ball wall 0.3");
    Vector start = rotation_apply(rotation_from_degrees(degrees), (Vector){0, -20 * scale});
    scene_send(&arena,
               "shape wall 0 0 0 %g box %g %g; shape ball 0 %.17g %.17g %g map %g 0 0 %g 0 0 %s;"
               "velocity ball 0 0 0; friction ball wall %g; gravity 0 %g",
               degrees, 4000 * scale, 20 * scale, start.x, start.y, degrees, scale, scale, geometry,
               friction, 500 * scale);
    arena_run(&arena, (int)rate, 1000 / rate);
    double acceleration = speed_of(&arena, 0) / scale;
    assert_int_equal(arena.heard.count, 1);
    arena_close(&arena);
    return acceleration;
}

TEST(a_disc_rolls_and_a_box_slides_down_a_slope_at_any_scale_and_rate) {
    const Vector runs[] = {{1, 60}, {1e-3, 60}, {1e3, 60}, {1, 20}, {1, 1000}};
    double sliding = 500 * (0.5 - 0.3 * sqrt(0.75));
    for (size_t run = 0; run < COUNT_OF(runs); run++) {
        double scale = runs[run].x;
        double rate = runs[run].y;
        assert_near(slope_acceleration("circle 10", 30, 0.6, scale, rate), 500.0 / 3, 0.5);
        assert_near(slope_acceleration("circle 10", 30, 0, scale, rate), 250, 0.5);
        assert_near(slope_acceleration("box 40 20", 30, 0.3, scale, rate), sliding, 0.5);
    }
}

TEST(inertia_follows_the_shape) {
    // A ring with radii of 10 and 8 has I = 0.82 m r^2.
    assert_near(slope_acceleration("cut 2 circle 10 circle 8", 30, 1, 1, 60), 250 / 1.82, 3);
    const char *table = "poly 8 -20 10 -20 -10 20 -10 20 10 15 10 15 0 -15 0 -15 10";
    assert_near(slope_acceleration(table, 30, 0.3, 1, 60), 500 * (0.5 - 0.3 * sqrt(0.75)), 1);
}

TEST(a_box_holds_on_a_slope_without_creeping) {
    Arena arena = scene_open("shape wall 0 0 0 0 box 400 20; shape ball 0 0 -20 0 box 40 20;"
                             "bounce ball wall 0; friction ball wall 0.6; velocity ball 0 0 0;"
                             "gravity 250 433");
    scene_run(&arena, 10);
    assert_near(ball_position(&arena, 0).x, 0, 0.02);
    assert_true(scene_is_still(&arena));
    arena_close(&arena);
}

TEST(rolling_resistance_stops_a_ball) {
    Arena arena = scene_open(FLOOR "; shape ball 0 0 -10 0 circle 10; bounce ball wall 0;"
                                   "friction ball wall 1 0.03; gravity 0 500");
    scene_send(&arena, "velocity ball 0 50 0 %g", 5 / RADIANS_PER_DEGREE);
    scene_run(&arena, 7);
    // It slows at 2/3 ROLL g.
    assert_near(ball_position(&arena, 0).x, 50 * 50 / (2 * 10.0), 2);
    assert_true(scene_is_still(&arena));
    arena_close(&arena);
}

TEST(a_tilted_body_tumbles_flat_if_it_has_friction) {
    const char *const geometries[] = {"box 40 20", "map 1 0 0 1 50 0 box 40 20", "ellipse 60 20",
                                      "line 2 10 -20 0 20 0",
                                      "poly 5 -20 -10 0 -5 20 -10 20 10 -20 10"};
    for (size_t run = 0; run < COUNT_OF(geometries); run++) {
        Arena arena =
            scene_open(FLOOR "; bounce ball wall 0.2; friction ball wall 0.5 0.2; gravity 0 500");
        scene_send(&arena, "shape ball 0 0 -70 30 %s; velocity ball 0 0 0", geometries[run]);
        scene_run(&arena, 8);
        assert_near(shorter_turn(2 * arena_pose(&arena, arena_key(BALL, 0)).angle), 0, 4);
        assert_near(ball_position(&arena, 0).y, -10, 0.1);
        assert_true(scene_is_still(&arena));
        arena_close(&arena);
    }
}

TEST(a_contact_turns_neither_an_upright_body_nor_a_smooth_disc) {
    Arena arena =
        scene_open(FLOOR "; shape ball 0 0 -70 30 box 40 20; shape bat 1 99 -30 0 circle 9;"
                         "bounce * wall 0.2; gravity 0 500; velocity ball 0 0 0; upright ball 1;"
                         "friction ball * 1; velocity bat 1 0 0 1");
    scene_run(&arena, 3);
    assert_near(arena_pose(&arena, arena_key(BALL, 0)).angle, 30, 0);
    assert_near(arena_pose(&arena, arena_key(BAT, 1)).angle, 3, 1e-5);
    arena_close(&arena);
}

TEST(a_body_with_friction_turns_about_its_centroid) {
    Arena arena = scene_open("shape ball 0 0 0 0 map 1 0 0 1 50 0 box 10 10; friction ball * 0;"
                             "velocity ball 0 0 0 90");
    scene_run(&arena, 1);
    assert_near(ball_position(&arena, 0).x, 50, 1e-9);
    assert_near(ball_position(&arena, 0).y, -50, 1e-9);
    arena_close(&arena);
}

static Arena stack_of_ten(void) {
    Arena arena = scene_open(FLOOR "; bounce ball * 0.2; friction ball * 0.6; gravity 0 500");
    scene_add_balls(&arena, 10, 1, (Vector){0, -10}, 20, "box 20 20");
    scene_run(&arena, 2);
    assert_true(scene_is_still(&arena));
    return arena;
}

TEST(a_stack_sleeps_with_its_contacts_open_until_its_support_goes) {
    Arena arena = stack_of_ten();
    assert_near(ball_position(&arena, 9).y, -190, 2);
    assert_near(ball_position(&arena, 9).x, 0, 1);
    assert_int_equal(arena.begin_count, 10);
    assert_int_equal(scene_run(&arena, 5), 0);
    scene_send(&arena, "remove ball 0");
    scene_run(&arena, 3);
    assert_near(ball_position(&arena, 9).y, -170, 2);
    scene_send(&arena, "remove * *");
    arena_wait(&arena, 0);
    assert_int_equal(arena.heard.count, 2 * arena.begin_count);
    arena_close(&arena);
}

TEST(whatever_disturbs_a_stack_wakes_it) {
    const char *const messages[] = {"pos wall 0 0 40 0",
                                    "remove wall 0",
                                    "gravity 0 -500",
                                    "shape wall 0 0 10 0 box 4000 2",
                                    "motor wall 0 0 30",
                                    "velocity ball 0 900 0",
                                    "shape ball 10 -99 -15 0 circle 12; velocity ball 10 3000 0"};
    for (size_t run = 0; run < COUNT_OF(messages); run++) {
        Arena arena = stack_of_ten();
        scene_send(&arena, "%s", messages[run]);
        scene_run(&arena, 1.5);
        assert_true(fabs(ball_position(&arena, 9).y + 190) > 5);
        arena_close(&arena);
    }
}

TEST(a_sleeper_that_is_hit_does_not_meet_a_body_that_was_removed) {
    Arena arena = scene_open("bounce ball * 1; shape wall 0 0 30 0 box 50 50");
    scene_add_balls(&arena, 20, 20, (Vector){0, -1}, 900, "circle 5");
    scene_send(&arena, "shape ball 20 -105 -1 0 circle 5; velocity ball 20 100 0");
    scene_run(&arena, 0.9);
    scene_send(&arena, "remove wall 0");
    scene_run(&arena, 0.5);
    assert_near(ball_velocity(&arena, 0).linear.x, 100, 1e-9);
    arena_close(&arena);
}

// The ball is near the wall when it stops being free, and touches it before it is free again.
TEST(a_contact_that_began_while_nothing_was_free_begins_only_once) {
    const char *const ways[] = {"fix ball 0; pos ball 0 0 -4.9",
                                "remove ball 0; shape ball 0 0 -4.9 0 circle 5"};
    for (size_t way = 0; way < COUNT_OF(ways); way++) {
        Arena arena = scene_open("bounce ball wall 0; shape wall 0 0 10 0 box 100 20;"
                                 "shape ball 0 0 -5.3 0 circle 5; velocity ball 0 1 0");
        scene_run(&arena, 0.1);
        scene_send(&arena, "%s", ways[way]);
        scene_run(&arena, 0.1);
        assert_int_equal(arena.begin_count, 1);
        scene_send(&arena, "gravity 0 500; velocity ball 0 0 0");
        scene_run(&arena, 1);
        assert_int_equal(arena.begin_count, 1);
        assert_int_equal(arena.heard.count, 1);
        arena_close(&arena);
    }
}

TEST(a_contact_carries_the_weight_above_it) {
    Arena arena = stack_of_ten();
    Event event;
    assert_true(world_measure(arena.world, arena_key(BALL, 0), arena_key(WALL, 0), FIELDS_DETAIL,
                              arena.now, &event));
    assert_near(event.impulse, 10 * 400 * 500, 6e4);
    arena_close(&arena);
}

TEST(a_slow_body_that_nothing_slows_never_sleeps) {
    Arena arena = scene_open(FLOOR "; shape ball 0 0 -10 0 circle 10; bounce ball wall 0;"
                                   "gravity 0 500; velocity ball 0 0.1 0");
    scene_run(&arena, 10);
    assert_near(ball_position(&arena, 0).x, 1, 1e-6);
    arena_close(&arena);
}

typedef struct {
    Vector momentum;
    double energy;
} Totals;

// Even ids are discs of radius 5, and odd ones are squares of side 8.
static Totals totals_of(const Arena *arena, int count, double gravity) {
    Totals totals = {{0, 0}, 0};
    for (int id = 0; id < count; id++) {
        Velocity velocity = ball_velocity(arena, id);
        double mass = id % 2 ? 64 : 25 * PI;
        double inertia = mass * (id % 2 ? 64.0 / 6 : 12.5);
        double spin = velocity.spin * RADIANS_PER_DEGREE;
        totals.momentum = vector_add_scaled(totals.momentum, velocity.linear, mass);
        totals.energy += (mass * vector_square(velocity.linear) + inertia * spin * spin) / 2 -
                         mass * gravity * ball_position(arena, id).y;
    }
    return totals;
}

static void add_mixture(Arena *arena, int count) {
    Random random = {5};
    for (int id = 0; id < count; id++) {
        double across = random_between(&random, -200, 200);
        scene_send(arena, "shape ball %d %d %d 0 %s; velocity ball %d %g %g", id, id % 6 * 16 - 40,
                   -20 - id / 6 * 16, id % 2 ? "box 8 8" : "circle 5", id, across,
                   random_between(&random, -200, 200));
    }
}

TEST(momentum_is_kept_on_a_torus) {
    Arena arena = arena_open((WorldSettings){.torus = {{-50, -100}, {100, 100}}});
    scene_send(&arena, "bounce ball ball 0.6; friction ball ball 0.5 0.1");
    add_mixture(&arena, 30);
    Totals before = totals_of(&arena, 30, 0);
    assert_true(scene_run(&arena, 3) > 200);
    Totals after = totals_of(&arena, 30, 0);
    // Each body has a momentum of about 10,000, which the solver rounds to a float.
    assert_near(after.momentum.x, before.momentum.x, 0.02);
    assert_near(after.momentum.y, before.momentum.y, 0.02);
    assert_true(after.energy < before.energy / 4);
    arena_close(&arena);
}

#define BOX_CAGE "shape wall 0 0 -100 0 cut 2 box 140 240 box 120 200"

TEST(an_elastic_gas_keeps_its_energy) {
    const char *const settings[] = {"gravity 0 0", "gravity 0 0; friction ball * 0"};
    for (size_t run = 0; run < COUNT_OF(settings); run++) {
        Arena arena = scene_open(BOX_CAGE "; bounce ball * 1");
        scene_send(&arena, "%s", settings[run]);
        add_mixture(&arena, 30);
        double before = totals_of(&arena, 30, 0).energy;
        assert_true(scene_run(&arena, 3) > 500);
        assert_near(totals_of(&arena, 30, 0).energy / before, 1, 1e-6);
        arena_close(&arena);
    }
}

TEST(energy_never_rises_in_a_still_container) {
    Arena arena =
        scene_open(BOX_CAGE "; bounce ball * 0.7; friction ball * 0.4 0.05; gravity 0 500");
    add_mixture(&arena, 36);
    double start = totals_of(&arena, 36, 500).energy;
    double least = start;
    for (int step = 0; step < 360; step++) {
        arena_run(&arena, 1, FRAME);
        double energy = totals_of(&arena, 36, 500).energy;
        // The contacts are stiff springs, which store a very little.
        assert_near(greater(energy - least, 0), 0, 5e-4 * start);
        least = lesser(least, energy);
    }
    assert_true(scene_is_still(&arena));
    arena_close(&arena);
}

TEST(a_heap_falls_still_and_silent) {
    const char *const runs[][2] = {{"circle 5", "gravity 0 500"},
                                   {"circle 5", "gravity 0 500; friction ball * 0.6 0.1"},
                                   {"box 10 10", "gravity 0 500; friction ball * 0.6 0.1"}};
    for (size_t run = 0; run < COUNT_OF(runs); run++) {
        Arena arena = scene_open("bounce ball * 0.3; shape wall 0 0 0 0 line 6 2 -90 -200 -90 -60 "
                                 "-40 0 40 0 90 -60 90 -200");
        scene_send(&arena, "%s", runs[run][1]);
        scene_add_balls(&arena, 100, 10, (Vector){-57, -70}, 13, runs[run][0]);
        scene_run(&arena, 5);
        assert_int_equal(scene_run(&arena, 1), 0);
        assert_true(scene_is_still(&arena));
        for (int id = 0; id < 100; id++) {
            assert_true(ball_position(&arena, id).y < -6.9 &&
                        fabs(ball_position(&arena, id).x) < 84);
        }
        arena_close(&arena);
    }
}

TEST(a_light_body_holds_up_a_heavy_one) {
    const char *const runs[][2] = {
        {"box 10 10", "box 100 100"}, {"box 10 10", "box 900 100"}, {"circle 5", "box 100 100"}};
    for (size_t run = 0; run < COUNT_OF(runs); run++) {
        Arena arena = scene_open(FLOOR "; bounce ball * 0.3; gravity 0 500");
        scene_send(&arena, "shape ball 0 0 -5 0 %s; shape ball 1 0 -80 0 %s; velocity ball * 0 0",
                   runs[run][0], runs[run][1]);
        scene_run(&arena, 3);
        assert_near(ball_position(&arena, 1).y, -60, 0.5);
        assert_true(scene_is_still(&arena));
        arena_close(&arena);
    }
}

TEST(momentum_is_kept_when_a_heavy_ball_squeezes_out_a_light_one) {
    Arena arena =
        scene_open(FLOOR "; bounce ball * 0.3; gravity 0 500; shape ball 0 0 -5 0 circle 5;"
                         "shape ball 1 3 -80 0 circle 50; velocity ball * 0 0");
    scene_run(&arena, 3);
    double light = ball_velocity(&arena, 0).linear.x;
    assert_true(light < -50);
    assert_near(light + 100 * ball_velocity(&arena, 1).linear.x, 0, 1e-2);
    arena_close(&arena);
}

TEST(a_stack_stands_under_strong_gravity) {
    Arena arena = scene_open(FLOOR "; bounce ball * 0.3; friction ball * 0.6; gravity 0 5000");
    scene_add_balls(&arena, 10, 1, (Vector){0, -5}, 10.2, "box 10 10");
    scene_run(&arena, 2);
    assert_near(ball_position(&arena, 9).y, -95, 1);
    assert_true(scene_is_still(&arena));
    arena_close(&arena);
}

TEST(the_hand_cannot_press_a_stack_into_the_floor) {
    Arena arena = scene_open(FLOOR "; bounce ball * 0.3; friction ball * 0.6; gravity 0 500");
    scene_add_balls(&arena, 5, 1, (Vector){0, -10}, 20, "box 20 20");
    scene_run(&arena, 1);
    scene_send(&arena, "grasp ball 4");
    for (int step = 1; step <= 60; step++) {
        world_pull(arena.world, arena_key(BALL, 4), (Vector){0, 2 * step - 90}, arena.now);
        arena_run(&arena, 1, FRAME);
        assert_true(ball_position(&arena, 0).y < -9.5 && speed_of(&arena, 2) < 300);
    }
    assert_int_equal(world_take_notices(arena.world), 0);
    arena_close(&arena);
}

TEST(curved_bodies_make_a_quiet_heap) {
    Arena arena =
        scene_open(BOX_CAGE "; bounce ball * 0.3; friction ball * 0.6 0.2; gravity 0 500");
    scene_add_balls(&arena, 4, 1, (Vector){0, -10}, 30, "ellipse 50 20");
    scene_run(&arena, 4);
    assert_true(scene_is_still(&arena));
    arena_close(&arena);
}

TEST(a_ball_bounces_off_one_that_sleeps_on_the_floor) {
    Arena arena = scene_open(FLOOR "; bounce ball * 1; gravity 0 500");
    scene_add_balls(&arena, 3, 1, (Vector){0, -5}, 10, "circle 5");
    scene_run(&arena, 2);
    scene_send(&arena, "shape ball 3 0 -135 0 circle 5; velocity ball 3 0 0");
    scene_run(&arena, 2 * sqrt(2 * 100 / 500.0));
    assert_near(ball_position(&arena, 3).y, -135, 3);
    arena_close(&arena);
}

TEST(a_cradle_passes_the_hit_along) {
    const char *const settings[] = {"gravity 0 0", FLOOR "; gravity 0 500"};
    for (size_t run = 0; run < COUNT_OF(settings); run++) {
        Arena arena = scene_open("bounce ball * 1");
        scene_send(&arena, "%s", settings[run]);
        scene_add_balls(&arena, 5, 5, (Vector){0, -10}, 20, "circle 10");
        scene_send(&arena, "shape ball 5 -330 -10 0 circle 10; velocity ball 5 300 0");
        scene_run(&arena, 1.5);
        for (int id = 0; id < 6; id++) {
            assert_near(ball_velocity(&arena, id).linear.x, id == 4 ? 300 : 0, 0.1);
        }
        arena_close(&arena);
    }
}

TEST(damping_and_the_speed_limit_hold_for_later_bodies) {
    Arena arena = scene_open("damping ball 2 0.5; maxspeed bat 40; gravity 0 100;"
                             "shape ball 0 0 0 0 circle 1; velocity ball 0 100 0 90;"
                             "shape bat 0 0 0 0 circle 1; velocity bat 0 0 0");
    scene_run(&arena, 1);
    assert_near(ball_velocity(&arena, 0).linear.x, 100 * exp(-2), 1e-9);
    assert_near(ball_velocity(&arena, 0).linear.y, 50 * (1 - exp(-2)), 1e-9);
    assert_near(ball_velocity(&arena, 0).spin, 90 * exp(-0.5), 1e-9);
    assert_near(ball_position(&arena, 0).x, 50 * (1 - exp(-2)), 5e-3);
    assert_near(arena_pose(&arena, arena_key(BAT, 0)).position.y, 8 + 24, 1e-3);
    arena_close(&arena);
}

TEST(a_motor_keeps_its_pace_and_carries_what_lies_on_it) {
    Arena arena = scene_open(FLOOR "; shape ball 0 0 -10 0 box 40 20; bounce ball wall 0;"
                                   "friction ball wall 1; gravity 0 500; velocity ball 0 0 0;"
                                   "motor wall 0 50 -10");
    assert_int_equal(scene_run(&arena, 2), 1);
    assert_near(arena_pose(&arena, arena_key(WALL, 0)).position.x, 100, 1e-9);
    assert_near(arena_pose(&arena, arena_key(WALL, 0)).position.y, -10, 1e-9);
    assert_near(ball_velocity(&arena, 0).linear.x, 50, 0.01);
    assert_near(ball_position(&arena, 0).y, -30, 0.01);
    arena_close(&arena);
}

TEST(the_timescale_slows_and_pauses_the_world) {
    Arena arena = scene_open("shape ball 0 0 0 0 circle 5; velocity ball 0 0 0; gravity 0 100;"
                             "shape wall 0 -50 0 0 box 2 400; bounce ball wall 1");
    world_set_timescale(arena.world, 0.5);
    scene_run(&arena, 2);
    assert_near(ball_position(&arena, 0).y, 50, 1e-9);
    world_set_timescale(arena.world, 0);
    for (int step = 1; step <= 10; step++) {
        arena_wait(&arena, FRAME);
        scene_send(&arena, "pos wall 0 %d 0", 20 * step - 50);
        arena_step(&arena);
    }
    assert_near(ball_position(&arena, 0).x, 156, 0.01);
    assert_near(ball_position(&arena, 0).y, 50, 1e-9);
    assert_near(ball_velocity(&arena, 0).linear.x, 0, 0);
    assert_near(ball_velocity(&arena, 0).linear.y, 100, 1e-9);
    assert_near(arena.heard.items[0].event.speed, 0, 0);
    arena_close(&arena);
}

TEST(a_body_that_leaves_the_bounds_is_removed) {
    Arena arena = scene_open("shape ball 7 0 0 0 circle 5; velocity ball 7 60 0;"
                             "shape wall 0 50 0 0 box 20 20; shape wall 1 999 0 0 box 1 1");
    world_set_bounds(arena.world, &(Bounds){{-50, -50}, {50.5, 50}});
    BodyKey key;
    arena_run(&arena, 50, FRAME);
    assert_false(world_take_departure(arena.world, &key));
    arena_run(&arena, 1, FRAME);
    assert_true(world_take_departure(arena.world, &key));
    assert_int_equal(key.id, 7);
    assert_int_equal(arena.heard.count, 2);
    assert_int_equal(world_body_count(arena.world), 2);
    arena_close(&arena);
}

TEST(a_grasped_body_stays_out_of_walls_and_is_thrown) {
    Arena arena =
        scene_open("shape ball 0 0 0 0 circle 5; shape wall 0 50 0 0 line 2 0 0 -999 0 999;"
                   "bounce ball wall 1");
    BodyKey key = arena_key(BALL, 0);
    scene_send(&arena, "grasp ball 0");
    for (int step = 1; step <= 30; step++) {
        arena_wait(&arena, FRAME);
        world_pull(arena.world, key, (Vector){40 * step, 2 * step}, arena.now);
        arena_step(&arena);
        assert_true(ball_position(&arena, 0).x < 45.1);
    }
    assert_near(ball_position(&arena, 0).y, 60, 0.01);
    assert_int_equal(arena.begin_count, 1);
    for (int step = 1; step <= 10; step++) {
        arena_wait(&arena, FRAME);
        world_pull(arena.world, key, (Vector){-10 * step, 60}, arena.now);
        arena_step(&arena);
    }
    world_throw(arena.world, key, arena.now);
    scene_run(&arena, 1);
    assert_near(ball_position(&arena, 0).x, -700, 0.01);
    arena_close(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_disc_rolls_and_a_box_slides_down_a_slope_at_any_scale_and_rate),
        cmocka_unit_test(inertia_follows_the_shape),
        cmocka_unit_test(a_box_holds_on_a_slope_without_creeping),
        cmocka_unit_test(rolling_resistance_stops_a_ball),
        cmocka_unit_test(a_tilted_body_tumbles_flat_if_it_has_friction),
        cmocka_unit_test(a_contact_turns_neither_an_upright_body_nor_a_smooth_disc),
        cmocka_unit_test(a_body_with_friction_turns_about_its_centroid),
        cmocka_unit_test(a_stack_sleeps_with_its_contacts_open_until_its_support_goes),
        cmocka_unit_test(whatever_disturbs_a_stack_wakes_it),
        cmocka_unit_test(a_sleeper_that_is_hit_does_not_meet_a_body_that_was_removed),
        cmocka_unit_test(a_contact_that_began_while_nothing_was_free_begins_only_once),
        cmocka_unit_test(a_contact_carries_the_weight_above_it),
        cmocka_unit_test(a_slow_body_that_nothing_slows_never_sleeps),
        cmocka_unit_test(momentum_is_kept_on_a_torus),
        cmocka_unit_test(an_elastic_gas_keeps_its_energy),
        cmocka_unit_test(energy_never_rises_in_a_still_container),
        cmocka_unit_test(a_heap_falls_still_and_silent),
        cmocka_unit_test(a_light_body_holds_up_a_heavy_one),
        cmocka_unit_test(momentum_is_kept_when_a_heavy_ball_squeezes_out_a_light_one),
        cmocka_unit_test(a_stack_stands_under_strong_gravity),
        cmocka_unit_test(the_hand_cannot_press_a_stack_into_the_floor),
        cmocka_unit_test(curved_bodies_make_a_quiet_heap),
        cmocka_unit_test(a_ball_bounces_off_one_that_sleeps_on_the_floor),
        cmocka_unit_test(a_cradle_passes_the_hit_along),
        cmocka_unit_test(damping_and_the_speed_limit_hold_for_later_bodies),
        cmocka_unit_test(a_motor_keeps_its_pace_and_carries_what_lies_on_it),
        cmocka_unit_test(the_timescale_slows_and_pauses_the_world),
        cmocka_unit_test(a_body_that_leaves_the_bounds_is_removed),
        cmocka_unit_test(a_grasped_body_stays_out_of_walls_and_is_thrown),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
