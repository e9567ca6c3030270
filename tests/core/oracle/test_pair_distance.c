// Hits and distances of random geometry from the whole grammar, against GEOS.
#include "core/support/pair_checks.h"
#include "core/support/random_geometry.h"
#include "core/support/text.h"
#include "core/support/tokenize.h"
#include "support/geos_shape.h"

static GEOSGeometry *geos_shape_of(const char *text, Pose pose) {
    GEOSGeometry *own = geos_from_text(text);
    GEOSGeometry *posed = geos_posed(own, pose);
    GEOSGeom_destroy(own);
    return posed;
}

static double geos_distance(const char *text_a, Pose pose_a, const char *text_b, Pose pose_b) {
    GEOSGeometry *a = geos_shape_of(text_a, pose_a);
    GEOSGeometry *b = geos_shape_of(text_b, pose_b);
    double distance = EMPTY_GAP;
    if (!GEOSisEmpty(a) && !GEOSisEmpty(b)) {
        assert_true(GEOSDistance(a, b, &distance));
    }
    GEOSGeom_destroy(a);
    GEOSGeom_destroy(b);
    return distance;
}

// Curves are flattened differently by the two, so within `allowance` of touching either may be
// right.
static ContactPoint check_pair(const char *text_a, Pose pose_a, const char *text_b, Pose pose_b,
                               double allowance, bool is_straight) {
    PosedShape a = {geometry_from_text(text_a), pose_a};
    PosedShape b = {geometry_from_text(text_b), pose_b};
    double distance = geos_distance(text_a, pose_a, text_b, pose_b);
    ContactPoint touch = posed_pair_measure(a, b, PLANE);
    CHECK(!touch.approximate);
    CHECK_NEAR(greater(touch.gap, 0), distance, allowance);
    if (distance > allowance) {
        CHECK(!posed_pair_within(a, b, PLANE, 0));
    } else if (distance == 0 && is_straight) {
        CHECK(posed_pair_within(a, b, PLANE, 0));
    }
    posed_pair_free(a, b);
    return touch;
}

static Pose random_pose(Random *random, GeometryStyle style) {
    double numbers[3];
    for (size_t index = 0; index < COUNT_OF(numbers); index++) {
        double number = random_between(random, -5, 5);
        numbers[index] = style.on_lattice ? nearest_whole(number) : number;
    }
    return (Pose){{numbers[0] * style.scale, numbers[1] * style.scale}, numbers[2] * 90};
}

static void check_style(uint64_t seed, int rounds, GeometryStyle style) {
    Random random = {seed};
    int hits = 0;
    rounds = test_rounds(rounds);
    for (int round = 0; round < rounds; round++) {
        char *text_a = random_geometry(&random, style);
        char *text_b = random_geometry(&random, style);
        Pose pose_a = random_pose(&random, style);
        Pose pose_b = random_pose(&random, style);
        double allowance = (style.is_straight ? 2e-5 : 1e-3) * style.scale;
        hits += check_pair(text_a, pose_a, text_b, pose_b, allowance, style.is_straight).gap <= 0;
        free(text_a);
        free(text_b);
    }
    assert_in_range(hits, rounds / 20, rounds * 3 / 4);
}

static void straight_geometry_agrees(void **state) {
    (void)state;
    check_style(1, 200, (GeometryStyle){.scale = 100000, .is_straight = true});
    check_style(2, 200,
                (GeometryStyle){.scale = 0.001, .depth = 2, .is_straight = true, .is_solid = true});
}

static void lattice_geometry_agrees(void **state) {
    (void)state;
    GeometryStyle style = {.scale = 1, .on_lattice = true, .is_straight = true};
    check_style(3, 300, style);
    style.depth = 1;
    style.is_solid = true;
    check_style(4, 200, style);
}

static void curved_geometry_agrees(void **state) {
    (void)state;
    check_style(5, 30, (GeometryStyle){.scale = 1000, .depth = 1, .is_solid = true});
}

// A country on one side of a ragged border that runs up the y axis.
static Text country(uint64_t seed, int points, double side) {
    Random random = {seed};
    Text text = {0};
    text_add(&text, "poly %d ", points + 2);
    for (int point = 0; point < points; point++) {
        text_add_pair(&text, random_between(&random, -3, 3), point);
    }
    text_add_pair(&text, side * 50, points - 1);
    text_add_pair(&text, side * 50, 0);
    return text;
}

static void neighbours_that_share_a_border_touch_at_no_depth(void **state) {
    (void)state;
    for (int round = 0; round < test_rounds(6); round++) {
        Text west = country(round, 200, -1);
        Text east = country(round, 200, 1);
        Pose pose = {{30, -20}, 37.0 * round};
        ContactPoint touch = check_pair(west.items, pose, east.items, pose, 1e-4, true);
        assert_true(fabs(touch.gap) < 1e-4);
        assert_true(rotation_undo(rotation_from_degrees(pose.angle), touch.normal).x > 0);
        Pose parted = {transform_apply(transform_from_pose(pose), (Vector){0.5, 0}), pose.angle};
        assert_true(check_pair(west.items, pose, east.items, parted, 1e-4, true).gap > 0);
        ARRAY_FREE(&west);
        ARRAY_FREE(&east);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(straight_geometry_agrees),
        cmocka_unit_test(lattice_geometry_agrees),
        cmocka_unit_test(curved_geometry_agrees),
        cmocka_unit_test(neighbours_that_share_a_border_touch_at_no_depth),
    };
    geos_start();
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    geos_finish();
    return failures;
}
