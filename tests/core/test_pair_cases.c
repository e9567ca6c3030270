// Pairs whose answers are known in closed form, in both orders and at many scales.
#include "support/pair_checks.h"

#include <stdio.h>
#include <string.h>

static const double SCALES[] = {0.001, 0.37, 1, 100000};

// As many of the hit, the gap, the normal and the point as are known.
typedef struct {
    int count;
    double numbers[6];
} Answer;

static void check_order(PosedShape a, PosedShape b, const Answer *answer, double scale,
                        double sign) {
    const double *numbers = answer->numbers;
    ContactPoint touch = posed_pair_measure(a, b, PLANE);
    bool is_curved = a.geometry->error + b.geometry->error > 1e-7 * posed_pair_size(a, b);
    CHECK(!touch.approximate);
    CHECK_NEAR(posed_pair_within(a, b, PLANE, 0), numbers[0], 0);
    CHECK_NEAR(touch.gap <= posed_pair_tolerance(a, b), numbers[0], 0);
    CHECK_NEAR(vector_length(touch.normal), 1, 1e-12);
    if (answer->count >= 2) {
        CHECK_NEAR(touch.gap, numbers[1] * scale, 1e-5 * posed_pair_size(a, b) + 1e-12 * scale);
    }
    if (answer->count >= 4) {
        Vector normal = {sign * numbers[2], sign * numbers[3]};
        CHECK_VECTOR(touch.normal, normal, is_curved ? 5e-3 : 1e-6);
    }
    if (answer->count >= 6) {
        Vector point = {scale * numbers[4], scale * numbers[5]};
        CHECK_VECTOR(touch.point, point,
                     (is_curved ? 3e-3 : 1e-5) * posed_pair_size(a, b) + 1e-12 * scale);
    }
}

// "A | B | HIT [GAP [NX NY [X Y]]]"
static void check_case(const char *text) {
    char line[512];
    snprintf(line, sizeof line, "%s", text);
    const char *of_a = strtok(line, "|");
    const char *of_b = strtok(NULL, "|");
    Answer answer = {0};
    for (const char *word = strtok(NULL, " \r\n"); word; word = strtok(NULL, " \r\n")) {
        answer.numbers[answer.count++] = strtod(word, NULL);
    }
    for (size_t scale = 0; scale < COUNT_OF(SCALES); scale++) {
        PosedShape a = posed_shape_scaled(of_a, SCALES[scale]);
        PosedShape b = posed_shape_scaled(of_b, SCALES[scale]);
        check_order(a, b, &answer, SCALES[scale], 1);
        check_order(b, a, &answer, SCALES[scale], -1);
        posed_pair_free(a, b);
    }
}

static void faults_of_other_libraries_are_absent(void **state) {
    (void)state;
    FILE *file = fopen("tests/core/pair_cases.txt", "r");
    assert_non_null(file);
    int count = 0;
    char line[512];
    while (fgets(line, sizeof line, file)) {
        if (line[0] != '#' && strchr(line, '|')) {
            check_case(line);
            count++;
        }
    }
    fclose(file);
    assert_int_equal(count, 36);
}

// A cup whose floor is y = 0 from x = -4 to 4.
#define CUP "0 0 0 poly 8 -6 -3 6 -3 6 5 4 5 4 0 -4 0 -4 5 -6 5"

static void parallel_faces_meet_at_mid_span(void **state) {
    (void)state;
    check_case("0 0 0 box 4 2 | 2 3 0 box 2 2 | 0 1 0 1 1.5 1.5");
    check_case("0 0 0 box 4 2 | 2 2 90 box 2 2 | 1 0 0 1 1.5 1");
    check_case("0 0 0 box 4 2 | 2 1.75 180 box 2 2 | 1 -0.25 0 1 1.5 0.875");
    check_case("0 0 0 poly 3 -2 1 2 1 0 -3 | 2 3 0 box 2 2 | 0 1 0 1 1.5 1.5");
    check_case("0 0 0 line 2 0.5 -2 0 2 0 | 0 0.75 0 line 2 0.5 1 0 9 0 | 1 -0.25 0 1 1.5 0.375");
    check_case(CUP " | 1 1.5 0 box 2 2 | 0 0.5 0 1 1 0.25");
    check_case(CUP " | 1 1 0 box 2 2 | 1 0 0 1 1 0");
    check_case(CUP " | 1 0.75 0 box 2 2 | 1 -0.25 0 1 1 -0.125");
    check_case(CUP " | 6 6 0 box 2 2 | 1 0 0 1 5.5 5");
    check_case(CUP " | 1 0.25 0 line 2 0.5 -1 0 1 0 | 1 -0.25 0 1 1 -0.125");
    check_case(CUP " | 1 1 0 line 2 0.5 -1 0 1 0 | 0 0.5 0 1 1 0.25");
    // A face is one face, however many parts or points it was written with.
    check_case("0 0 0 or 2 box 4 2 map 1 0 0 1 3 0 box 4 2 | 1.5 3 0 box 5 2 | 0 1 0 1 1.5 1.5");
    check_case("0 0 0 poly 7 -4 0 -1 0 2 0 4 0 4 -4 0 -2 -4 -4 | 1 2 0 box 5 2 | 0 1 0 1 1 0.5");
    check_case("0 0 0 line 5 0 -4 0 -1 0 2 0 4 0 4 -4 | 1 2 0 box 5 2 | 0 1 0 1 1 0.5");
    check_case("0 0 0 line 5 0 -4 0 -1 0 2 0 4 0 4 -4 | 1 1 0 box 5 2 | 1 0 0 1 1 0");
    check_case("0 0 0 line 5 0 -4 0 -1 0 2 0 4 0 4 -4 | 1 0.75 0 box 5 2 | 1 -0.25 0 1 1 -0.125");
    check_case("0 0 0 line 4 0.5 -4 0 0 0 4 0 4 -4 | 1 2 0 box 5 2 | 0 0.5 0 1 1 0.75");
    check_case("0 0 0 line 3 0 -4 0 4 0 4 -4 | 1 1 0 box 2 2 | 1 0 0 1 1 0");
}

static void corners_meet_along_the_line_between_them(void **state) {
    (void)state;
    check_case("0 0 0 box 2 2 | 5 6 0 box 2 2 | 0 5 0.6 0.8 2.5 3");
    check_case("0 0 0 box 2 2 | 4 5 0 circle 1 | 0 4 0.6 0.8 2.2 2.6");
    check_case(CUP " | 10 10 0 box 2 2 | 0 5 0.6 0.8 7.5 7");
    check_case("0 0 0 line 2 0 -4 0 0 0 | 0 0 0 line 2 0 2 0 5 0 | 0 2 1 0 1 0");
    check_case("0 0 0 line 2 1 -4 0 0 0 | 0 0 0 line 2 1 1.5 0 5 0 | 1 -0.5 1 0 0.75 0");
    // The far end of a slanted edge is level with the end of the other, but is no parallel face.
    check_case("0 0 0 line 2 0 0 0 0 -1 | 0 0 0 line 2 0 3 4 9 -1e-9 | 0 5 0.6 0.8 1.5 2");
    check_case("0 0 0 circle 0 | 3 4 0 circle 0 | 0 5 0.6 0.8 1.5 2");
}

static void depth_follows_the_rule_that_fits(void **state) {
    (void)state;
    check_case(CUP " | 0 -1 0 circle 0.5 | 1 -1.5 0 1 0 -0.75");
    check_case(CUP " | 1 0 0 circle 0.5 | 1 -0.5 0 1 1 -0.25");
    check_case(CUP " | 0 -1 0 poly 3 0 0 1 2 -1 2 | 1 -1 0 1 0 -0.5");
    check_case(CUP " | 0 0 0 line 2 0.5 0 -0.5 0 3 | 1 -1 0 1 0 -0.5");
    // A round ellipse and a line of one point are no circles as written.
    check_case("0 0 0 or 1 box 100 60 | 10 1 0 circle 10 | 1 -39 0 1");
    check_case("0 0 0 or 1 box 100 60 | 10 1 0 ellipse 20 20 | 1 -30");
    check_case("0 0 0 or 1 box 100 60 | 10 1 0 line 1 10 0 0 | 1 -30");
    check_case(CUP " | 1 0 0 ellipse 1 1 | 1 -0.5 0 1 1 -0.25");
    check_case(CUP " | 1 0.5 0 ellipse 1 1 | 1 0 0 1 1 0");
    check_case(CUP " | 1 1 0 ellipse 1 1 | 0 0.5 0 1 1 0.25");
    // Crossed bars that are outlines as written: only the middles of edges are deep.
    check_case("0 0 0 or 2 box 400 100 box 2 2 | 0 0 0 box 100 400 | 1 -50");
    // The seam between the two parts is no edge.
    check_case("0 0 0 or 2 map 1 0 0 1 -2 0 box 4 6 map 1 0 0 1 2 0 box 4 6 | 0.1 1 0 circle 0.5"
               "| 1 -2.5 0 1");
    check_case("0 0 0 cut 2 circle 10 circle 8 | 0 7.5 0 circle 1 | 1 -0.5 0 -1 0 8.25");
    check_case("0 0 0 cut 2 circle 10 circle 8 | 0 0 10 cut 2 circle 12 circle 9.5 | 1 -0.5");
}

static void at_depth_zero_the_normal_comes_from_edges_or_centres(void **state) {
    (void)state;
    check_case(CUP " | 1 0 0 poly 3 0 0 1 2 -1 2 | 1 0 0 1 1 0");
    check_case(CUP " | 1 0 0 line 3 0 0 0 1 2 1 3 | 1 0 0 1 1 0");
    check_case("0 0 0 line 3 0 -4 0 4 0 4 4 | 1 0 0 line 3 0 0 0 1 -2 1 -3 | 1 0 0 -1 1 0");
    check_case("0 0 0 line 3 0 -4 -1 0 0 4 1 | 3 4 0 line 3 0 -4 -7 4 5 4 7 | 1 0 0.6 0.8");
    PosedShape a = posed_shape_from_text(CUP);
    PosedShape b = posed_shape_from_text(CUP);
    ContactPoint touch = posed_pair_measure(a, b, PLANE);
    CHECK_NEAR(touch.gap, 0, 0);
    CHECK_VECTOR(touch.normal, ((Vector){1, 0}), 0);
    posed_pair_free(a, b);
}

static void curves_that_touch_are_a_hit(void **state) {
    (void)state;
    check_case("0 0 17 cut 2 circle 10 circle 8 | 0 11 0 circle 1 | 1 0");
    check_case("0 0 17.1 cut 2 circle 10 circle 8 | 0 15 3.3 cut 2 circle 5 circle 4 | 1 0");
    check_case("0 0 0 ellipse 8 2 | 0 4 90 ellipse 6 2 | 1 0 0 1 0 1");
    check_case("0 0 0 ellipse 8 2 | 0 4.001 90 ellipse 6 2 | 0 0.001 0 1");
}

static void the_tolerance_follows_sizes_and_positions(void **state) {
    (void)state;
    check_case("0 0 0 box 3 4 | 3.000004 0 0 box 3 4 | 1");
    check_case("0 0 0 box 3 4 | 3.000006 0 0 box 3 4 | 0");
    check_case("-1.5 0 0 box 3 4 | 0.0000002 0 0 circle 0 | 1");
    check_case("-1.5 0 0 box 3 4 | 0.0000004 0 0 circle 0 | 0");
    check_case("0 0 0 poly 3 0 2 0 -2 -3 0 | 4e-9 0 0 circle 0 | 1");
    check_case("0 0 0 poly 3 0 2 0 -2 -3 0 | 6e-9 0 0 circle 0 | 0");
    check_case("0 1000 0 box 3 4 | 3.00019 1000 0 box 3 4 | 1");
    check_case("0 1000 0 box 3 4 | 3.00021 1000 0 box 3 4 | 0");
}

static void an_empty_shape_hits_nothing(void **state) {
    (void)state;
    PosedShape a = posed_shape_from_text("0 0 0 cut 2 box 1 1 box 2 2");
    PosedShape b = posed_shape_from_text("0 0 0 box 5 5");
    CHECK(!posed_pair_within(a, b, PLANE, 1e9));
    CHECK(!posed_pair_within(b, a, PLANE, 0));
    CHECK_NEAR(posed_pair_measure(a, b, PLANE).gap, 1e9, 0);
    CHECK_NEAR(vector_length(posed_pair_measure(b, a, PLANE).normal), 1, 0);
    posed_pair_free(a, b);
}

static void the_largest_hulls_are_measured_in_full(void **state) {
    (void)state;
    PosedShape a = posed_shape_star(LIMIT_POINTS, 100, 100);
    PosedShape b = posed_shape_moved(a, (Vector){90, 120});
    ContactPoint touch = posed_pair_measure(a, b, PLANE);
    CHECK(!touch.approximate);
    CHECK_NEAR(touch.gap, -50, 1e-3);
    CHECK_VECTOR(touch.normal, ((Vector){0.6, 0.8}), 3e-3);
    posed_shape_free(a);
}

static void concentric_rings_stay_within_the_budget(void **state) {
    (void)state;
    PosedShape a = posed_shape_from_text("0 0 0 cut 2 circle 100 circle 80");
    PosedShape b = posed_shape_from_text("0 0 0.2 cut 2 circle 110 circle 93");
    ContactPoint touch = posed_pair_measure(a, b, PLANE);
    CHECK(!touch.approximate);
    CHECK_NEAR(touch.gap, -7, 1e-5 * b.geometry->size);
    posed_pair_free(a, b);
}

static void the_spikiest_stars_give_a_marked_answer(void **state) {
    (void)state;
    PosedShape a = posed_shape_star(LIMIT_POINTS, 100, 10);
    for (int place = 1; place <= 3; place++) {
        PosedShape b = {a.geometry, {{45 * place, 7}, 100 * place}};
        ContactPoint touch = posed_pair_measure(a, b, PLANE);
        CHECK(posed_pair_within(a, b, PLANE, 0));
        CHECK(touch.approximate);
        CHECK(touch.gap <= 0 && touch.gap >= -10);
        CHECK_NEAR(vector_length(touch.normal), 1, 1e-12);
    }
    posed_shape_free(a);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(faults_of_other_libraries_are_absent),
        cmocka_unit_test(parallel_faces_meet_at_mid_span),
        cmocka_unit_test(corners_meet_along_the_line_between_them),
        cmocka_unit_test(depth_follows_the_rule_that_fits),
        cmocka_unit_test(at_depth_zero_the_normal_comes_from_edges_or_centres),
        cmocka_unit_test(curves_that_touch_are_a_hit),
        cmocka_unit_test(the_tolerance_follows_sizes_and_positions),
        cmocka_unit_test(an_empty_shape_hits_nothing),
        cmocka_unit_test(the_largest_hulls_are_measured_in_full),
        cmocka_unit_test(concentric_rings_stay_within_the_budget),
        cmocka_unit_test(the_spikiest_stars_give_a_marked_answer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
