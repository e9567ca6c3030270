// Wrapping, copies and pairs across seams, against brute force over shifted copies.
#include "support/brute_force.h"
#include "support/pair_checks.h"

#include <string.h>

// Tori and cylinders, from smaller than the shapes to larger.
static Torus random_torus(Random *random) {
    Torus torus;
    torus.low.x = random_between(random, -5, 5);
    torus.low.y = random_between(random, -5, 5);
    torus.size.x = random_between(random, 3, 20);
    torus.size.y = random_between(random, 3, 20);
    uint32_t open = random_below(random, 6);
    torus.size = (Vector){open == 0 ? 0 : torus.size.x, open == 1 ? 0 : torus.size.y};
    return torus;
}

static Vector sides(const Torus *torus, double x, double y) {
    return (Vector){x * torus->size.x, y * torus->size.y};
}

// How many sides either way hold every copy that can matter.
static int sides_to_try(double side) {
    return side > 0 ? 1 + (int)(24 / side) : 0;
}

static void wrapped_points_lie_in_the_half_open_area(void **state) {
    (void)state;
    const Torus torus = {{-100, 0}, {400, 0}};
    const double cases[][2] = {{300, -100},  {-100, -100}, {299.5, 299.5}, {-101, 299},
                               {1e9 + 7, 7}, {-1e9, 0},    {-900, -100}};
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        Vector wrapped = torus_wrap(&torus, (Vector){cases[index][0], 1234});
        assert_true(vector_equal(wrapped, (Vector){cases[index][1], 1234}));
    }
    assert_true(torus_wrap(&(Torus){{0, 0}, {400, 400}}, (Vector){-1e-20, 0}).x < 400);
}

static double least_gap(PosedShape a, PosedShape b, const Torus *torus) {
    double least = INFINITY;
    for (int x = -sides_to_try(torus->size.x); x <= sides_to_try(torus->size.x); x++) {
        for (int y = -sides_to_try(torus->size.y); y <= sides_to_try(torus->size.y); y++) {
            PosedShape copy = posed_shape_moved(b, sides(torus, x, y));
            least = lesser(least, posed_pair_measure(a, copy, PLANE).gap);
        }
    }
    return least;
}

static void check_across_seams(PosedShape a, PosedShape b, const Torus *torus, double gap) {
    ContactPoint touch = posed_pair_measure(a, b, torus);
    double tolerance = posed_pair_tolerance(a, b);
    CHECK(!touch.approximate);
    CHECK_NEAR(touch.gap, gap, 1e-5 * posed_pair_size(a, b) + 1e-9);
    CHECK(posed_pair_within(a, b, torus, 0) == (gap <= tolerance));
    CHECK(posed_pair_within(a, b, torus, 1.5) == (gap <= 1.5));
    CHECK_VECTOR(torus_wrap(torus, touch.point), touch.point, 0);
    CHECK_VECTOR(posed_pair_measure(b, a, torus).normal, vector_negate(touch.normal), 0);
    // The arms lead to the point, and to where the two copies that met stand.
    Vector from_a = vector_subtract(vector_add(a.pose.position, touch.arm_a), touch.point);
    Vector from_b = vector_subtract(vector_add(b.pose.position, touch.arm_b), touch.point);
    CHECK_NEAR(vector_length(torus_shortest(torus, from_a)), 0, 1e-9);
    CHECK_NEAR(vector_length(torus_shortest(torus, from_b)), 0, 1e-9);
    PosedShape met_a = {a.geometry, {vector_negate(touch.arm_a), a.pose.angle}};
    PosedShape met_b = {b.geometry, {vector_negate(touch.arm_b), b.pose.angle}};
    CHECK_NEAR(posed_pair_measure(met_a, met_b, PLANE).gap, gap,
               1e-5 * posed_pair_size(a, b) + 1e-9);
}

static void pairs_match_the_best_of_all_copies(void **state) {
    (void)state;
    Random random = {1};
    for (int round = 0; round < test_rounds(300); round++) {
        Torus torus = random_torus(&random);
        PosedShape a = posed_shape_random(&random, 5, false);
        PosedShape b = posed_shape_random(&random, 5, false);
        double gap = least_gap(a, b, &torus);
        check_across_seams(a, b, &torus, gap);
        check_across_seams(posed_shape_moved(a, sides(&torus, 9, -4)),
                           posed_shape_moved(b, sides(&torus, -7, 11)), &torus, gap);
        posed_pair_free(a, b);
    }
}

static void far_and_off_centre_shapes_meet_across_seams(void **state) {
    (void)state;
    const Torus torus = {{0, 0}, {400, 400}};
    PosedShape a = posed_shape_from_text("4000395 -7999800 0 box 20 20");
    PosedShape b = posed_shape_from_text("10 200 90 map 1 0 0 1 40000 0 circle 8");
    ContactPoint touch = posed_pair_measure(a, b, &torus);
    CHECK_NEAR(touch.gap, -3, 1e-6);
    CHECK_VECTOR(touch.normal, ((Vector){1, 0}), 1e-9);
    CHECK_VECTOR(touch.point, ((Vector){3.5, 200}), 1e-6);
    posed_pair_free(a, b);
}

static void rings_larger_than_the_area_stay_within_the_budget(void **state) {
    (void)state;
    PosedShape a = posed_shape_from_text("30 70 0 cut 2 circle 500 circle 480");
    PosedShape b = posed_shape_from_text("200 310 0 cut 2 circle 450 circle 420");
    ContactPoint touch = posed_pair_measure(a, b, &(Torus){{0, 0}, {400, 400}});
    CHECK(!touch.approximate);
    CHECK_NEAR(touch.gap, -15, 1e-5 * a.geometry->size);
    posed_pair_free(a, b);
}

static void a_narrow_cylinder_needs_few_copies(void **state) {
    (void)state;
    PosedShape a = posed_shape_from_text("0 0 0 circle 0.1");
    PosedShape b = posed_shape_from_text("77 1000000 0 circle 0.1");
    ContactPoint touch = posed_pair_measure(a, b, &(Torus){{0, 0}, {1, 0}});
    CHECK(!touch.approximate);
    CHECK_NEAR(touch.gap, 999999.8, 1e-6);
    posed_pair_free(a, b);
}

static bool holds_shift(const Copies *copies, Vector shift) {
    for (int index = 0; index < copies->count; index++) {
        if (vector_length(vector_subtract(copies->shifts[index], shift)) < 1e-9) {
            return true;
        }
    }
    return false;
}

static void check_copies(PosedShape a, PosedShape b, const Torus *torus) {
    Problem problem;
    Copies exact;
    Copies loose;
    CHECK(torus_check(torus, posed_shape_placed(b), &problem));
    CHECK(torus_copies(torus, posed_shape_placed(b), false, &exact, &problem));
    CHECK(torus_copies(torus, posed_shape_placed(b), true, &loose, &problem));
    CHECK(vector_is_zero(exact.shifts[0]) && vector_is_zero(loose.shifts[0]));
    int count = 1;
    for (int x = -sides_to_try(torus->size.x); x <= sides_to_try(torus->size.x); x++) {
        for (int y = -sides_to_try(torus->size.y); y <= sides_to_try(torus->size.y); y++) {
            Vector shift = sides(torus, x, y);
            Placed copy = posed_shape_placed(posed_shape_moved(b, shift));
            if (!vector_is_zero(shift) && brute_distance(posed_shape_placed(a), copy) == 0) {
                CHECK(holds_shift(&exact, shift) && holds_shift(&loose, shift));
                count++;
            }
        }
    }
    CHECK_NEAR(exact.count, count, 0);
}

static PosedShape area_of(const Torus *torus) {
    Vector size = {torus->size.x > 0 ? torus->size.x : 99, torus->size.y > 0 ? torus->size.y : 99};
    Vector center = vector_add_scaled(torus->low, torus->size, 0.5);
    Problem problem;
    const Token tokens[] = {{"box", 0}, {NULL, size.x}, {NULL, size.y}};
    return (PosedShape){geometry_build(tokens, COUNT_OF(tokens), &problem), {center, 0}};
}

static void copies_are_those_that_overlap_the_area(void **state) {
    (void)state;
    Random random = {2};
    for (int round = 0; round < test_rounds(200); round++) {
        Torus torus = random_torus(&random);
        PosedShape area = area_of(&torus);
        PosedShape shape = posed_shape_random(&random, 8, false);
        check_copies(area, shape, &torus);
        posed_pair_free(area, shape);
    }
}

// -1 on a refusal.
static int count_copies(const char *text, bool loose) {
    const Torus torus = {{0, 0}, {100, 100}};
    PosedShape shape = posed_shape_from_text(text);
    Problem problem;
    Copies copies;
    bool fits = torus_copies(&torus, posed_shape_placed(shape), loose, &copies, &problem);
    assert_true(fits || strstr(problem.text, "256 copies"));
    assert_true(loose || torus_check(&torus, posed_shape_placed(shape), &problem) == fits);
    posed_shape_free(shape);
    return fits ? copies.count : -1;
}

static void corners_sides_and_limits_give_the_right_counts(void **state) {
    (void)state;
    assert_int_equal(count_copies("50 50 0 box 20 20", false), 1);
    assert_int_equal(count_copies("0 0 0 box 20 20", false), 4);
    assert_int_equal(count_copies("8 8 0 circle 10", false), 3);
    assert_int_equal(count_copies("8 8 0 circle 10", true), 4);
    assert_int_equal(count_copies("10 90 0 box 20 20", false), 1);
    assert_int_equal(count_copies("50 50 0 box 100 100", false), 1);
    assert_int_equal(count_copies("0 0 0 circle 0", false), 1);
    assert_int_equal(count_copies("50 50 0 line 2 0 0 50 9 50", false), 2);
    assert_int_equal(count_copies("0 0 0 cut 2 box 9 9 box 20 20", false), 1);
    assert_int_equal(count_copies("0 0 0 box 1590 1590", false), 256);
    assert_int_equal(count_copies("0 0 0 box 1610 1590", false), -1);
    assert_int_equal(count_copies("0 0 0 box 1e9 1e9", true), -1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wrapped_points_lie_in_the_half_open_area),
        cmocka_unit_test(pairs_match_the_best_of_all_copies),
        cmocka_unit_test(far_and_off_centre_shapes_meet_across_seams),
        cmocka_unit_test(rings_larger_than_the_area_stay_within_the_budget),
        cmocka_unit_test(a_narrow_cylinder_needs_few_copies),
        cmocka_unit_test(copies_are_those_that_overlap_the_area),
        cmocka_unit_test(corners_sides_and_limits_give_the_right_counts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
