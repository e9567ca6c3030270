// Random pairs on the plane, against brute force and against what must hold for any pair.
#include "support/brute_force.h"
#include "support/pair_checks.h"

static double power_of_ten(int exponent) {
    double power = 1;
    for (int step = 0; step < abs(exponent); step++) {
        power *= exponent < 0 ? 0.1 : 10;
    }
    return power;
}

// Off the lattice by anything from rounding to a few tolerances, and sometimes squeezed to a
// sliver.
static PosedShape nearly_on_lattice(Random *random) {
    PosedShape posed = posed_shape_random(random, 3, true);
    if (random_below(random, 3) == 0) {
        PosedShape whole = posed;
        posed = posed_shape_squeezed(whole, power_of_ten(-(int)random_below(random, 6)));
        posed_shape_free(whole);
    }
    double *numbers[] = {&posed.pose.position.x, &posed.pose.position.y, &posed.pose.angle};
    for (size_t index = 0; index < COUNT_OF(numbers); index++) {
        double nudge = power_of_ten(-3 - (int)random_below(random, 15));
        *numbers[index] += random_between(random, -nudge, nudge);
    }
    return posed;
}

static PosedShape of_any_sort(Random *random, int round) {
    return round % 3 == 2 ? nearly_on_lattice(random) : posed_shape_random(random, 3, round % 3);
}

static void for_random_pairs(uint64_t seed, int rounds, void (*check)(PosedShape, PosedShape)) {
    Random random = {seed};
    for (int round = 0; round < test_rounds(rounds); round++) {
        PosedShape a = of_any_sort(&random, round);
        PosedShape b = of_any_sort(&random, round);
        if (a.geometry->form != FORM_EMPTY && b.geometry->form != FORM_EMPTY) {
            check(a, b);
        }
        posed_pair_free(a, b);
    }
}

static bool goes_by_center(PosedShape disc, PosedShape other) {
    const Geometry *geometry = disc.geometry;
    return geometry->point_count == 1 && (geometry->form == FORM_DISC || geometry->radius == 0 ||
                                          geometry_is_hull(other.geometry));
}

static bool both_are_hulls(PosedShape a, PosedShape b) {
    return geometry_is_hull(a.geometry) && geometry_is_hull(b.geometry);
}

static double disc_gap(PosedShape disc, PosedShape other) {
    Vector center =
        transform_apply(transform_from_pose(disc.pose), geometry_points(disc.geometry)[0]);
    return brute_signed_distance(posed_shape_placed(other), center) - disc.geometry->radius;
}

static void check_gap(PosedShape a, PosedShape b) {
    Placed placed_a = posed_shape_placed(a);
    Placed placed_b = posed_shape_placed(b);
    ContactPoint touch = posed_pair_measure(a, b, PLANE);
    double distance = brute_distance(placed_a, placed_b);
    double tolerance = posed_pair_tolerance(a, b);
    CHECK(!touch.approximate);
    CHECK_NEAR(posed_pair_within(a, b, PLANE, 0), distance <= tolerance, 0);
    if (distance > tolerance) {
        CHECK_NEAR(touch.gap, distance, tolerance + 1e-12);
        CHECK(posed_pair_within(a, b, PLANE, distance + 1e-9));
        CHECK(distance <= 3 * tolerance ||
              !posed_pair_within(a, b, PLANE, distance - tolerance - 1e-9));
    } else if (goes_by_center(a, b) || goes_by_center(b, a)) {
        CHECK_NEAR(touch.gap, goes_by_center(a, b) ? disc_gap(a, b) : disc_gap(b, a), 1e-11);
    } else if (both_are_hulls(a, b)) {
        CHECK_NEAR(touch.gap, -brute_hull_depth(placed_a, placed_b), tolerance);
    } else {
        double spacing = 0.03;
        double sampled = brute_outline_depth(placed_a, placed_b, spacing);
        CHECK_NEAR(-touch.gap, sampled + spacing / 4, spacing / 4 + 2 * tolerance);
    }
}

static void gaps_match_brute_force(void **state) {
    (void)state;
    for_random_pairs(1, 600, check_gap);
}

// The gap is borne out by a point on each outline, either side of the touch along its normal.
static void check_witnesses(PosedShape a, PosedShape b) {
    ContactPoint touch = posed_pair_measure(a, b, PLANE);
    Vector on_a = vector_add_scaled(touch.point, touch.normal, -touch.gap / 2);
    Vector on_b = vector_add_scaled(touch.point, touch.normal, touch.gap / 2);
    double allowance = 4 * posed_pair_tolerance(a, b) + 1e-12;
    double from_a = brute_signed_distance(posed_shape_placed(a), on_a);
    double from_b = brute_signed_distance(posed_shape_placed(b), on_b);
    CHECK_NEAR(vector_length(touch.normal), 1, 1e-12);
    CHECK_VECTOR(vector_add(a.pose.position, touch.arm_a), touch.point, 1e-12);
    CHECK_VECTOR(vector_add(b.pose.position, touch.arm_b), touch.point, 1e-12);
    CHECK_NEAR(from_a, 0, allowance);
    CHECK_NEAR(from_b, 0, allowance);
}

static void points_and_normals_lie_between_the_outlines(void **state) {
    (void)state;
    for_random_pairs(2, 3000, check_witnesses);
}

static void check_swap(PosedShape a, PosedShape b) {
    if (pose_equal(a.pose, b.pose)) {
        return;
    }
    ContactPoint forward = posed_pair_measure(a, b, PLANE);
    ContactPoint backward = posed_pair_measure(b, a, PLANE);
    CHECK_NEAR(backward.gap, forward.gap, 0);
    CHECK_VECTOR(backward.point, forward.point, 0);
    CHECK_VECTOR(backward.normal, vector_negate(forward.normal), 0);
    CHECK(posed_pair_within(a, b, PLANE, 0) == posed_pair_within(b, a, PLANE, 0));
}

static void swapping_negates_the_normal(void **state) {
    (void)state;
    for_random_pairs(3, 1500, check_swap);
}

static PosedShape carried(PosedShape posed, Pose pose, double scale) {
    PosedShape copy = posed_shape_rescaled(posed, scale);
    copy.pose.position = transform_apply(transform_from_pose(pose), copy.pose.position);
    copy.pose.angle += pose.angle;
    return copy;
}

static void moving_turning_and_scaling_both_changes_nothing(void **state) {
    (void)state;
    Random random = {4};
    for (int round = 0; round < test_rounds(800); round++) {
        bool on_lattice = round % 2;
        PosedShape a = posed_shape_random(&random, 3, on_lattice);
        PosedShape b = posed_shape_random(&random, 3, on_lattice);
        double scale = round % 4 < 2 ? 0.001 : 100000;
        Pose pose = {{7 * scale, -5 * scale}, random_between(&random, -720, 720)};
        PosedShape far_a = carried(a, pose, scale);
        PosedShape far_b = carried(b, pose, scale);
        ContactPoint here = posed_pair_measure(a, b, PLANE);
        ContactPoint there = posed_pair_measure(far_a, far_b, PLANE);
        CHECK_NEAR(there.gap / scale, here.gap, 1e-5 * posed_pair_size(a, b) + 1e-12);
        CHECK(posed_pair_within(far_a, far_b, PLANE, 0) == posed_pair_within(a, b, PLANE, 0));
        // On the lattice, and at the depths of outlines, several places may tie.
        if (!on_lattice && (here.gap > 0 || both_are_hulls(a, b))) {
            Transform frame = transform_from_pose(pose);
            CHECK_VECTOR(rotation_undo(frame.rotation, there.normal), here.normal, 1e-2);
            CHECK_VECTOR(vector_scale(transform_undo(frame, there.point), 1 / scale), here.point,
                         0.05);
        }
        posed_pair_free(a, b);
        posed_pair_free(far_a, far_b);
    }
}

static void check_push_out(PosedShape a, PosedShape b) {
    if (!both_are_hulls(a, b)) {
        return;
    }
    ContactPoint touch = posed_pair_measure(a, b, PLANE);
    double allowance = posed_pair_tolerance(a, b) + 1e-12;
    PosedShape touching = posed_shape_moved(b, vector_scale(touch.normal, -touch.gap));
    PosedShape clear = posed_shape_moved(touching, vector_scale(touch.normal, 0.01));
    CHECK_NEAR(posed_pair_measure(a, touching, PLANE).gap, 0, allowance);
    CHECK_NEAR(brute_distance(posed_shape_placed(a), posed_shape_placed(clear)), 0.01, allowance);
}

static void a_convex_pair_moved_by_its_depth_just_touches(void **state) {
    (void)state;
    for_random_pairs(5, 2000, check_push_out);
}

// No point of either outline moves further than the shift, so neither can the gap change by more.
static void check_continuity(PosedShape a, PosedShape b) {
    double gap = posed_pair_measure(a, b, PLANE).gap;
    PosedShape nudged = posed_shape_moved(b, (Vector){6e-5, -8e-5});
    CHECK_NEAR(posed_pair_measure(a, nudged, PLANE).gap, gap,
               1e-4 + 2 * posed_pair_tolerance(a, b) + 1e-12);
}

static void the_gap_is_continuous_in_the_pose(void **state) {
    (void)state;
    for_random_pairs(6, 1500, check_continuity);
}

// Convex, with many corners crowded unevenly onto an arc, and often squeezed thin.
static PosedShape large_hull(Random *random) {
    Token tokens[2 + 2 * 120] = {{"poly", 0}, {NULL, 10 + random_below(random, 111)}};
    size_t count = 2 + 2 * (size_t)tokens[1].number;
    double span = random_between(random, 30, 359);
    double height = 3 * power_of_ten(-(int)random_below(random, 3));
    for (size_t place = 2; place < count; place += 2) {
        double share = ((double)place + random_between(random, 0, 1)) / (double)count;
        Rotation bearing = rotation_from_degrees(span * share * sqrt(share));
        tokens[place].number = 3 * bearing.cosine;
        tokens[place + 1].number = height * bearing.sine;
    }
    Problem problem;
    PosedShape posed = {geometry_build(tokens, count, &problem), {{0, 0}, 0}};
    assert_non_null(posed.geometry);
    if (random_below(random, 4) > 0) {
        posed.pose.position.x = random_between(random, -3, 3);
        posed.pose.position.y = random_between(random, -3, 3);
        posed.pose.angle = random_between(random, 0, 360);
    }
    return posed;
}

static void large_hulls_match_brute_force(void **state) {
    (void)state;
    Random random = {7};
    for (int round = 0; round < test_rounds(300); round++) {
        PosedShape a = large_hull(&random);
        PosedShape b = round % 2 ? large_hull(&random) : posed_shape_random(&random, 3, round % 4);
        if (both_are_hulls(a, b)) {
            check_gap(a, b);
            check_witnesses(a, b);
            check_swap(a, b);
        }
        posed_pair_free(a, b);
    }
}

static void round_ellipses_match_brute_force(void **state) {
    (void)state;
    Random random = {8};
    for (int round = 0; round < test_rounds(200); round++) {
        PosedShape a = posed_shape_random(&random, 3, round % 2);
        PosedShape b = posed_shape_from_text(round % 3 ? "0 0 0 ellipse 2 2" : "1 0 0 ellipse 6 6");
        check_gap(a, b);
        check_witnesses(a, b);
        check_swap(a, b);
        posed_pair_free(a, b);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gaps_match_brute_force),
        cmocka_unit_test(points_and_normals_lie_between_the_outlines),
        cmocka_unit_test(swapping_negates_the_normal),
        cmocka_unit_test(moving_turning_and_scaling_both_changes_nothing),
        cmocka_unit_test(a_convex_pair_moved_by_its_depth_just_touches),
        cmocka_unit_test(the_gap_is_continuous_in_the_pose),
        cmocka_unit_test(large_hulls_match_brute_force),
        cmocka_unit_test(round_ellipses_match_brute_force),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
