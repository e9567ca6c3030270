// Homographies against the closed form of a pinhole camera.
#include "core/base/homography.h"
#include "core/base/random.h"
#include "support/expect.h"

#include <string.h>

// A floor seen in perspective. Its horizon is the line where the divisor is 0.
static Vector project(Vector point, Vector tilt, double scale) {
    double divisor = 1 + vector_dot(tilt, point);
    return vector_scale((Vector){3 * point.x - point.y + 7, -2 * point.y + 1}, scale / divisor);
}

TEST(four_corners_fix_the_whole_map_and_its_horizon_at_any_scale) {
    Random random = {1};
    for (int trial = 0; trial < 500; trial++) {
        Vector tilt = {random_between(&random, -0.4, 3), random_between(&random, -0.4, 3)};
        double scale = pow(10, random_between(&random, -6, 6));
        Quad floor = quad_from_area((Bounds){{0, 0}, {1, 1}});
        Quad seen;
        for (int index = 0; index < 4; index++) {
            seen.corners[index] = project(floor.corners[index], tilt, scale);
        }
        Problem problem;
        assert_true(quad_check(&seen, &problem));
        Homography forward = homography_between(&floor, &seen);
        Homography backward = homography_between(&seen, &floor);
        Vector point = {random_between(&random, -2, 2), random_between(&random, -2, 2)};
        double divisor = 1 + vector_dot(tilt, point);
        assert_near(homography_weight(&forward, point), divisor / (1 + (tilt.x + tilt.y) / 2),
                    1e-9);
        if (divisor > 0.1) {
            Vector image = project(point, tilt, scale);
            assert_near(homography_apply(&forward, point).x, image.x, 1e-8 * scale);
            assert_near(homography_apply(&forward, point).y, image.y, 1e-8 * scale);
            assert_true(homography_weight(&backward, image) > 0);
            assert_near(homography_apply(&backward, image).x, point.x, 1e-8);
        }
    }
}

static bool is_refused_as(Quad quad, const char *cause) {
    Problem problem;
    return !quad_check(&quad, &problem) && strstr(problem.text, cause);
}

TEST(corners_that_no_view_of_a_square_has_are_refused_by_cause) {
    assert_true(is_refused_as((Quad){{{0, 0}, {1, 0}, {0, 1}, {1, 1}}}, "cross"));
    assert_true(is_refused_as((Quad){{{0, 0}, {1, 0}, {2, 0}, {1, 1}}}, "in a line"));
    assert_true(is_refused_as((Quad){{{5, 5}, {5, 5}, {5, 5}, {5, 5}}}, "in a line"));
    assert_true(is_refused_as((Quad){{{0, 0}, {4, 0}, {1, 1}, {0, 4}}}, "inside"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(four_corners_fix_the_whole_map_and_its_horizon_at_any_scale),
        cmocka_unit_test(corners_that_no_view_of_a_square_has_are_refused_by_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
