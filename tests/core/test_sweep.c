// First touches, against closed forms and against dense sampling.
#include "core/narrow_phase/time_of_impact.h"
#include "support/pair_checks.h"

#define MISS (-1.0)
#define RING "0 0 0 cut 2 circle 101 circle 100"

typedef struct {
    const char *shape;
    Vector displacement;
    double rotation;
    Vector quadratic;
} Mover;

static Path path_of(PosedShape posed, Mover mover, double scale) {
    return (Path){posed.geometry, posed.pose, vector_scale(mover.displacement, scale),
                  vector_scale(mover.quadratic, scale), mover.rotation};
}

static ContactPoint touch_at(const Path *a, const Path *b, const Torus *torus, double fraction) {
    return pair_measure(placed_at(a->geometry, path_pose(a, fraction)),
                        placed_at(b->geometry, path_pose(b, fraction)), torus);
}

typedef struct {
    double fraction;
    Vector normal;
    double allowance; // in the fraction; 1e-7 when left out
    double distance;
    Vector area;
} Expected;

static void check_scaled(Mover first, Mover second, Expected expected, double scale) {
    PosedShape a = posed_shape_scaled(first.shape, scale);
    PosedShape b = posed_shape_scaled(second.shape, scale);
    Path path_a = path_of(a, first, scale);
    Path path_b = path_of(b, second, scale);
    Torus torus = {{0, 0}, vector_scale(expected.area, scale)};
    TimeOfImpact impact;
    bool hits = time_of_impact(&path_a, &path_b, &torus, expected.distance * scale, &impact);
    CHECK(!impact.contact.approximate);
    CHECK_NEAR(hits ? impact.fraction : MISS, expected.fraction, greater(expected.allowance, 1e-7));
    if (hits) {
        CHECK(impact.fraction <= expected.fraction + expected.allowance);
        CHECK_VECTOR(impact.contact.normal, expected.normal, 5e-3);
    }
    posed_pair_free(a, b);
}

static void check_impact(Mover a, Mover b, Expected expected) {
    check_scaled(a, b, expected, 1);
    check_scaled(a, b, expected, 0.001);
    expected.normal = vector_negate(expected.normal);
    check_scaled(b, a, expected, 10000);
}

static Mover still(const char *shape) {
    return (Mover){.shape = shape};
}

static Mover going(const char *shape, double x, double y) {
    return (Mover){.shape = shape, .displacement = {x, y}};
}

static Mover turning(const char *shape, double degrees) {
    return (Mover){.shape = shape, .rotation = degrees};
}

static Expected at(double fraction, double x, double y) {
    return (Expected){.fraction = fraction, .normal = {x, y}};
}

static void straight_paths_meet_when_they_should(void **state) {
    (void)state;
    check_impact(going("0 0 0 circle 1", 10, 0), going("12 0 0 circle 1", -10, 0), at(0.5, 1, 0));
    check_impact(going("0 0 0 circle 2", 20, 0), still("14 3 0 circle 3"), at(0.5, 0.8, 0.6));
    check_impact(going("0 0 0 box 2 2", 40, 0), still("12 0 0 box 2 2"), at(0.25, 1, 0));
    check_impact(going("0 0 0 box 2 2", 9.99, 0), still("12 0 0 box 2 2"), at(MISS, 0, 0));
    check_impact(going("0 0 0 box 2 2", 10, 0), still("12 1 0 box 2 2"), at(1, 1, 0));
    check_impact(going("0 0 0 box 2 2", 40, 0), still("12 2.001 0 box 2 2"), at(MISS, 0, 0));
    check_impact(going("0 0 0 box 2 2", -9, 0), still("1.5 0 0 box 2 2"), at(0, 1, 0));
    Expected early = {.fraction = 0.2, .normal = {1, 0}, .distance = 2};
    check_impact(going("0 0 0 box 2 2", 40, 0), still("12 0 0 box 2 2"), early);
    check_impact(going("0 0 0 box 2 2", 40, 0), still("9 0 0 cut 2 box 1 1 box 2 2"),
                 at(MISS, 0, 0));
}

static void a_graze_counts(void **state) {
    (void)state;
    Expected graze = {.fraction = 0.5, .normal = {0, 1}, .allowance = 2e-4};
    check_impact(going("-10 0 0 circle 1", 20, 0), still("0 2 0 circle 1"), graze);
    check_impact(going("-10 0 0 circle 1", 20, 0), still("0 2.000002 0 circle 1"), graze);
    check_impact(going("-10 0 0 circle 1", 20, 0), still("0 2.00001 0 circle 1"), at(MISS, 0, 0));
}

static void points_and_strings_do_not_tunnel(void **state) {
    (void)state;
    const char *string = "0 0 0 line 2 0 0 -5 0 5";
    const char *bent = "0 0 0 line 3 0 0 -5 0 5 3 9";
    check_impact(going("-1 0 0 circle 0", 1000, 0), still(string), at(0.001, 1, 0));
    check_impact(going("1 0 0 circle 0", -1000, 30), still(string), at(0.001, -1, 0));
    check_impact(going("-1 0 0 circle 0", 4, 1), still(bent), at(0.25, 1, 0));
    check_impact(going("1 0 0 circle 0", -4, 1), still(bent), at(0.25, -1, 0));
    check_impact(going("-1 1 0 line 2 0 0 -1 0 1", 4, 0), still(bent), at(0.25, 1, 0));
    check_impact(going("1 1 0 line 2 0 0 -1 0 1", -4, 0), still(string), at(0.25, -1, 0));
    check_impact(going("0 -9 0 circle 0", 0, 16), still(string), at(0.25, 0, 1));
    check_impact(going("-3 -4 0 circle 0", 6, 8), still("0 0 0 circle 0"), at(0.5, 0.6, 0.8));
}

static void turning_bars_do_not_skip_a_dot(void **state) {
    (void)state;
    const char *hand = "0 0 0 line 2 0 0 0 10 0";
    check_impact(turning(hand, 120), still("0 8 0 circle 0"), at(0.75, -1, 0));
    check_impact(turning(hand, -360), still("0 8 0 circle 0"), at(0.75, 1, 0));
    check_impact(turning(hand, 9000), still("0 -8 0 circle 0"), at(0.03, 1, 0));
    check_impact(turning(hand, 9000), still("0 -10.001 0 circle 0"), at(MISS, 0, 0));
    // The dot subtends 30 degrees either side.
    check_impact(turning(hand, 100), still("0 8 0 circle 4"), at(0.6, -sqrt(0.75), 0.5));
    check_impact(turning("0 0 0 map 1 0 0 1 10 0 circle 1", 90), still("0 7 0 box 40 2"),
                 at(1.0 / 3, 0, 1));
}

static void falling_follows_the_parabola(void **state) {
    (void)state;
    Mover dropped = {.shape = "0 5 0 circle 1", .displacement = {3, 0}, .quadratic = {0, -16}};
    Mover thrown = {.shape = "0 -9 0 circle 1", .displacement = {3, 32}, .quadratic = {0, -32}};
    Mover short_throw = {
        .shape = "0 -11.001 0 circle 1", .displacement = {3, 32}, .quadratic = {0, -32}};
    check_impact(dropped, still("0 -1 0 box 50 2"), at(0.5, 0, -1));
    check_impact(thrown, still("0 -1 0 box 50 2"), at(0.25, 0, 1));
    check_impact(short_throw, still("0 -1 0 box 50 2"), at(MISS, 0, 0));
}

static void sweeps_cross_seams(void **state) {
    (void)state;
    Expected across = {.fraction = 0.5, .normal = {1, 0}, .area = {100, 100}};
    check_impact(going("90 50 0 box 2 2", 26, 0), still("5 750 0 box 2 2"), across);
    // Each lap is one unit higher, and the fortieth brings the point onto the string.
    Expected spiral = {.fraction = 3950.0 / 5000, .normal = {1, 0}, .area = {100, 100}};
    check_impact(going("0 0 0 circle 0", 5000, 50), still("50 0 0 line 2 0 0 39 0 45"), spiral);
    Expected never = {.fraction = MISS, .area = {100, 0}};
    check_impact(going("0 0 0 circle 1", 20000, 0), still("50 2.1 0 circle 1"), never);
}

static void a_hub_spins_freely_in_a_tight_ring(void **state) {
    (void)state;
    check_impact(turning("0 0 0 ellipse 199.9 199", 170), still(RING), at(MISS, 0, 0));
    check_impact(still("0 0 0 ellipse 199.9 199"), turning(RING, 170), at(MISS, 0, 0));
    check_impact(turning("0 0 0 circle 99.99", 1e9), still(RING), at(MISS, 0, 0));
}

static void endless_work_is_cut_short_and_marked(void **state) {
    (void)state;
    PosedShape a = posed_shape_from_text("0 0 0 line 2 0 0 0 10 0");
    PosedShape b = posed_shape_from_text("6 8.001 0 circle 0");
    Path hand = path_of(a, turning(NULL, 1e9), 1);
    Path dot = path_of(b, still(NULL), 1);
    TimeOfImpact impact;
    CHECK(!time_of_impact(&hand, &dot, PLANE, 0, &impact));
    CHECK(impact.contact.approximate);
    CHECK(impact.fraction > 0 && impact.fraction < 1);
    posed_pair_free(a, b);
}

static Path random_path(Random *random, PosedShape posed, bool on_lattice) {
    double numbers[5];
    for (size_t index = 0; index < COUNT_OF(numbers); index++) {
        double number = random_between(random, -8, 8);
        numbers[index] = on_lattice ? nearest_whole(number) : number;
    }
    bool bends = random_below(random, 3) == 0;
    bool turns = random_below(random, 2) == 0;
    Vector displacement = vector_subtract((Vector){numbers[0], numbers[1]}, posed.pose.position);
    return (Path){posed.geometry, posed.pose, displacement,
                  vector_scale((Vector){numbers[2], numbers[3]}, bends), turns * numbers[4] * 45};
}

// Returns whether they met.
static bool check_sampled(const Path *path_a, const Path *path_b, const Torus *torus,
                          double distance, int samples) {
    PosedShape a = {(Geometry *)path_a->geometry, path_a->start};
    PosedShape b = {(Geometry *)path_b->geometry, path_b->start};
    TimeOfImpact impact;
    bool hits = time_of_impact(path_a, path_b, torus, distance, &impact);
    double tolerance = posed_pair_tolerance(a, b);
    CHECK(!impact.contact.approximate);
    if (hits && impact.fraction == 0) {
        CHECK(impact.contact.gap <= distance + 1.01 * tolerance + 1e-10);
        return true;
    }
    for (int sample = 0; sample <= samples; sample++) {
        double fraction = (hits ? impact.fraction : 1) * sample / samples;
        CHECK(touch_at(path_a, path_b, torus, fraction).gap > distance - 1e-12);
    }
    if (hits) {
        double gap = touch_at(path_a, path_b, torus, impact.fraction).gap;
        CHECK_NEAR(impact.contact.gap, gap, 1e-11);
        CHECK(gap <= distance + 1.01 * tolerance + 1e-5);
    }
    return hits;
}

static void random_sweeps_agree_with_dense_sampling(void **state) {
    (void)state;
    Random random = {1};
    int hits = 0;
    int rounds = test_rounds(400);
    for (int round = 0; round < rounds; round++) {
        PosedShape a = posed_shape_random(&random, 10, round % 2);
        PosedShape b = posed_shape_random(&random, 10, round % 2);
        Path path_a = random_path(&random, a, round % 2);
        Path path_b = random_path(&random, b, round % 2);
        Torus torus = {{0, 0}, {round % 5 == 0 ? 17 : 0, round % 10 == 0 ? 14 : 0}};
        hits += check_sampled(&path_a, &path_b, &torus, round % 3 == 0 ? 0.25 : 0, 100);
        posed_pair_free(a, b);
    }
    assert_in_range(hits, rounds / 4, rounds * 3 / 4);
}

static void shapes_that_turn_alike_agree_with_dense_sampling(void **state) {
    (void)state;
    const char *shapes[] = {"-9 0 0 ellipse 8 3",
                            "9 0 0 ellipse 2 5",
                            "0 9 0 box 6 2",
                            "0 -9 0 box 2 4",
                            "7 7 0 line 2 1 0 0 4 0",
                            "-7 7 0 line 2 0 0 0 0 4",
                            "-7 -7 0 or 2 line 3 0 0 0 4 0 4 4 poly 1 0 4",
                            "7 -7 0 poly 4 0 0 5 0 1 1 0 5"};
    Random random = {2};
    int hits = 0;
    int rounds = test_rounds(200);
    for (int round = 0; round < rounds; round++) {
        uint32_t first = random_below(&random, COUNT_OF(shapes));
        uint32_t second =
            (first + 1 + random_below(&random, COUNT_OF(shapes) - 1)) % COUNT_OF(shapes);
        PosedShape a = posed_shape_from_text(shapes[first]);
        PosedShape b = posed_shape_from_text(shapes[second]);
        Path path_a = random_path(&random, a, round % 2);
        Path path_b = random_path(&random, b, round % 2);
        path_b.rotation = path_a.rotation;
        hits += check_sampled(&path_a, &path_b, PLANE, round % 3 == 0 ? 0.25 : 0, 50);
        posed_pair_free(a, b);
    }
    assert_in_range(hits, rounds / 8, rounds * 3 / 4);
}

// Leaves the ball a few tolerances off the wall that it has met, going along it or away.
static void rebound(Path *ball, const Path *wall, const ContactPoint *touch, double tolerance,
                    double restitution) {
    Vector of_wall = vector_scale(vector_left(touch->arm_a), wall->rotation * RADIANS_PER_DEGREE);
    double closing = -vector_dot(vector_subtract(ball->displacement, of_wall), touch->normal);
    ball->displacement = vector_add_scaled(ball->displacement, touch->normal,
                                           (1 + restitution) * greater(closing, 0));
    ball->start.position =
        vector_add_scaled(ball->start.position, touch->normal, 3 * tolerance - touch->gap);
}

static void check_contained(Mover container, Mover inside, double restitution) {
    PosedShape a = posed_shape_from_text(container.shape);
    PosedShape b = posed_shape_from_text(inside.shape);
    Path wall = path_of(a, container, 1);
    Path ball = path_of(b, inside, 1);
    int impacts = 0;
    int sweeps = test_rounds(400);
    for (int sweep = 0; sweep < sweeps; sweep++) {
        TimeOfImpact impact;
        bool hits = time_of_impact(&wall, &ball, PLANE, 0, &impact);
        CHECK(!impact.contact.approximate);
        CHECK(touch_at(&wall, &ball, PLANE, impact.fraction / 2).gap > 0);
        wall = path_between(&wall, impact.fraction, impact.fraction + 1);
        ball = path_between(&ball, impact.fraction, impact.fraction + 1);
        CHECK(vector_length(ball.start.position) < 100);
        if (hits) {
            CHECK(impact.contact.gap > 0);
            double tolerance = posed_pair_tolerance(a, (PosedShape){b.geometry, ball.start});
            rebound(&ball, &wall, &impact.contact, tolerance, restitution);
            impacts++;
        }
    }
    CHECK(impacts > sweeps / 50);
    posed_pair_free(a, b);
}

static void a_ball_swept_again_at_once_stays_in_its_container(void **state) {
    (void)state;
    const char *hexagon = "0 0 0 line 7 0 99 0 50 86 -50 86 -99 0 -50 -86 50 -86 99 0";
    const Mover balls[] = {{"0 90 0 circle 5", {3, 0}, 0, {0, 0.14}},
                           {"10 20 0 circle 0", {300, 170}, 0, {0, 0.14}}};
    for (int elastic = 0; elastic < 2; elastic++) {
        check_contained(still(RING), balls[0], elastic);
        check_contained(turning(RING, 5), balls[1], elastic);
        check_contained(turning(hexagon, 2), (Mover){"0 70 0 circle 5", {3, 0}, 0, {0, 0.14}},
                        elastic);
        check_contained(turning(hexagon, -20), balls[1], elastic);
    }
}

static void a_closing_pair_is_followed_far_into_the_tolerance(void **state) {
    (void)state;
    PosedShape a = posed_shape_from_text("0 0 10 box 400 10");
    PosedShape b = posed_shape_from_text("50 40 0 circle 5");
    Path bat = path_of(a, turning(NULL, 30), 1);
    Path ball = {b.geometry, b.pose, {5, -3}, {0, -9}, 0};
    TimeOfImpact impact;
    CHECK(time_of_impact(&bat, &ball, PLANE, 0, &impact));
    CHECK(impact.contact.gap > 0 && impact.contact.gap < posed_pair_tolerance(a, b) / 100);
    posed_pair_free(a, b);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(straight_paths_meet_when_they_should),
        cmocka_unit_test(a_graze_counts),
        cmocka_unit_test(points_and_strings_do_not_tunnel),
        cmocka_unit_test(turning_bars_do_not_skip_a_dot),
        cmocka_unit_test(falling_follows_the_parabola),
        cmocka_unit_test(sweeps_cross_seams),
        cmocka_unit_test(a_hub_spins_freely_in_a_tight_ring),
        cmocka_unit_test(endless_work_is_cut_short_and_marked),
        cmocka_unit_test(random_sweeps_agree_with_dense_sampling),
        cmocka_unit_test(shapes_that_turn_alike_agree_with_dense_sampling),
        cmocka_unit_test(a_ball_swept_again_at_once_stays_in_its_container),
        cmocka_unit_test(a_closing_pair_is_followed_far_into_the_tolerance),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
