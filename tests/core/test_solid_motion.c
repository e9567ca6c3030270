// How solid bodies of every kind move and come to rest. Expected values are closed forms.
#include "support/expect.h"
#include "support/solid_parts.h"
#include "support/trial.h"

#include <string.h>

static void fall_and_rest(Trial *trial) {
    SEND(trial, FLOOR RULES "shape ball 0 0 -40 20 %s; velocity ball 0 30 0", trial->geometry);
    EXPECT(trial, trial_sleeps_within(trial, 6));
    EXPECT(trial, arena_is_open(&trial->arena, arena_key(BALL, 0), arena_key(WALL, 0)));
    EXPECT_BETWEEN(trial, trial_place_on_wall(trial, 0).y, -21, -10);
    trial->worst_work = trial->arena.heard.count = 0;
    trial_run(trial, 1);
    EXPECT(trial, trial->worst_work == 0 && trial->arena.heard.count == 0);
}

TEST(any_body_comes_to_rest_in_contact_and_then_costs_nothing) {
    TRY_GEOMETRIES(fall_and_rest, beads);
}

static void bounce_elastically(Trial *trial) {
    SEND(trial,
         "shape wall 0 0 0 0 cut 2 box 220 220 box 200 200; bounce ball * 1;"
         "shape ball 0 0 0 0 %s; velocity ball 0 250 150 360",
         trial->geometry);
    double energy = trial_energy(trial, 1);
    EXPECT_BETWEEN(trial, trial_run(trial, 20), 4, INFINITY);
    EXPECT_NEAR(trial, trial_energy(trial, 1) / energy, 1, 1e-3);
    trial_expect_inside(trial, 1);
}

TEST(any_elastic_body_keeps_its_energy) {
    TRY_GEOMETRIES(bounce_elastically, beads);
}

// The lowest point of each geometry is 10 below its position, and straight below its centroid.
static const char *const balanced[] = {"circle 10",
                                       "box 30 20",
                                       "ellipse 40 20",
                                       "line 2 10 -9 0 9 0",
                                       "cut 2 circle 10 circle 7",
                                       "poly 5 -9 10 -9 -9 0 2 9 -9 9 10",
                                       "line 2 0 -9 10 9 10"};

// An ellipse that bounces on its side is unstable, and would soon tumble.
static void steady_an_ellipse(Trial *trial) {
    SEND(trial, "upright ball %d", strstr(trial->geometry, "ellipse") != NULL);
}

static void keep_tempo(Trial *trial) {
    steady_an_ellipse(trial);
    SEND(trial,
         FLOOR "exact 1; gravity 0 500; bounce ball * 1; shape ball 0 0 -50 0 %s;"
               "velocity ball 0 0 0",
         trial->geometry);
    EXPECT(trial, trial_run(trial, 3) == 4);
    for (size_t hit = 0; hit < 4 && !trial->has_failed; hit++) {
        EXPECT_NEAR(trial, trial->arena.heard.items[2 * hit].time - FRAME, 400 + 800.0 * hit, 3);
        EXPECT_NEAR(trial, trial_speed_of_begin(trial, hit), 200, 0.2);
    }
}

TEST(any_elastic_body_keeps_its_tempo) {
    TRY_GEOMETRIES(keep_tempo, balanced);
}

static void take_long_step(Trial *trial) {
    steady_an_ellipse(trial);
    SEND(trial,
         FLOOR "gravity 0 500; bounce ball * 1; shape ball 0 0 -50 0 %s; velocity ball 0 0 0",
         trial->geometry);
    trial_step(trial, 3400);
    EXPECT(trial, trial->arena.begin_count == 4);
    EXPECT_NEAR(trial, trial_pose(trial, BALL, 0).position.y, -40, 1);
}

TEST(a_long_step_plays_every_hit_of_any_body) {
    TRY_GEOMETRIES(take_long_step, balanced);
}

static void swing_bat(Trial *trial) {
    SEND(trial,
         "shape wall 0 0 30 0 box 200 20; bounce ball * 1; shape ball 0 0 0 0 %s;"
         "velocity ball 0 0 0",
         trial->geometry);
    trial_run(trial, 1);
    SEND(trial, "pos wall 0 0 10");
    EXPECT(trial, trial_run(trial, 0.1) == 1);
    EXPECT_NEAR(trial, trial_speed_of_begin(trial, 0), 1200, 1);
    EXPECT_NEAR(trial, trial_velocity(trial, 0).linear.y, -2400, 2);
}

TEST(the_first_move_of_a_bat_hits_any_body_at_the_speed_of_one_step) {
    TRY_GEOMETRIES(swing_bat, balanced);
}

static void ride_lift(Trial *trial) {
    SEND(trial, FLOOR RULES "shape ball 0 0 -10 0 %s; velocity ball 0 0 0", trial->geometry);
    trial_run(trial, 0.25);
    trial->arena.heard.count = 0;
    for (int step = 1; step <= 120; step++) {
        double height = 20 * (1 - cos(step * PI / 60));
        SEND(trial, "pos wall 0 %g %g", height, 10 - height);
        trial_step(trial, FRAME);
    }
    EXPECT(trial, trial->arena.heard.count == 0);
}

TEST(any_body_rides_a_lift_in_silence) {
    TRY_GEOMETRIES(ride_lift, balanced);
}

static void slide_into_sides(Trial *trial) {
    SEND(trial,
         "shape wall 0 0 0 0 cut 2 box 420 420 box 400 400; gravity 0 980; upright ball 1;"
         "bounce ball wall 0.8; shape ball 0 0 190 0 %s; velocity ball 0 300 0",
         trial->geometry);
    trial_run(trial, 0.2);
    trial->arena.heard.count = 0;
    EXPECT(trial, trial_run(trial, 4.5) == 3 && trial->arena.heard.count == 6);
    for (size_t hit = 0; hit < 3 && !trial->has_failed; hit++) {
        const Heard *heard = &trial->arena.heard.items[2 * hit];
        EXPECT(trial, heard->event.kind == EVENT_END && heard->time == heard[1].time);
        EXPECT_NEAR(trial, trial_speed_of_begin(trial, hit), 300 * pow(0.8, (double)hit), 1);
        EXPECT_NEAR(trial, heard[1].event.normal.x, hit % 2 ? -1 : 1, 0.01);
    }
}

TEST(a_body_that_slides_into_the_side_of_its_box_ends_and_begins_again) {
    TRY_GEOMETRIES(slide_into_sides, balanced);
}

// A rod that falls over about its foot lands with its tip at the square root of 3 g L, or 387.
static void fall_flat(Trial *trial) {
    SEND(trial, FLOOR RULES "bounce ball * 0; shape ball 0 0 -53 10 %s; velocity ball 0 0 0",
         trial->geometry);
    trial_run(trial, 0.5);
    trial->arena.heard.count = 0;
    EXPECT_BETWEEN(trial, trial_run(trial, 2), 1, 2);
    EXPECT_BETWEEN(trial, trial_speed_of_begin(trial, 0), 300, 400);
}

TEST(a_plank_that_falls_flat_begins_again_at_the_slap) {
    static const char *const planks[] = {"box 6 100", "line 2 3 0 -47 0 47", "line 2 0 0 -50 0 50",
                                         "cut 2 box 6 100 box 2 50"};
    TRY_GEOMETRIES(fall_flat, planks);
}

static void pinch(Trial *trial) {
    SEND(trial,
         FLOOR "bounce ball * 0; free ball 1; shape ball 0 0 -2 0 %s;"
               "shape ball 1 0 -43 0 box 60 60; velocity ball 1 0 900",
         trial->geometry);
    EXPECT_BETWEEN(trial, trial_run(trial, 0.25), 2, 6);
}

TEST(a_light_body_that_is_pinched_against_a_wall_begins_only_a_few_times) {
    static const char *const crumbs[] = {"circle 1", "box 3 2"};
    TRY_GEOMETRIES(pinch, crumbs);
}

static void count_begins_in_crowd(Trial *trial) {
    enum { COUNT = 30 };
    SEND(trial,
         "shape wall 0 0 0 0 cut 2 box 160 140 box 132 112; bounce ball * 0.9; gravity 0 500");
    scene_add_balls(&trial->arena, COUNT, 6, (Vector){-54, 44}, 21.6, trial->geometry);
    trial_run(trial, 0.5);
    for (int step = 1; step <= 40; step++) {
        int begins[COUNT][COUNT] = {{0}};
        trial->arena.heard.count = 0;
        SEND(trial, "pos wall 0 %g 0", 10 * sin(step * 0.6));
        trial_step(trial, FRAME);
        for (size_t index = 0; index < trial->arena.heard.count; index++) {
            const Event *event = &trial->arena.heard.items[index].event;
            int other = event->b.name == arena_names[BALL] ? event->b.id : event->a.id;
            begins[event->a.id][other] += event->kind == EVENT_BEGIN;
            EXPECT_BETWEEN(trial, begins[event->a.id][other], 0, 1);
        }
    }
    EXPECT_BETWEEN(trial, trial->arena.begin_count, 100, INFINITY);
}

TEST(a_pair_in_a_crowd_begins_at_most_once_in_a_step) {
    static const char *const geometries[] = {"circle 10.5", "box 20 20"};
    TRY_GEOMETRIES(count_begins_in_crowd, geometries);
}

// The bar is 60 by 10, and meets a peg 20 from its centroid at a speed of 100.
static void hit_off_centre(Trial *trial) {
    bool is_shifted = trial->geometry[0] == 'm';
    SEND(trial,
         "shape wall 0 20 20 0 circle 2; bounce ball * 1; shape ball 0 %d 0 0 %s;"
         "velocity ball 0 0 100",
         is_shifted ? -50 : 0, trial->geometry);
    EXPECT(trial, trial_run(trial, 0.2) == 1);
    double gyration = (60 * 60 + 10 * 10) / 12.0;
    double change = 200 / (1 + 20 * 20 / gyration);
    EXPECT_NEAR(trial, trial_velocity(trial, 0).linear.y, 100 - change, 1e-3);
    EXPECT_NEAR(trial, trial_velocity(trial, 0).spin * RADIANS_PER_DEGREE, -change * 20 / gyration,
                1e-4);
    EXPECT_NEAR(trial, trial_place_on_wall(trial, 0).x, -20, 1e-3);
}

static const char *const bars[] = {"box 60 10", "map 1 0 0 1 50 0 box 60 10",
                                   "poly 4 -30 -5 30 -5 30 5 -30 5"};

TEST(a_hit_off_centre_turns_a_body_about_its_centroid_with_no_friction) {
    TRY_GEOMETRIES(hit_off_centre, bars);
}

static void hit_upright(Trial *trial) {
    SEND(trial, FLOOR RULES "upright ball 1; shape ball 0 0 -40 20 %s; velocity ball 0 50 0",
         trial->geometry);
    EXPECT(trial, trial_sleeps_within(trial, 4));
    EXPECT(trial, trial_pose(trial, BALL, 0).angle == 20);
    SEND(trial, "velocity ball 0 0 -100 90");
    trial_run(trial, 1);
    EXPECT_NEAR(trial, trial_pose(trial, BALL, 0).angle, 110, 1e-3);
}

TEST(no_contact_changes_the_spin_of_an_upright_body) {
    TRY_GEOMETRIES(hit_upright, beads);
}

static void hit_denser_twin(Trial *trial) {
    SEND(trial,
         "bounce * * 1; upright * 1; density bat 3; shape ball 0 0 -60 0 %s;"
         "shape bat 0 0 0 180 %s; velocity bat 0 0 0; velocity ball 0 0 100",
         trial->geometry, trial->geometry);
    EXPECT(trial, trial_run(trial, 1) == 1);
    EXPECT_NEAR(trial, trial_velocity(trial, 0).linear.y, -50, 0.5);
}

TEST(density_multiplies_the_mass_of_any_body) {
    TRY_GEOMETRIES(hit_denser_twin, balanced);
}

// A disc that rolls accelerates at two thirds of the pull, and a hoop of these radii at 1 / 1.745.
static void turn_round(Trial *trial) {
    SEND(trial,
         FLOOR "bounce ball wall 0.5; friction ball wall 0.6; gravity 15 500;"
               "shape ball 0 0 -20 0 %s; velocity ball 0 -20 0 -57.3",
         trial->geometry);
    trial_run(trial, 8);
    double acceleration = 15 / (strstr(trial->geometry, "cut") ? 1.745 : 1.5);
    EXPECT_NEAR(trial, trial_velocity(trial, 0).linear.x, 8 * acceleration - 20, 1);
}

TEST(a_ball_does_not_fall_asleep_where_it_turns_round) {
    static const char *const wheels[] = {"circle 20", "cut 2 circle 20 circle 14"};
    TRY_GEOMETRIES(turn_round, wheels);
}

static void topple(Trial *trial) {
    SEND(trial, FLOOR RULES "shape ball 0 0 -28.284 44.8 %s; velocity ball 0 0 0", trial->geometry);
    EXPECT(trial, trial_sleeps_within(trial, 8));
    EXPECT_NEAR(trial, trial_pose(trial, BALL, 0).position.y, -20, 0.2);
}

TEST(a_box_does_not_fall_asleep_on_its_corner) {
    static const char *const boxes[] = {"box 40 40", "cut 2 box 40 40 box 30 30"};
    TRY_GEOMETRIES(topple, boxes);
}

// The chevron's notch is its position, and lies on the tip of a spike.
static void swing_on_a_spike(Trial *trial) {
    SEND(trial, RULES
         "shape wall 0 0 0 0 poly 3 0 0 2 80 -2 80;"
         "shape ball 0 0 0 20 poly 6 0 -6 24 20 20 24 0 0 -20 24 -24 20; velocity ball 0 0 0");
    EXPECT(trial, trial_sleeps_within(trial, 5));
    EXPECT_NEAR(trial, vector_length(trial_pose(trial, BALL, 0).position), 0, 0.2);
    EXPECT_NEAR(trial, trial_pose(trial, BALL, 0).angle, 0, 1);
}

TEST(a_body_that_hangs_from_a_sharp_corner_comes_to_rest_plumb) {
    TRY_VARIANTS(swing_on_a_spike);
}

static void expect_standing(Trial *trial, int top, double height, double tolerance) {
    Vector start = trial_pose(trial, BALL, top).position;
    EXPECT(trial, trial_sleeps_within(trial, 5));
    EXPECT_NEAR(trial, trial_pose(trial, BALL, top).position.x, start.x, tolerance);
    EXPECT_NEAR(trial, trial_pose(trial, BALL, top).position.y, -height, tolerance);
}

static void stack(Trial *trial) {
    SEND(trial, FLOOR RULES);
    scene_add_balls(&trial->arena, 20, 1, (Vector){0, -15}, 30, trial->geometry);
    expect_standing(trial, 19, 585, 3);
}

TEST(a_tall_stack_stands_and_sleeps) {
    static const char *const bricks[] = {"box 30 30", "box 60 30", "cut 2 box 30 30 box 20 20"};
    TRY_GEOMETRIES(stack, bricks);
}

static void build_pyramid(Trial *trial) {
    SEND(trial, FLOOR RULES "free ball 1");
    int id = 0;
    for (int row = 0; row < 20; row++) {
        for (int column = 0; column < 20 - row; column++) {
            SEND(trial, "shape ball %d %d %d 0 %s", id++, 30 * column + 15 * row - 285,
                 -15 - 30 * row, trial->geometry);
        }
    }
    EXPECT(trial, trial_sleeps_within(trial, 2.5));
    EXPECT_NEAR(trial, trial_pose(trial, BALL, id - 1).position.x, 0, 3);
    EXPECT_NEAR(trial, trial_pose(trial, BALL, id - 1).position.y, -585, 3);
}

TEST(a_pyramid_stands_and_sleeps) {
    static const char *const bricks[] = {"box 30 30"};
    TRY_GEOMETRIES(build_pyramid, bricks);
}

static void rest_on_crumbs(Trial *trial) {
    SEND(trial, FLOOR RULES);
    scene_add_balls(&trial->arena, 11, 11, (Vector){-90, -2}, 18, trial->geometry);
    SEND(trial, "shape ball 11 0 -104 0 box 200 200; velocity ball 11 0 0");
    expect_standing(trial, 11, 104, 0.4);
    EXPECT_BETWEEN(trial, trial->arena.begin_count, 22, 44);
}

TEST(a_heavy_box_on_light_ones_stands_and_sleeps) {
    static const char *const crumbs[] = {"box 4 4", "circle 2", "box 10 4"};
    TRY_GEOMETRIES(rest_on_crumbs, crumbs);
}

static void play_cradle(Trial *trial) {
    static const int places[] = {-50, -30, 40, 60, 80};
    SEND(trial, "bounce ball ball 1");
    for (int id = 0; id < 5; id++) {
        SEND(trial, "shape ball %d %d 0 0 %s; velocity ball %d %d 0", id, places[id],
             trial->geometry, id, id < 2 ? 100 : 0);
    }
    trial_run(trial, 1);
    for (int id = 0; id < 5; id++) {
        EXPECT_NEAR(trial, trial_velocity(trial, id).linear.x, id < 3 ? 0 : 100, 0.5);
    }
}

TEST(two_bodies_that_hit_a_cradle_send_two_on) {
    static const char *const geometries[] = {"circle 10", "box 20 20", "cut 2 circle 10 circle 7"};
    TRY_GEOMETRIES(play_cradle, geometries);
}

static void slide_over_tiles(Trial *trial) {
    for (int id = 0; id < 20; id++) {
        SEND(trial, "shape wall %d %d 20 0 box 40 40", id, 40 * id - 80);
    }
    SEND(trial, "gravity 0 980; bounce ball * 0.5; shape ball 0 0 -10 0 %s; velocity ball 0 200 0",
         trial->geometry);
    trial_run(trial, 3);
    EXPECT_NEAR(trial, trial_velocity(trial, 0).linear.x, 200, 0.2);
    EXPECT_NEAR(trial, trial_pose(trial, BALL, 0).position.y, -10, 0.25);
}

TEST(a_body_slides_over_the_joints_of_tiles_and_keeps_its_speed) {
    static const char *const sledges[] = {
        "circle 10",          "cut 2 circle 10 circle 7", "box 30 20",
        "line 2 10 -9 0 9 0", "line 2 0 -9 10 9 10",      "poly 5 -9 10 -9 -9 0 2 9 -9 9 10"};
    TRY_GEOMETRIES(slide_over_tiles, sledges);
}

static void bounce_far_away(Trial *trial) {
    steady_an_ellipse(trial);
    SEND(trial,
         "wrap 0 0; shape wall 0 3000000 5000010 0 box 3000 20; gravity 0 500;"
         "bounce ball * 1; shape ball 0 3000000 4999950 0 %s; velocity ball 0 0 0",
         trial->geometry);
    EXPECT(trial, trial_run(trial, 4.6) == 6);
    EXPECT_NEAR(trial, trial_speed_of_begin(trial, 5) / trial_speed_of_begin(trial, 0), 1, 1e-5);
}

TEST(an_elastic_body_keeps_its_speed_far_from_the_origin) {
    TRY_GEOMETRIES(bounce_far_away, balanced);
}

static void start_on_one_spot(Trial *trial) {
    SEND(trial, "bounce ball * 0.5");
    scene_add_balls(&trial->arena, 5, 5, (Vector){0, 0}, 0, trial->geometry);
    EXPECT(trial, trial_sleeps_within(trial, 3));
    for (int id = 0; id < 5; id++) {
        Vector place = trial_pose(trial, BALL, id).position;
        EXPECT_BETWEEN(trial, vector_length(place), 0, 120);
        for (int other = 0; other < id; other++) {
            Vector offset = vector_subtract(trial_pose(trial, BALL, other).position, place);
            EXPECT_BETWEEN(trial, vector_length(offset), 17.5, INFINITY);
        }
    }
}

TEST(bodies_that_are_made_on_one_spot_part_with_no_speed) {
    static const char *const geometries[] = {"circle 10", "box 30 20", "ellipse 40 20", RING, STAR};
    TRY_GEOMETRIES(start_on_one_spot, geometries);
}

static void expect_timeout(Trial *trial) {
    SEND(trial, FLOOR RULES "timeout ball 500");
    scene_add_balls(&trial->arena, 4, 4, (Vector){0, -10}, 100, "circle 10");
    SEND(trial, "velocity ball 1 0 -900; motor ball 2 0 -10");
    trial_run(trial, 0.25);
    SEND(trial, "push ball 3 0 -900");
    for (int turn = 0; turn < 2; turn++) {
        trial_run(trial, turn == 0 ? 0.2 : 0.1);
        for (int id = 0; id < 4; id++) {
            BodyState state;
            bool is_there = world_find(trial->arena.world, arena_key(BALL, id), &state);
            trial_expect(trial, is_there == (turn == 0 || id == 3), "ball %d is wrong", id);
        }
    }
}

TEST(only_messages_keep_a_body_from_timing_out) {
    TRY_VARIANTS(expect_timeout);
}

// The bat's corners pass 2 above the ball, which slides by beneath them.
static void pass_a_spinning_bat(Trial *trial) {
    SEND(trial,
         FLOOR "gravity 0 500; bounce ball * 0.5; friction ball * 0;"
               "shape bat 0 0 -62 0 box 80 60; motor bat 0 0 0 %s;"
               "shape ball 0 -60 -5 0 circle 5; velocity ball 0 120 0",
         trial->geometry);
    trial_run(trial, 1);
    EXPECT_NEAR(trial, trial_velocity(trial, 0).linear.x, 120, 0.01);
}

TEST(a_spinning_box_does_not_strike_a_ball_that_is_beyond_its_corners) {
    static const char *const spins[] = {"900", "-2500", "5000", "-9000"};
    TRY_GEOMETRIES(pass_a_spinning_bat, spins);
}

static void roll_on_a_lively_floor(Trial *trial) {
    SEND(trial,
         FLOOR "gravity 0 500; bounce ball * 1; friction ball * 0.6 0;"
               "shape ball 0 -600 -12 0 %s; velocity ball 0 500 0 2387",
         trial->geometry);
    trial_run(trial, 2);
    EXPECT_BETWEEN(trial, trial->arena.begin_count, 1, 1);
}

TEST(a_round_body_that_is_not_a_disc_rolls_without_hopping) {
    static const char *const wheels[] = {RING, "cut 2 circle 12 box 8 8", "ellipse 24.1 24",
                                         "or 2 circle 12 box 5 5", "and 2 circle 12 box 50 50"};
    TRY_GEOMETRIES(roll_on_a_lively_floor, wheels);
}

// Each time it tips over, its other corner lands too softly to bounce against its weight.
static void rock_on_a_box(Trial *trial) {
    SEND(trial,
         FLOOR RULES "shape ball 0 0 -4 0 box 16 8; shape ball 1 2 -16.9 %d box 8 16;"
                     "velocity ball * 0 0",
         10 + trial->number);
    EXPECT(trial, trial_sleeps_within(trial, 3));
}

TEST(a_box_that_rocks_on_another_comes_to_rest) {
    TRY_SEEDS(rock_on_a_box, 12);
}

// The plank's underside is 0.1 from the peak, and its centre is over the line of the other slope.
static void float_over_a_peak(Trial *trial) {
    Rotation tilt = rotation_from_degrees(30);
    Vector place = rotation_apply(tilt, (Vector){-5, -0.6});
    SEND(trial,
         "bounce ball wall 0.5; shape wall 0 0 0 0 %s; shape ball 0 %.17g %.17g 30 box 20 1;"
         "velocity ball 0 0 0",
         trial->geometry, place.x, place.y);
    EXPECT(trial, trial_run(trial, 0.2) == 0);
    EXPECT_NEAR(trial, vector_length(vector_subtract(trial_pose(trial, BALL, 0).position, place)),
                0, 1e-6);
}

TEST(a_plank_over_the_peak_of_a_thin_wall_does_not_meet_its_underside) {
    static const char *const peaks[] = {"line 3 0 -30 30 0 0 30 30",
                                        "line 5 0 -30 30 -2 2 0 0 2 2 30 30",
                                        "poly 6 -30 30 0 0 30 30 30 30.2 0 0.2 -30 30.2"};
    TRY_GEOMETRIES(float_over_a_peak, peaks);
}

// There are enough of them for the solver to keep its rows, and they turn far in each step.
static void rock_ovals(Trial *trial) {
    SEND(trial, FLOOR "gravity 0 2000; bounce ball * 0; friction ball * 0.6 0.1");
    scene_add_balls(&trial->arena, 70, 35, (Vector){-500, -5}, 10, "box 10 10");
    SEND(trial, "shape ball 70 -147 -4.1 %d ellipse 8 4; velocity ball 70 0 0",
         20 + 5 * trial->number);
    for (int step = 0; step < 120; step++) {
        trial_step(trial, 2 * FRAME);
    }
    EXPECT(trial, trial_sleeps_within(trial, 0.1));
}

TEST(a_small_oval_beside_a_heap_stops_rocking) {
    TRY_SEEDS(rock_ovals, 6);
}

// At some of these distances they are near enough to wake each other, but are not one island.
static void lie_side_by_side(Trial *trial) {
    const char *dart = "poly 4 -8 -8 0 -3 8 -8 0 9";
    SEND(trial, FLOOR RULES "shape ball 0 0 -8 180 %s; velocity ball 0 0 0", dart);
    trial_run(trial, 0.25);
    SEND(trial, "shape ball 1 %g -4 -64.8 %s; velocity ball 1 0 0", -16 - 0.1 * trial->number,
         dart);
    EXPECT(trial, trial_sleeps_within(trial, 4));
}

TEST(two_bodies_that_are_only_just_near_do_not_keep_each_other_awake) {
    TRY_SEEDS(lie_side_by_side, 40);
}

// The cores of the capsules are 20 long, and their round tips touch when the cores' ends are 4
// apart. Each free capsule moves by 1 in a step.
static void meet_tip_to_tip(Trial *trial) {
    static const double offsets[] = {-1.5, -0.3, 0, 0.3, 1.5};
    SEND(trial, "bounce ball * 1");
    for (int id = 0; id < (int)COUNT_OF(offsets); id++) {
        SEND(trial, "shape ball %d -30 %d 0 line 2 2 -10 0 10 0; velocity ball %d 60 0", id,
             30 * id, id);
        SEND(trial, "shape wall %d 0 %g 0 line 2 2 -10 0 10 0", id, 30 * id + offsets[id]);
    }
    // With the least offset they touch after a move of 6, and with the most after 6.3.
    EXPECT(trial, trial_run(trial, 5.0 / 60) == 0);
    EXPECT(trial, trial_run(trial, 2.0 / 60) == COUNT_OF(offsets));
}

TEST(parallel_capsules_hit_when_their_tips_touch) {
    TRY_VARIANTS(meet_tip_to_tip);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_box_that_rocks_on_another_comes_to_rest),
        cmocka_unit_test(a_small_oval_beside_a_heap_stops_rocking),
        cmocka_unit_test(a_plank_over_the_peak_of_a_thin_wall_does_not_meet_its_underside),
        cmocka_unit_test(two_bodies_that_are_only_just_near_do_not_keep_each_other_awake),
        cmocka_unit_test(any_body_comes_to_rest_in_contact_and_then_costs_nothing),
        cmocka_unit_test(any_elastic_body_keeps_its_energy),
        cmocka_unit_test(any_elastic_body_keeps_its_tempo),
        cmocka_unit_test(a_long_step_plays_every_hit_of_any_body),
        cmocka_unit_test(the_first_move_of_a_bat_hits_any_body_at_the_speed_of_one_step),
        cmocka_unit_test(any_body_rides_a_lift_in_silence),
        cmocka_unit_test(a_body_that_slides_into_the_side_of_its_box_ends_and_begins_again),
        cmocka_unit_test(a_plank_that_falls_flat_begins_again_at_the_slap),
        cmocka_unit_test(a_light_body_that_is_pinched_against_a_wall_begins_only_a_few_times),
        cmocka_unit_test(a_pair_in_a_crowd_begins_at_most_once_in_a_step),
        cmocka_unit_test(a_hit_off_centre_turns_a_body_about_its_centroid_with_no_friction),
        cmocka_unit_test(no_contact_changes_the_spin_of_an_upright_body),
        cmocka_unit_test(density_multiplies_the_mass_of_any_body),
        cmocka_unit_test(a_ball_does_not_fall_asleep_where_it_turns_round),
        cmocka_unit_test(a_box_does_not_fall_asleep_on_its_corner),
        cmocka_unit_test(a_body_that_hangs_from_a_sharp_corner_comes_to_rest_plumb),
        cmocka_unit_test(a_tall_stack_stands_and_sleeps),
        cmocka_unit_test(a_pyramid_stands_and_sleeps),
        cmocka_unit_test(a_heavy_box_on_light_ones_stands_and_sleeps),
        cmocka_unit_test(two_bodies_that_hit_a_cradle_send_two_on),
        cmocka_unit_test(a_body_slides_over_the_joints_of_tiles_and_keeps_its_speed),
        cmocka_unit_test(an_elastic_body_keeps_its_speed_far_from_the_origin),
        cmocka_unit_test(bodies_that_are_made_on_one_spot_part_with_no_speed),
        cmocka_unit_test(only_messages_keep_a_body_from_timing_out),
        cmocka_unit_test(a_spinning_box_does_not_strike_a_ball_that_is_beyond_its_corners),
        cmocka_unit_test(a_round_body_that_is_not_a_disc_rolls_without_hopping),
        cmocka_unit_test(parallel_capsules_hit_when_their_tips_touch),
    };
    return RUN_TRIALS(tests);
}
