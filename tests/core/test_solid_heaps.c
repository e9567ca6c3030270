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

static void stand_in_tube(Trial *trial) {
    fill_tube(trial, 10.4, 80, "circle 5");
    trial_run(trial, 4);
    EXPECT_NEAR(trial, trial_pose(trial, BALL, 79).position.y, -795, 0.012 * 800);
}

TEST(a_column_of_balls_keeps_its_height) {
    TRY_SEEDS(stand_in_tube, 1);
}

static void stand_tall_in_tube(Trial *trial) {
    fill_tube(trial, 10.4, 130, "box 10 10");
    trial_run(trial, 4);
    EXPECT_NEAR(trial, trial_pose(trial, BALL, 129).position.y, -1295, 0.012 * 1300);
}

TEST(a_tall_column_of_boxes_keeps_its_height) {
    TRY_SEEDS(stand_tall_in_tube, 1);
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
static void add_loaded_wire(Trial *trial, int first_id, double x) {
    SEND(trial, "shape ball %d %g -6 0 line 3 1 -8 -6 0 5 8 -6; shape ball %d %g -22.3 0 " RING,
         first_id, x, first_id + 1, x);
    for (int place = 0; place < 10 + 3 * trial->number; place++) {
        SEND(trial, "shape ball %d %g %g 0 box 24 10", first_id + 2 + place, x, -39.4 - 10 * place);
    }
}

static void load_wires(Trial *trial, int count) {
    SEND(trial, FLOOR "gravity 0 980; bounce ball * 0.5; upright ball 1");
    for (int wire = 0; wire < count; wire++) {
        add_loaded_wire(trial, 100 * wire, -300 * wire);
    }
    // A world of few bodies would get shorter substeps.
    for (int id = 200; id < 260; id++) {
        SEND(trial, "shape ball %d %d -5 0 circle 5", id, 20 * id - 3900);
    }
    SEND(trial, "velocity ball * 0 0");
    EXPECT(trial, trial_sleeps_within(trial, 4));
}

static void load_wire(Trial *trial) {
    load_wires(trial, 1);
}

// Two columns far apart count as one wide heap, so they get longer substeps and sink further.
static void load_two_wires(Trial *trial) {
    load_wires(trial, 2);
}

TEST(a_bent_wire_carries_a_heavy_load_in_silence) {
    TRY_SEEDS(load_wire, 10);
    TRY_SEEDS(load_two_wires, 9);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_column_of_balls_keeps_its_height),
        cmocka_unit_test(a_tall_column_of_boxes_keeps_its_height),
        cmocka_unit_test(a_heap_that_springs_up_as_it_lands_does_not_bounce_for_ever),
        cmocka_unit_test(a_stack_of_boxes_with_no_friction_falls_asleep),
        cmocka_unit_test(a_box_with_no_friction_keeps_its_speed_on_a_free_plank),
        cmocka_unit_test(a_bent_wire_carries_a_heavy_load_in_silence),
    };
    return RUN_TRIALS(tests);
}
