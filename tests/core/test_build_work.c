// Shapes that must be quick to build: their counted work, and their outlines against brute force.
#include "core/base/random.h"
#include "core/polygon/boolean.h"
#include "core/shape/csg.h"
#include "core/shape/ellipse.h"
#include "support/failing_allocation.h"
#include "support/invariants.h"
#include "support/text.h"
#include "support/tokenize.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

enum { MOST_POINTS = 700, CROWD = 200 };

// Points, and whether segments join them. The shape is whatever lies within `radius` of that.
typedef struct {
    Vector points[MOST_POINTS];
    int count;
    bool is_joined;
    double radius;
} Skeleton;

static double distance_to(const Skeleton *skeleton, Vector point) {
    double least = INFINITY;
    for (int index = 0; index < skeleton->count; index++) {
        int before = skeleton->is_joined && index > 0 ? index - 1 : index;
        least = lesser(
            least, edge_distance((Edge){skeleton->points[before], skeleton->points[index]}, point));
    }
    return least;
}

static Text describe(const Skeleton *skeleton) {
    Text text = {0};
    if (skeleton->is_joined) {
        text_add(&text, "line %d %.17g ", skeleton->count, skeleton->radius);
    } else {
        text_add(&text, "or %d ", skeleton->count);
    }
    for (int index = 0; index < skeleton->count; index++) {
        text_add(&text, "%s", skeleton->is_joined ? "" : "map 1 0 0 1 ");
        text_add_pair(&text, skeleton->points[index].x, skeleton->points[index].y);
        if (!skeleton->is_joined) {
            text_add(&text, "circle %.17g ", skeleton->radius);
        }
    }
    return text;
}

static int winding_round(const Contours *contours, Vector point) {
    int winding = 0;
    for (size_t index = 0; index < contours->list.count; index++) {
        Contour loop = contours->list.items[index];
        for (uint32_t corner = 0; corner < loop.count; corner++) {
            Vector from = vector_subtract(contours->points.items[loop.first + corner], point);
            Vector to = vector_subtract(
                contours->points.items[loop.first + (corner + 1) % loop.count], point);
            winding += from.y <= 0 && to.y > 0 && vector_cross(from, to) > 0;
            winding -= from.y > 0 && to.y <= 0 && vector_cross(from, to) < 0;
        }
    }
    return winding;
}

// Returns the work. Every vertex is on the true boundary, and random points are on the right side.
static int64_t check_build(const Skeleton *skeleton, int segments, Random *random) {
    Text text = describe(skeleton);
    TokenList list = tokenize(text.items);
    Problem problem;
    BuildBudget budget = budget_full(&problem);
    Contours contours = {0};
    double error = 0;
    assert_true(csg_build(list.tokens, segments, &contours, &error, &budget));
    Bounds bounds = points_bounds(contours.points.items, contours.points.count);
    double tolerance = error + 5e-6 * vector_length(bounds_extent(bounds));
    for (size_t index = 0; index < contours.points.count; index++) {
        assert_true(fabs(distance_to(skeleton, contours.points.items[index]) - skeleton->radius) <=
                    tolerance);
    }
    for (int probe = 0; probe < 100; probe++) {
        Vector point = {random_between(random, bounds.low.x - 1, bounds.high.x + 1),
                        random_between(random, bounds.low.y - 1, bounds.high.y + 1)};
        double gap = distance_to(skeleton, point) - skeleton->radius;
        assert_true(fabs(gap) <= tolerance || winding_round(&contours, point) == (gap < 0));
    }
    contours_free(&contours);
    token_list_free(&list);
    ARRAY_FREE(&text);
    return BUILD_WORK - budget.work.left;
}

static void scatter(Skeleton *skeleton, Random *random, double reach, bool on_grid) {
    for (int index = 0; index < skeleton->count; index++) {
        Vector point = {random_between(random, -reach, reach),
                        random_between(random, -reach, reach)};
        skeleton->points[index] =
            on_grid ? (Vector){nearest_whole(point.x), nearest_whole(point.y)} : point;
    }
}

static void the_trail_of_someone_standing_still_is_a_plain_blob(void **state) {
    (void)state;
    static const double reaches[] = {1e-5, 1e-3, 0.1, 1, 3, 10, 30};
    Random random = {1};
    for (size_t trial = 0; trial < 2 * COUNT_OF(reaches); trial++) {
        double reach = reaches[trial / 2];
        Skeleton trail = {.count = 300, .is_joined = true, .radius = 10};
        scatter(&trail, &random, reach, reach >= 1 && trial % 2);
        assert_in_range(check_build(&trail, SEGMENTS_TO_COLLIDE, &random), 0, BUILD_WORK / 20);
        check_build(&trail, 8 + 5 * (int)trial, &random);
    }
}

static void a_jittery_ring_keeps_its_hole(void **state) {
    (void)state;
    Random random = {2};
    for (int count = 100; count <= MOST_POINTS; count += 200) {
        Skeleton trail = {.count = count, .is_joined = true, .radius = 10};
        scatter(&trail, &random, 3, false);
        for (int index = 0; index < count; index++) {
            Rotation turn = rotation_from_degrees(360.0 * index / count);
            trail.points[index] =
                vector_add(trail.points[index], rotation_apply(turn, (Vector){16, 0}));
        }
        check_build(&trail, SEGMENTS_TO_COLLIDE, &random);
    }
}

// The window of an `and` is smaller than the trail, and lies wholly inside it.
static void a_trail_may_be_cut_down_to_a_part_of_itself(void **state) {
    (void)state;
    Random random = {5};
    Skeleton trail = {.count = 100, .is_joined = true, .radius = 10};
    scatter(&trail, &random, 3, false);
    Text line = describe(&trail);
    Text text = {0};
    text_add(&text, "and 2 box 6 4 %s", line.items);
    TokenList list = tokenize(text.items);
    Problem problem;
    BuildBudget budget = budget_full(&problem);
    Contours contours = {0};
    double error = 0;
    assert_true(csg_build(list.tokens, SEGMENTS_TO_COLLIDE, &contours, &error, &budget));
    assert_true(loop_area(contours.points.items, contours.points.count) == 6 * 4);
    contours_free(&contours);
    token_list_free(&list);
    ARRAY_FREE(&text);
    ARRAY_FREE(&line);
}

// A block of sound lasts 1.3 ms, and a unit of work is about a nanosecond.
static void a_thick_star_costs_its_corners_and_not_its_arcs(void **state) {
    (void)state;
    Random random = {6};
    Skeleton star = {.count = 101, .is_joined = true, .radius = 2};
    for (int index = 0; index < star.count; index++) {
        Rotation turn = rotation_from_degrees(3.6 * (index % 100));
        star.points[index] = rotation_apply(turn, (Vector){index % 2 ? 50 : 100, 0});
    }
    assert_in_range(check_build(&star, SEGMENTS_TO_COLLIDE, &random), 0, 400000);
}

static void ten_circles_cost_their_outline_and_not_their_overlaps(void **state) {
    (void)state;
    Random random = {3};
    for (int trial = 0; trial < 24; trial++) {
        Skeleton circles = {.count = 10, .radius = 2};
        scatter(&circles, &random, 1 + trial % 6, trial % 4 == 0);
        assert_in_range(check_build(&circles, SEGMENTS_TO_COLLIDE, &random), 0, BUILD_WORK / 300);
        check_build(&circles, 3 + trial, &random);
    }
}

static void add_blob(Contours *contours, Random *random, double radius, bool on_grid) {
    int count = 3 + (int)random_below(random, 12);
    double step = (random_below(random, 2) ? 360.0 : -360.0) / count;
    for (int index = 0; index < count; index++) {
        Vector spoke = {radius * random_between(random, 0.6, 1), 0};
        Vector point = rotation_apply(
            rotation_from_degrees(step * (index + random_between(random, 0, 1.1))), spoke);
        assert_true(
            ARRAY_PUSH(&contours->points,
                       on_grid ? (Vector){nearest_whole(point.x), nearest_whole(point.y)} : point));
    }
    assert_true(contours_end(contours, true));
}

// Far above the loops lies a star of polylines whose boxes all overlap. The search for clear edges
// gives up on it, so every edge goes through noding and the sweep.
static void add_crowd(Contours *contours) {
    for (int index = 0; index < CROWD; index++) {
        const Vector spoke[] = {{-20, 30}, {20, 35 + index / 64.0}};
        assert_true(contours_add(contours, spoke, COUNT_OF(spoke), false));
    }
}

static void the_shortcuts_for_clear_edges_agree_with_the_general_method(void **state) {
    (void)state;
    Random random = {4};
    for (int trial = 0; trial < 300; trial++) {
        Contours quick = {0};
        Contours general = {0};
        Contours loops = {0};
        for (int loop = 0; loop <= trial % 3; loop++) {
            add_blob(&quick, &random, 16 >> loop / (1 + trial % 5 / 3), trial % 2);
        }
        assert_true(contours_append(&general, &quick, APPEND_ALL));
        add_crowd(&general);
        Problem problem;
        BuildBudget budget = budget_full(&problem);
        Lattice lattice = lattice_over((Bounds){{-20, -20}, {20, 40}}, WELD_FRACTION);
        int32_t rule = ODD_WINDING + (int32_t)random_below(&random, 4);
        assert_true(boolean_resolve(&quick, rule, &lattice, &budget) &&
                    boolean_resolve(&general, rule, &lattice, &budget) &&
                    contours_append(&loops, &general, APPEND_LOOPS));
        assert_int_equal(loops.list.count, quick.list.count);
        assert_int_equal(loops.points.count, quick.points.count);
        for (size_t index = 0; index < quick.points.count && loops.points.items; index++) {
            Vector offset = vector_subtract(loops.points.items[index], quick.points.items[index]);
            assert_true(vector_length(offset) <= 2 * lattice.step);
        }
        contours_free(&quick);
        contours_free(&general);
        contours_free(&loops);
    }
}

static size_t allocations_of(const char *text) {
    TokenList list = tokenize(text);
    Problem problem;
    size_t before = allocation_count();
    Geometry *geometry = geometry_build(list.tokens, list.count, &problem);
    size_t count = allocation_count() - before;
    assert_null(geometry_fault(geometry));
    assert_true(geometry_matches(geometry, list.tokens, list.count));
    geometry_release(geometry);
    token_list_free(&list);
    return count;
}

static void shapes_that_change_at_every_frame_take_few_allocations(void **state) {
    (void)state;
    static const char *const single[] = {"box 3 4",
                                         "box -3 4",
                                         "circle 2",
                                         "circle -2",
                                         "ellipse 30 2",
                                         "ellipse 2 3",
                                         "map 1 0.3 -2 5 70 80 circle 4"};
    for (size_t index = 0; index < COUNT_OF(single); index++) {
        assert_int_equal(allocations_of(single[index]), 1);
    }
    assert_in_range(allocations_of("loops 1 2 4 0 0 9 0 9 9 0 9 3 2 2 5 2 2 5"), 1, 8);
}

static void a_hole_that_was_simplified_to_nothing_gives_no_path(void **state) {
    (void)state;
    Vector points[] = {{0, 0}, {4, 0}, {0, 4}};
    Contour list[] = {{0, 3, true}, {3, 0, true}};
    Contours contours = {{points, 3, 3}, {list, 2, 2}};
    Lattice lattice = lattice_over(points_bounds(points, 3), WELD_FRACTION);
    LatticePaths paths;
    assert_true(lattice_snap_contours(&lattice, &contours, &paths));
    assert_int_equal(paths.list.count, 1);
    assert_int_equal(paths.list.items[0].count, 3);
    lattice_paths_free(&paths);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hole_that_was_simplified_to_nothing_gives_no_path),
        cmocka_unit_test(the_trail_of_someone_standing_still_is_a_plain_blob),
        cmocka_unit_test(a_jittery_ring_keeps_its_hole),
        cmocka_unit_test(a_trail_may_be_cut_down_to_a_part_of_itself),
        cmocka_unit_test(a_thick_star_costs_its_corners_and_not_its_arcs),
        cmocka_unit_test(ten_circles_cost_their_outline_and_not_their_overlaps),
        cmocka_unit_test(the_shortcuts_for_clear_edges_agree_with_the_general_method),
        cmocka_unit_test(shapes_that_change_at_every_frame_take_few_allocations),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
