// Deep heaps with no friction must neither sink into themselves nor rattle for ever.
#include "support/expect.h"
#include "support/solid_parts.h"
#include "support/trial.h"

// Fills an upright tube, whose floor is at y = 0, with bodies that are 10 across.
static void fill_tube(Trial *trial, double width, int count, const char *geometry) {
    SEND(trial,
         FLOOR "gravity 0 500; bounce ball * 0.3;"
               "shape wall 1 %g -700 0 box 20 1400; shape wall 2 %g -700 0 box 20 1400",
         -10 - width / 2, 10 + width / 2);
    int columns = (int)(width / 10.3);
    for (int id = 0; id < count; id++) {
        int row = id / columns;
        SEND(trial, "shape ball %d %g %g 0 %s; velocity ball %d %d 0", id,
             (id % columns - (columns - 1) / 2.0) * 10.2, -6 - row * 10.5, geometry, id,
             (id + trial->number) * (37 + trial->number) % 11 - 5);
    }
}

static void expect_full_height(Trial *trial, int count, const char *geometry) {
    fill_tube(trial, 10.4, count, geometry);
    trial_run(trial, 4);
    double height = 10.0 * count;
    EXPECT_NEAR(trial, trial_pose(trial, BALL, count - 1).position.y, 5 - height, 0.012 * height);
}

static void stand_balls(Trial *trial) {
    expect_full_height(trial, 80, "circle 5");
}

static void stand_boxes(Trial *trial) {
    expect_full_height(trial, 130, "box 10 10");
}

TEST(a_column_keeps_its_height) {
    TRY_SEEDS(stand_balls, 1);
    TRY_SEEDS(stand_boxes, 1);
}

static void expect_silence(Trial *trial) {
    trial_run(trial, 9);
    EXPECT(trial, trial_run(trial, 2) == 0);
}

static void settle_in_tube(Trial *trial) {
    fill_tube(trial, 25, 120, "circle 5");
    expect_silence(trial);
}

// This heap is just deep enough for shorter substeps while it is pressed together.
static void settle_in_wider_tube(Trial *trial) {
    fill_tube(trial, 34, 80, "circle 5");
    expect_silence(trial);
}

TEST(a_heap_that_springs_up_as_it_lands_does_not_bounce_for_ever) {
    static const int rare[] = {1};
    TRY_CASES(settle_in_tube, rare);
    TRY_SEEDS(settle_in_wider_tube, 2);
}

static void stack_in_tube(Trial *trial) {
    fill_tube(trial, 10.4, 40, trial->geometry);
    EXPECT(trial, trial_sleeps_within(trial, 5));
}

TEST(a_stack_of_boxes_with_no_friction_falls_asleep) {
    static const char *const boxes[] = {"box 10 10", "box 10 6"};
    TRY_GEOMETRIES(stack_in_tube, boxes);
}

static void slide_on_plank(Trial *trial) {
    SEND(trial, FLOOR "gravity 0 500; bounce ball * 0; shape ball 1 0 -10 0 box 400 20;"
                      "shape ball 0 -150 -25 0 box 10 10; velocity ball * 0 0");
    trial_run(trial, 0.2);
    SEND(trial, "velocity ball 0 100 0");
    trial_run(trial, 2.5);
    EXPECT_NEAR(trial, trial_velocity(trial, 0).linear.x, 100, 0.1);
}

TEST(a_box_with_no_friction_keeps_its_speed_on_a_free_plank) {
    TRY_VARIANTS(slide_on_plank);
}

// A ring lies in a bent wire, under a column that presses it well into that.
static void load_wire(Trial *trial) {
    int count = 10 + 3 * trial->number;
    SEND(trial,
         FLOOR "gravity 0 980; bounce ball * 0.5; upright ball 1;"
               "shape ball 100 0 -6 0 line 3 1 -8 -6 0 5 8 -6; shape ball 101 0 -22.3 0 " RING);
    scene_add_balls(&trial->arena, count, 1, (Vector){0, -39.4}, 10, "box 24 10");
    // A world of few bodies would get shorter substeps.
    for (int id = 200; id < 260; id++) {
        SEND(trial, "shape ball %d %d -5 0 circle 5", id, 20 * id - 3900);
    }
    SEND(trial, "velocity ball * 0 0");
    EXPECT(trial, trial_sleeps_within(trial, 4));
}

TEST(a_bent_wire_carries_a_heavy_load_in_silence) {
    TRY_SEEDS(load_wire, 10);
}

// The light wires come to lie under rings and discs.
static void heap_wires_and_rings(Trial *trial) {
    static const char *const geometries[] = {"circle 10", RING, "line 3 1 -8 -6 0 5 8 -6"};
    SEND(trial,
         "gravity 0 980; bounce ball * 0.5; shape wall 0 0 0 0 line 3 3 -400 -400 0 160 400 -400");
    for (int id = 0; id < 66; id++) {
        int row = id / 8;
        SEND(trial, "shape ball %d %g %g %d %s; velocity ball %d %d 0", id, (id % 8 - 3.5) * 25.5,
             -25.5 * row, id * 50, geometries[id % 3], id, (id + trial->number) * 37 % 101 - 50);
    }
    trial_run(trial, 7);
    EXPECT_BETWEEN(trial, trial_run(trial, 1), 0, 4);
}

TEST(a_heap_of_wires_and_rings_falls_silent) {
    TRY_SEEDS(heap_wires_and_rings, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_column_keeps_its_height),
        cmocka_unit_test(a_heap_that_springs_up_as_it_lands_does_not_bounce_for_ever),
        cmocka_unit_test(a_stack_of_boxes_with_no_friction_falls_asleep),
        cmocka_unit_test(a_box_with_no_friction_keeps_its_speed_on_a_free_plank),
        cmocka_unit_test(a_bent_wire_carries_a_heavy_load_in_silence),
        cmocka_unit_test(a_heap_of_wires_and_rings_falls_silent),
    };
    return RUN_TRIALS(tests);
}
