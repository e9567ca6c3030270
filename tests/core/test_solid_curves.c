// Bodies slide along curved walls with no friction, so their energy should stay as it is.
#include "support/expect.h"
#include "support/solid_parts.h"
#include "support/text.h"
#include "support/trial.h"

#include <stdio.h>

#define GRAVITY 980.0
#define ICE "gravity 0 980; bounce ball * 0.5;"

enum { MOST_EDGES = 360 };

// Each of these lies flat with its position 10 above the ground.
static const char *const sliders[] = {"circle 10", "box 20 20", "ellipse 24 20"};

typedef double (*Curve)(double x);

static double bowl(double x) {
    return -x * x / 360;
}

static double wavy_bowl(double x) {
    return -x * x / 500 + 6 * cos(x / 30);
}

static double ramp(double x) {
    return x / 9;
}

// The points run from x = -180 to 180, and are rounded as Pd's floats are.
static void add_ground(Trial *trial, Curve curve, int edges, bool is_filled) {
    static char points[32 * (MOST_EDGES + 1)];
    size_t length = 0;
    for (int index = 0; index <= edges; index++) {
        double x = -180 + 360.0 * index / edges;
        length +=
            (size_t)snprintf(points + length, sizeof points - length, " %.7g %.7g", x, curve(x));
    }
    if (is_filled) {
        SEND(trial, ICE "shape wall 0 0 0 0 poly %d%s 190 50 -190 50", edges + 3, points);
    } else {
        SEND(trial, ICE "shape wall 0 0 0 0 line %d 0%s", edges + 1, points);
    }
}

static void lay_on_ground(Trial *trial, Curve curve) {
    double angle = atan((curve(-119.9) - curve(-120.1)) / 0.2);
    SEND(trial, "shape ball 0 %g %g %g %s; velocity ball 0 0 0", -120 + 10 * sin(angle),
         curve(-120) - 10.01 * cos(angle), angle / RADIANS_PER_DEGREE, trial->geometry);
    trial_run(trial, 0.2);
}

// The energy of a ball, as the height at which it would stand still above the given y.
static double height_above(const Trial *trial, int count, double y) {
    return trial_energy(trial, count) / GRAVITY + y;
}

static void swing_in_circle(Trial *trial) {
    SEND(trial,
         ICE "shape wall 0 0 0 0 cut 2 circle 190 circle 180;"
             "shape ball 0 -100 135 36.5 %s; velocity ball 0 0 0",
         trial->geometry);
    trial_run(trial, 1.5);
    double before = height_above(trial, 1, 170);
    EXPECT(trial, trial_run(trial, 5.2) == 0); // That is two swings.
    EXPECT_NEAR(trial, height_above(trial, 1, 170) / before, 1, 0.02);
}

TEST(any_body_swings_in_a_round_bowl_and_keeps_its_energy) {
    TRY_GEOMETRIES(swing_in_circle, sliders);
}

// Each corner of the ground takes the part of the speed that runs into it, so some loss is right.
static void expect_smooth_swing(Trial *trial, Curve curve) {
    lay_on_ground(trial, curve);
    double before = height_above(trial, 1, curve(0) - 10);
    EXPECT(trial, trial_run(trial, 3) == 0);
    EXPECT_BETWEEN(trial, height_above(trial, 1, curve(0) - 10) / before, 0.85, 1.01);
}

static void swing_in_drawn_bowl(Trial *trial) {
    add_ground(trial, bowl, trial->number % 2 ? MOST_EDGES : 120, trial->number % 3 == 1);
    expect_smooth_swing(trial, bowl);
}

TEST(any_body_swings_in_silence_in_a_bowl_of_many_short_edges) {
    TRY_GEOMETRIES(swing_in_drawn_bowl, sliders);
}

// A trace of friction would not hide a gain.
static void swing_for_long(Trial *trial) {
    SEND(trial, "friction ball * %g", trial->number % 2 * 1e-4);
    add_ground(trial, bowl, 180, false);
    lay_on_ground(trial, bowl);
    double before = height_above(trial, 1, -10);
    trial_run(trial, 11);
    EXPECT_BETWEEN(trial, height_above(trial, 1, -10) / before, 0.96, 1.01);
}

TEST(a_box_neither_gains_nor_loses_energy_in_a_bowl_of_many_short_edges) {
    static const char *const boxes[] = {"box 20 20"};
    TRY_GEOMETRIES(swing_for_long, boxes);
}

static void slide_over_humps(Trial *trial) {
    add_ground(trial, wavy_bowl, 96, trial->number % 2);
    expect_smooth_swing(trial, wavy_bowl);
}

TEST(a_box_is_not_stopped_by_the_corners_of_a_drawn_hill) {
    static const char *const boxes[] = {"box 20 20", "box 30 20"};
    TRY_GEOMETRIES(slide_over_humps, boxes);
}

// The bowl is half a circle of 30 edges, each about as long as a box.
static void swing_crowd(Trial *trial) {
    Text points = {0};
    for (int index = 0; index <= 30; index++) {
        Rotation turn = rotation_from_degrees(6 * index);
        text_add_pair(&points, -180 * turn.cosine, 180 * turn.sine);
    }
    SEND(trial, ICE "shape wall 0 0 0 0 line 31 0 %s", points.items);
    ARRAY_FREE(&points);
    scene_add_balls(&trial->arena, 20, 8, (Vector){-89, 110}, 25.5, "box 20 20");
    SEND(trial, "velocity ball * 100 0");
    trial_run(trial, 4);
    double before = height_above(trial, 20, 0);
    trial_run(trial, 8);
    EXPECT_BETWEEN(trial, height_above(trial, 20, 0) - before, -INFINITY, 0.1);
}

TEST(a_heap_that_slides_in_a_bowl_of_few_edges_gains_no_energy) {
    TRY_VARIANTS(swing_crowd);
}

// The ramp is convex but for rounding, which leaves it some corners that hardly turn.
static void slide_down_ramp(Trial *trial) {
    add_ground(trial, ramp, 20 + trial->number, true);
    lay_on_ground(trial, ramp);
    trial_run(trial, 1);
    EXPECT_NEAR(trial, trial_velocity(trial, 0).linear.x, GRAVITY * 1.2 * 9 / 82, 1);
    EXPECT(trial, trial->arena.begin_count == 1);
}

TEST(a_ramp_with_points_along_its_slope_is_as_good_as_a_plain_one) {
    TRY_GEOMETRIES(slide_down_ramp, sliders);
}

static double dish(double x) {
    return -x * x / 1000;
}

// Each edge of the curve is a wall of its own, which is smaller than the body.
static void swing_over_pieces(Trial *trial, Curve curve, bool are_filled) {
    SEND(trial, ICE);
    for (int id = 0; id < 30; id++) {
        double from = -180 + 12 * id;
        double to = from + 12;
        if (are_filled) {
            SEND(trial, "shape wall %d 0 0 0 poly 4 %g %g %g %g %g 20 %g 20", id, from, curve(from),
                 to, curve(to), to, from);
        } else {
            SEND(trial, "shape wall %d 0 0 0 line 2 0 %g %g %g %g", id, from, curve(from), to,
                 curve(to));
        }
    }
    lay_on_ground(trial, curve);
    double before = height_above(trial, 1, -10);
    trial_run(trial, 3);
    EXPECT_BETWEEN(trial, height_above(trial, 1, -10) / before, 0.8, 1.01);
}

static void roll_over_lines(Trial *trial) {
    SEND(trial, "friction ball * 0.6");
    swing_over_pieces(trial, dish, false);
}

TEST(a_ball_does_not_stick_on_the_middle_of_a_short_line) {
    static const char *const balls[] = {"circle 10"};
    TRY_GEOMETRIES(roll_over_lines, balls);
}

static void slide_over_tiles(Trial *trial) {
    swing_over_pieces(trial, dish, true);
}

static void slide_over_steep_tiles(Trial *trial) {
    swing_over_pieces(trial, bowl, true);
}

TEST(a_box_slides_from_one_tilted_tile_onto_the_next) {
    static const char *const boxes[] = {"box 20 20"};
    TRY_GEOMETRIES(slide_over_tiles, boxes);
    TRY_GEOMETRIES(slide_over_steep_tiles, boxes);
}

// Whether a ball grazes the wall so lightly that it settles on it is a matter of chance.
static void race_round_cage(Trial *trial) {
    SEND(trial, "bounce ball * 1; shape wall 0 0 0 0 cut 2 ellipse 300 260 ellipse 290 250");
    scene_add_balls(&trial->arena, 16, 4, (Vector){-45, 45 + trial->number}, 30, "circle 8");
    trial_scatter(trial, 16, 5000);
    trial_run(trial, 1);
    EXPECT_BETWEEN(trial, trial_energy(trial, 16) / (5000.0 * 5000 / 2), 0.98, 1.0001);
}

TEST(fast_balls_in_a_round_cage_gain_no_energy) {
    TRY_SEEDS(race_round_cage, 6);
}

// A capsule that is jammed between two edges of this cage spends the whole budget on its hits.
static void race_in_flower(Trial *trial) {
    Text points = {0};
    for (int index = 0; index <= 400; index++) {
        Rotation turn = rotation_from_degrees(0.9 * (index % 400));
        double radius = 130 + 20 * rotation_from_degrees(4.5 * (index % 400)).sine;
        text_add_pair(&points, radius * turn.cosine, radius * turn.sine);
    }
    SEND(trial, "bounce ball * 1; shape wall 0 0 0 0 line 401 3 %s", points.items);
    ARRAY_FREE(&points);
    SEND(trial, "shape ball 0 0 0 %d line 2 3 -8 0 8 0; velocity ball 0 %g %g", trial->number,
         6000 * cos(trial->number), 6000 * sin(trial->number));
    EXPECT(trial, !trial_sleeps_within(trial, 2));
}

TEST(a_fast_body_does_not_stall_in_a_cage_of_many_edges) {
    static const int rare[] = {487, 588};
    TRY_CASES(race_in_flower, rare);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_body_swings_in_a_round_bowl_and_keeps_its_energy),
        cmocka_unit_test(any_body_swings_in_silence_in_a_bowl_of_many_short_edges),
        cmocka_unit_test(a_box_neither_gains_nor_loses_energy_in_a_bowl_of_many_short_edges),
        cmocka_unit_test(a_box_is_not_stopped_by_the_corners_of_a_drawn_hill),
        cmocka_unit_test(a_heap_that_slides_in_a_bowl_of_few_edges_gains_no_energy),
        cmocka_unit_test(a_ramp_with_points_along_its_slope_is_as_good_as_a_plain_one),
        cmocka_unit_test(a_ball_does_not_stick_on_the_middle_of_a_short_line),
        cmocka_unit_test(a_box_slides_from_one_tilted_tile_onto_the_next),
        cmocka_unit_test(fast_balls_in_a_round_cage_gain_no_energy),
        cmocka_unit_test(a_fast_body_does_not_stall_in_a_cage_of_many_edges),
    };
    return RUN_TRIALS(tests);
}
