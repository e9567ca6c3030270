// Rays, against closed forms and against brute force along their length.
#include "core/narrow_phase/ray_cast.h"
#include "support/brute_force.h"
#include "support/pair_checks.h"

#include <stdio.h>
#include <string.h>

#define MISS (-1.0)

// The ray as a shape, for failures to print.
static PosedShape ray_shape_of(Edge ray) {
    char text[160];
    snprintf(text, sizeof text, "0 0 0 line 2 0 %.17g %.17g %.17g %.17g", ray.from.x, ray.from.y,
             ray.to.x, ray.to.y);
    return posed_shape_from_text(text);
}

static void check_ray(const char *shape, Edge ray, double side, double distance, Vector normal) {
    PosedShape a = posed_shape_from_text(shape);
    PosedShape b = ray_shape_of(ray);
    Torus torus = {{0, 0}, {side, side}};
    ContactPoint touch;
    bool hits = ray_cast(posed_shape_placed(a), ray.from, ray.to, &torus, &touch);
    CHECK_NEAR(hits ? touch.gap : MISS, distance, 1e-8 + a.geometry->error);
    if (hits) {
        Vector direction = vector_unit(vector_subtract(ray.to, ray.from), (Vector){0, 0});
        Vector point = torus_wrap(&torus, vector_add_scaled(ray.from, direction, distance));
        CHECK_VECTOR(touch.point, point, 1e-8 + a.geometry->error);
        CHECK_VECTOR(touch.normal, normal, a.geometry->error > 0 ? 5e-3 : 1e-6);
    }
    posed_pair_free(a, b);
}

static void rays_stop_at_the_first_edge(void **state) {
    (void)state;
    const Edge east = {{0, 0}, {100, 0}};
    check_ray("20 0 90 box 4 10", east, 0, 15, (Vector){-1, 0});
    check_ray("20 -3 0 circle 5", east, 0, 16, (Vector){-0.8, 0.6});
    check_ray("20 0 0 line 2 2 0 -5 0 5", east, 0, 18, (Vector){-1, 0});
    check_ray("20 0 0 line 3 0 0 -5 0 5 3 9", east, 0, 20, (Vector){-1, 0});
    check_ray("20 0 0 line 2 0 0 0 9 0", east, 0, 20, (Vector){-1, 0});
    check_ray("20 0 0 circle 0", east, 0, 20, (Vector){-1, 0});
    check_ray("0 0 0 cut 2 circle 10 circle 8", east, 0, 8, (Vector){-1, 0});
    check_ray("105 0 0 box 10 10", east, 0, 100, (Vector){-1, 0});
    check_ray("20 0 0 box 1 1", (Edge){{0, 0}, {1e9, 0}}, 0, 19.5, (Vector){-1, 0});
}

static void rays_miss_what_is_beside_behind_or_beyond(void **state) {
    (void)state;
    const char *shapes[] = {"20 5.001 0 circle 5", "-6 0 0 box 10 10", "105.01 0 0 box 10 10",
                            "20 0 0 cut 2 box 1 1 box 2 2"};
    for (size_t index = 0; index < COUNT_OF(shapes); index++) {
        check_ray(shapes[index], (Edge){{0, 0}, {100, 0}}, 0, MISS, (Vector){0, 0});
    }
}

static void a_ray_that_starts_inside_has_no_length(void **state) {
    (void)state;
    check_ray("0 0 0 box 10 10", (Edge){{1, 4}, {100, 0}}, 0, 0, (Vector){0, 1});
    check_ray("0 0 0 box 10 10", (Edge){{1, 4}, {1, 4}}, 0, 0, (Vector){0, 1});
    check_ray("0 0 0 box 10 10", (Edge){{1, 6}, {1, 6}}, 0, MISS, (Vector){0, 0});
}

static void rays_cross_seams_up_to_the_limit(void **state) {
    (void)state;
    check_ray("10 50 0 box 4 4", (Edge){{90, 50}, {400, 50}}, 100, 18, (Vector){-1, 0});
    check_ray("10 50 0 box 4 4", (Edge){{5, 950}, {-400, 950}}, 100, 93, (Vector){1, 0});
    const Torus torus = {{0, 0}, {100, 0}};
    Problem problem;
    assert_true(ray_check((Vector){0, 0}, (Vector){25000, 1e9}, &torus, &problem));
    assert_false(ray_check((Vector){0, 0}, (Vector){26000, 0}, &torus, &problem));
    assert_non_null(strstr(problem.text, "256"));
}

static double distance_over_copies(PosedShape shape, Vector point, const Torus *torus) {
    double least = INFINITY;
    int most = torus_wraps(torus) ? 3 : 0;
    for (int x = -most; x <= most; x++) {
        for (int y = -most; y <= most; y++) {
            Vector shift = {x * torus->size.x, y * torus->size.y};
            Placed copy = posed_shape_placed(posed_shape_moved(shape, shift));
            least = lesser(least, brute_signed_distance(copy, point));
        }
    }
    return least;
}

// The ray is clear up to the hit, which lies on the shape.
static bool check_against_brute_force(PosedShape a, Edge ray, const Torus *torus) {
    PosedShape b = ray_shape_of(ray);
    ContactPoint touch;
    bool hits = ray_cast(posed_shape_placed(a), ray.from, ray.to, torus, &touch);
    Vector direction = vector_unit(vector_subtract(ray.to, ray.from), (Vector){1, 0});
    if (hits) {
        Vector point = vector_add_scaled(ray.from, direction, touch.gap);
        CHECK(distance_over_copies(a, point, torus) <= 1e-4);
        CHECK(touch.gap == 0 || vector_dot(touch.normal, direction) <= 1e-2);
        ray.to = vector_add_scaled(point, direction, -1e-3);
    }
    PosedShape clear = ray_shape_of(ray);
    CHECK((hits && touch.gap < 1e-3) || posed_pair_measure(a, clear, torus).gap > 0);
    posed_pair_free(b, clear);
    return hits;
}

static void random_rays_match_brute_force(void **state) {
    (void)state;
    Random random = {1};
    int hits = 0;
    int rounds = test_rounds(1000);
    for (int round = 0; round < rounds; round++) {
        PosedShape shape = posed_shape_random(&random, 2, round % 2);
        double ends[4];
        for (size_t index = 0; index < COUNT_OF(ends); index++) {
            double number = random_between(&random, -8, 8);
            ends[index] = round % 2 ? nearest_whole(number) : number;
        }
        Torus torus = {{0, 0}, {round % 3 == 0 ? 9 : 0, round % 3 == 0 ? 7 : 0}};
        Edge ray = {{ends[0], ends[1]}, {ends[2], ends[3]}};
        hits += check_against_brute_force(shape, ray, &torus);
        posed_shape_free(shape);
    }
    assert_in_range(hits, rounds / 4, rounds * 3 / 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rays_stop_at_the_first_edge),
        cmocka_unit_test(rays_miss_what_is_beside_behind_or_beyond),
        cmocka_unit_test(a_ray_that_starts_inside_has_no_length),
        cmocka_unit_test(rays_cross_seams_up_to_the_limit),
        cmocka_unit_test(random_rays_match_brute_force),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
