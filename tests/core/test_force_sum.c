// The sums of forces against a sum over every pair in double precision, and the bounds on their
// work.
#include "core/base/random.h"
#include "core/force/force_sum.h"
#include "support/expect.h"
#include "support/random_geometry.h"
#include "support/tokenize.h"

enum { MOST_BODIES = 20000, SEEDS = 120 };

#define STEP (1.0 / 60)

// The targets have the slots from 0, and so have the sources if they are the same bodies.
typedef struct {
    Summation sum;
    Torus torus;
    Random random;
    Bounds area;
} Scene;

static void scene_reset(Scene *scene) {
    assert_true(force_targets_reset(&scene->sum.targets, MOST_BODIES));
    assert_true(ARRAY_RESERVE(&scene->sum.sources, MOST_BODIES));
}

static void scene_close(Scene *scene) {
    for (size_t place = 0; place < scene->sum.sources.count; place++) {
        geometry_release((Geometry *)scene->sum.sources.items[place].placed.geometry);
    }
    force_sum_free(&scene->sum);
}

static Vector random_place(Scene *scene) {
    double x = random_between(&scene->random, scene->area.low.x, scene->area.high.x);
    return (Vector){x, random_between(&scene->random, scene->area.low.y, scene->area.high.y)};
}

static void add_target(Scene *scene, Vector center, double radius) {
    ForceTargets *targets = &scene->sum.targets;
    force_targets_add(targets, (ForceTarget){center, NULL, (uint32_t)targets->list.count},
                      (float)radius);
}

static void add_source(Scene *scene, Geometry *geometry, Vector center, uint32_t slot) {
    Vector local = bounds_center(geometry->bounds);
    Rotation rotation = rotation_from_degrees(random_between(&scene->random, 0, 360));
    Placed placed = {geometry_retain(geometry),
                     {vector_subtract(center, rotation_apply(rotation, local)), rotation}};
    ARRAY_APPEND(&scene->sum.sources, (ForceSource){placed, center, local, center, slot});
}

// Bodies that are both sources and targets.
static void add_crowd(Scene *scene, const char *text, int count) {
    Geometry *geometry = geometry_from_text(text);
    for (int index = 0; index < count; index++) {
        Vector center = random_place(scene);
        add_source(scene, geometry, center, (uint32_t)scene->sum.targets.list.count);
        add_target(scene, center, geometry->bounding_radius);
    }
    geometry_release(geometry);
}

static void sum_force(Scene *scene, const Force *force) {
    Space space = space_from(&scene->torus, 0);
    force_targets_sort(&scene->sum.targets);
    assert_true(force_sum_add(&scene->sum, force, &scene->torus, &space, STEP));
}

// Orbits are right here only for discs.
static Vector pull_of(const Scene *scene, const Force *force, const ForceSource *source,
                      Vector point, double radius) {
    Separation separation = force_source_measure(source, &scene->torus, point, INFINITY);
    if (force->kind == FORCE_WIND) {
        Vector wind = rotation_apply(source->placed.transform.rotation, force->velocity);
        return vector_scale(wind, separation.gap <= 0 ? force->strength : 0);
    }
    double distance = source->placed.geometry->radius + greater(separation.gap, radius);
    double share = force->kind == FORCE_ORBIT
                       ? 1 / (distance * distance)
                       : clamp(1 - (separation.gap - radius) / force->range, 0, 1);
    return vector_scale(separation.normal, -force->strength * share);
}

static Vector expected_at(const Scene *scene, const Force *force, size_t place) {
    const ForceTarget *target = force_target_at(&scene->sum.targets, place);
    Vector total = {0, 0};
    for (size_t index = 0; index < scene->sum.sources.count; index++) {
        const ForceSource *source = &scene->sum.sources.items[index];
        if (source->slot != target->slot) {
            total = vector_add(total, pull_of(scene, force, source, target->center,
                                              scene->sum.targets.columns.radius[place]));
        }
    }
    return total;
}

static double error_at(const Scene *scene, const Force *force, size_t place) {
    return vector_length(
        vector_subtract(force_sum_acceleration(force_target_sum(&scene->sum.targets, place)),
                        expected_at(scene, force, place)));
}

// A few shapes of any kind among a crowd: at any scale, on a torus or far from the origin.
static Force open_random_scene(Scene *scene, uint64_t seed) {
    *scene = (Scene){.random = {seed}};
    double scale = pow(1000, (double)random_below(&scene->random, 3) - 1);
    Vector half = {random_between(&scene->random, 5, 30) * scale, 9 * scale};
    scene->area = bounds_around((Vector){seed % 4 == 1 ? 1e5 * scale : 0, 0}, half);
    if (seed % 2 == 0) {
        scene->torus = (Torus){scene->area.low, {2 * half.x, seed % 6 == 0 ? 0 : 2 * half.y}};
    }
    scene_reset(scene);
    for (uint32_t index = 0; index < 3; index++) {
        char *text = random_geometry(&scene->random, (GeometryStyle){.scale = scale, .depth = 1});
        Geometry *geometry = geometry_from_text(text);
        if (geometry->form != FORM_EMPTY) {
            add_source(scene, geometry, random_place(scene), MOST_BODIES + index);
        }
        geometry_release(geometry);
        free(text);
    }
    for (uint32_t count = 1 + random_below(&scene->random, 500); count > 0; count--) {
        add_target(scene, random_place(scene), random_between(&scene->random, 0, scale / 4));
    }
    double range = pow(2, random_between(&scene->random, -1, 6)) * scale;
    return seed % 5 == 0 ? (Force){FORCE_WIND, 1, 0, {1, 0}}
                         : (Force){FORCE_ATTRACT, seed % 3 == 0 ? -1 : 1, range, {0, 0}};
}

// Floats may take the other one of two edges that are equally near, but seldom.
TEST(any_shapes_act_on_a_crowd_as_on_each_body_alone) {
    size_t count = 0;
    size_t wrong = 0;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        Scene scene;
        Force force = open_random_scene(&scene, seed);
        sum_force(&scene, &force);
        for (size_t place = 0; place < scene.sum.targets.list.count; place++, count++) {
            wrong += !(error_at(&scene, &force, place) < 2e-3);
        }
        scene_close(&scene);
    }
    assert_in_range(wrong, 0, count / 10000);
}

static void expect_same_sums(Scene *wide, Scene *narrow, const Force *force) {
    sum_force(wide, force);
    sum_force(narrow, force);
    for (size_t place = 0; place < wide->sum.targets.list.count; place++) {
        ForceSum sums[] = {force_target_sum(&wide->sum.targets, place),
                           force_target_sum(&narrow->sum.targets, place)};
        assert_memory_equal(&sums[0], &sums[1], sizeof *sums);
    }
    scene_close(wide);
    scene_close(narrow);
}

TEST(the_simd_width_changes_no_bit) {
    for (uint64_t seed = 1; seed <= 30; seed++) {
        Scene scenes[2];
        Force force;
        for (int index = 0; index < 2; index++) {
            force = open_random_scene(&scenes[index], seed);
            add_crowd(&scenes[index], "circle 0.01", seed % 8 < 2 ? 900 : 0);
        }
        force.kind = seed % 7 == 1 ? FORCE_ORBIT : force.kind;
        scenes[0].sum.kernel = force_kernel(seed % 3 == 0 ? 8 : 16);
        scenes[1].sum.kernel = force_kernel(4);
        expect_same_sums(&scenes[0], &scenes[1], &force);
    }
}

static Scene open_crowd(const char *geometry, int count, double side) {
    Scene scene = {.random = {1}, .area = {{0, 0}, {side, side}}};
    scene_reset(&scene);
    add_crowd(&scene, geometry, count);
    return scene;
}

// The few targets make one batch, whose box is far wider than the outline.
TEST(a_body_that_has_fallen_far_away_does_not_disturb_its_batch) {
    Force force = {FORCE_ATTRACT, 1, 500, {0, 0}};
    Geometry *star = geometry_from_text("poly 8 90 0 20 20 0 90 -20 20 -90 0 -20 -20 0 -90 20 -20");
    for (int power = 3; power < 13; power++) {
        Scene scene = {.random = {power}, .area = {{-100, -100}, {100, 100}}};
        scene_reset(&scene);
        add_source(&scene, star, (Vector){0, 0}, MOST_BODIES);
        for (int index = 1; index < TARGETS_IN_LEAF; index++) {
            add_target(&scene, random_place(&scene), 1);
        }
        add_target(&scene, vector_scale((Vector){0.37, 0.71}, pow(10, power)), 1);
        sum_force(&scene, &force);
        assert_int_equal(scene.sum.exact_pairs, 0);
        for (size_t place = 0; place < TARGETS_IN_LEAF; place++) {
            assert_near(error_at(&scene, &force, place), 0, 2e-3);
        }
        scene_close(&scene);
    }
    geometry_release(star);
}

// One body has fallen far away, and one source is far larger than the rest.
TEST(a_short_range_is_summed_exactly_however_large_the_crowd) {
    Force force = {FORCE_ATTRACT, -1, 26, {0, 0}};
    Scene scene = open_crowd("circle 2", 5000, 1400);
    add_crowd(&scene, "circle 300", 1);
    scene.area = bounds_around((Vector){0, 1e9}, (Vector){5, 5});
    add_crowd(&scene, "circle 2", 2);
    sum_force(&scene, &force);
    for (size_t place = scene.sum.targets.list.count - 1; place > 50; place -= 50) {
        assert_near(error_at(&scene, &force, place), 0, 1e-3);
    }
    scene_close(&scene);
}

// The circle round each wall covers most of the crowd.
TEST(hundreds_of_long_walls_are_not_taken_for_discs) {
    Force force = {FORCE_ATTRACT, -1, 10, {0, 0}};
    Scene scene = {.random = {1}, .area = {{0, 0}, {2000, 2000}}};
    scene_reset(&scene);
    Geometry *wall = geometry_from_text("box 800 2");
    for (uint32_t index = 0; index < 400; index++) {
        add_source(&scene, wall, random_place(&scene), MOST_BODIES + index);
    }
    geometry_release(wall);
    for (int index = 0; index < 5000; index++) {
        add_target(&scene, random_place(&scene), 1);
    }
    sum_force(&scene, &force);
    for (size_t place = 0; place < 5000; place += 50) {
        assert_near(error_at(&scene, &force, place), 0, 1e-3);
    }
    scene_close(&scene);
}

TEST(lumps_are_right_to_a_few_percent) {
    const Force forces[] = {{FORCE_ORBIT, 1, 0, {0, 0}}, {FORCE_ATTRACT, 1, 600, {0, 0}}};
    for (size_t index = 0; index < 2 * COUNT_OF(forces); index++) {
        const Force *force = &forces[index / 2];
        Scene scene = open_crowd("circle 3", index % 2 ? 10000 : 2000, 1000);
        sum_force(&scene, force);
        double errors = 0;
        double sizes = 0;
        for (size_t place = 0; place < scene.sum.targets.list.count; place += 197) {
            errors += error_at(&scene, force, place);
            sizes += vector_length(expected_at(&scene, force, place));
        }
        assert_near(errors / sizes, 0, 0.05);
        scene_close(&scene);
    }
}

static double pairs_of_repulsion(int count) {
    Scene scene = open_crowd("circle 2", count, 20 * sqrt(count));
    sum_force(&scene, &(Force){FORCE_ATTRACT, -1, 26, {0, 0}});
    double pairs = (double)scene.sum.pairs;
    scene_close(&scene);
    return pairs;
}

TEST(ten_times_the_crowd_takes_ten_times_the_work_to_repel_itself) {
    assert_near(pairs_of_repulsion(20000) / pairs_of_repulsion(2000), 10, 1.5);
}

TEST(the_work_for_each_body_is_bounded_however_they_lie) {
    const Force forces[] = {{FORCE_ORBIT, 1, 0, {0, 0}},
                            {FORCE_ATTRACT, -1, 30, {0, 0}},
                            {FORCE_ATTRACT, 1, 1e4, {0, 0}},
                            {FORCE_WIND, 1, 0, {1, 0}}};
    const double sides[] = {0, 10, 1000};
    const int count = 5000;
    for (size_t index = 0; index < COUNT_OF(forces) * COUNT_OF(sides); index++) {
        Scene scene = open_crowd(index % 2 ? "box 4 2" : "circle 2", count, sides[index / 4]);
        sum_force(&scene, &forces[index % 4]);
        assert_in_range(scene.sum.pairs, 0, 450 * count);
        assert_in_range(scene.sum.exact_pairs, 0, 18 * count);
        for (size_t place = 0; place < (size_t)count; place++) {
            Vector acceleration =
                force_sum_acceleration(force_target_sum(&scene.sum.targets, place));
            assert_true(isfinite(vector_length(acceleration)));
        }
        scene_close(&scene);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_shapes_act_on_a_crowd_as_on_each_body_alone),
        cmocka_unit_test(the_simd_width_changes_no_bit),
        cmocka_unit_test(a_body_that_has_fallen_far_away_does_not_disturb_its_batch),
        cmocka_unit_test(a_short_range_is_summed_exactly_however_large_the_crowd),
        cmocka_unit_test(hundreds_of_long_walls_are_not_taken_for_discs),
        cmocka_unit_test(lumps_are_right_to_a_few_percent),
        cmocka_unit_test(ten_times_the_crowd_takes_ten_times_the_work_to_repel_itself),
        cmocka_unit_test(the_work_for_each_body_is_bounded_however_they_lie),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
