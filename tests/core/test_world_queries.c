// Compares queries with brute force over every body, and counts the bodies that they examine.
#include "core/base/random.h"
#include "core/narrow_phase/ray_cast.h"
#include "support/arena.h"
#include "support/expect.h"
#include "support/failing_allocation.h"
#include "support/tokenize.h"

enum { IDS = 150, SIDE = 1000 };

static const char *const geometries[] = {"box 20 10", "circle 6",
                                         "circle 0",  "line 2 0 30 0 60 20",
                                         "box 400 3", "poly 4 0 0 30 0 6 6 0 30"};

typedef struct {
    Arena arena;
    Random random;
    BodyStates all;
    BodyStates near;
    Hits hits;
} Fixture;

static void close_fixture(Fixture *fixture) {
    ARRAY_FREE(&fixture->all);
    ARRAY_FREE(&fixture->near);
    ARRAY_FREE(&fixture->hits);
    arena_close(&fixture->arena);
}

static Pose random_pose(Random *random, double side) {
    return (Pose){{random_between(random, 0, side), random_between(random, 0, side)},
                  random_between(random, 0, 360)};
}

static void change_a_body(Fixture *fixture) {
    Random *random = &fixture->random;
    int name = random_below(random, 20) == 0 ? WALL : (int)random_below(random, 2);
    BodyKey key = arena_key(name, (int)random_below(random, name == WALL ? 8 : IDS));
    if (random_below(random, 8) == 0) {
        world_remove(fixture->arena.world, key, fixture->arena.now);
        return;
    }
    arena_put(&fixture->arena, key, random_pose(random, 1.5 * SIDE),
              geometries[random_below(random, COUNT_OF(geometries))]);
    if (random_below(random, 4) == 0) {
        arena_launch(&fixture->arena, key, (Velocity){{2000, -900}, 700});
    }
}

static bool is_listed(const BodyStates *states, BodyKey key) {
    size_t count = 0;
    for (size_t place = 0; place < states->count; place++) {
        count += key_equal(states->items[place].shape.key, key);
    }
    assert_true(count <= 1);
    return count == 1;
}

static void check_shape(Fixture *fixture, Names names, Placed probe, double distance) {
    World *world = fixture->arena.world;
    const Torus *torus = &world_settings(world)->torus;
    Problem problem;
    assert_true(world_query_shape(world, names, probe, &fixture->hits, &problem));
    assert_true(world_list_near_shape(world, names, probe, distance, &fixture->near, &problem));
    size_t touching = 0;
    for (size_t place = 0; place < fixture->all.count; place++) {
        Shape shape = fixture->all.items[place].shape;
        Placed body = placed_at(shape.geometry, shape.pose);
        touching += pair_within(body, probe, torus, 0);
        assert_true(is_listed(&fixture->near, shape.key) ||
                    !pair_within(body, probe, torus, distance));
    }
    assert_int_equal(fixture->hits.count, touching);
}

static void check_ray(Fixture *fixture, Names names, Edge ray) {
    World *world = fixture->arena.world;
    Problem problem;
    assert_true(world_query_ray(world, names, ray.from, ray.to, &fixture->hits, &problem));
    assert_true(world_list_near_segment(world, names, ray, 0, &fixture->near, &problem));
    size_t met = 0;
    for (size_t place = 0; place < fixture->all.count; place++) {
        Shape shape = fixture->all.items[place].shape;
        ContactPoint touch;
        bool meets = ray_cast(placed_at(shape.geometry, shape.pose), ray.from, ray.to,
                              &world_settings(world)->torus, &touch);
        met += meets;
        assert_true(is_listed(&fixture->near, shape.key) || !meets);
    }
    assert_int_equal(fixture->hits.count, met);
}

static void check_least_gap(Fixture *fixture, BodyKey a, BodyKey b, double near) {
    World *world = fixture->arena.world;
    const Torus *torus = &world_settings(world)->torus;
    Problem problem;
    assert_true(world_list(world, (Names){0}, &fixture->all, &problem));
    double expected = INFINITY;
    for (size_t first = 0; first < fixture->all.count; first++) {
        Shape one = fixture->all.items[first].shape;
        for (size_t second = 0; key_selects(a, one.key) && second < fixture->all.count; second++) {
            Shape two = fixture->all.items[second].shape;
            if (first == second || !key_selects(b, two.key)) {
                continue;
            }
            Placed pair[] = {placed_at(one.geometry, one.pose), placed_at(two.geometry, two.pose)};
            if (arena_is_open(&fixture->arena, one.key, two.key) ||
                pair_within(pair[0], pair[1], torus, near)) {
                expected = lesser(expected, pair_measure(pair[0], pair[1], torus).gap);
            }
        }
    }
    double gap = 0;
    assert_true(world_least_gap(world, a, b, near, &gap, &problem));
    assert_true(gap == expected || fabs(gap - expected) < 1e-6);
}

static void query_at_random(Fixture *fixture, const Geometry *probe) {
    Random *random = &fixture->random;
    const char *chosen[] = {arena_names[random_below(random, NAME_COUNT)],
                            arena_names[random_below(random, NAME_COUNT)]};
    Names names = {chosen, random_below(random, 3)};
    Problem problem;
    assert_true(world_list(fixture->arena.world, names, &fixture->all, &problem));
    Pose pose = random_pose(random, SIDE);
    check_shape(fixture, names, placed_at(probe, pose), random_between(random, 0, 60));
    double length = random_below(random, 2) ? 100 : 3 * SIDE;
    Vector heading = rotation_apply(rotation_from_degrees(pose.angle), (Vector){length, 0});
    check_ray(fixture, names, (Edge){pose.position, vector_add(pose.position, heading)});
}

TEST(queries_match_brute_force_between_moves_and_steps) {
    const Vector areas[] = {{0, 0}, {SIDE, SIDE}, {0, SIDE}};
    Geometry *probe = geometry_from_text("map 1 0 0 1 40 0 box 90 30");
    for (uint32_t seed = 0; seed < 6; seed++) {
        WorldSettings settings = {.torus.size = areas[seed % 3], .sweep = seed >= 3};
        Fixture fixture = {.arena = arena_open(settings), .random = {seed}};
        for (int round = 0; round < 100; round++) {
            for (int change = round % 40 == 0 ? 300 : round % 4; change > 0; change--) {
                change_a_body(&fixture);
            }
            if (round % 9 == 8) {
                arena_run(&fixture.arena, 1, 16);
            }
            query_at_random(&fixture, probe);
            check_least_gap(&fixture, arena_key(round % 2 ? BALL : WALL, round % 8),
                            arena_key(BALL, ANY_ID), 80);
            if (round % 9 == 8) {
                check_least_gap(&fixture, arena_key(WALL, ANY_ID), ANY_BODY, 30);
            }
        }
        close_fixture(&fixture);
    }
    geometry_release(probe);
}

static Fixture open_field(int count, double side) {
    Fixture fixture = {.random = {1}};
    fixture.arena = arena_open((WorldSettings){0});
    for (int id = 0; id < count; id++) {
        arena_put(&fixture.arena, arena_key(BALL, id), random_pose(&fixture.random, side),
                  "box 40 20");
    }
    return fixture;
}

static void cast_ray(Fixture *fixture, double side) {
    Vector from = random_pose(&fixture->random, side).position;
    Problem problem;
    assert_true(world_query_ray(fixture->arena.world, (Names){0}, from,
                                vector_add(from, (Vector){700, 700}), &fixture->hits, &problem));
}

// A strip of 1,000 by 200 around a ray holds 13 of these bodies.
TEST(a_ray_examines_only_its_neighbours_even_when_moves_come_between) {
    enum { COUNT = 4000, FIELD = 8000, RAYS = 1000 };
    Fixture fixture = open_field(COUNT, FIELD);
    for (int ray = 0; ray < RAYS; ray++) {
        cast_ray(&fixture, FIELD);
    }
    WorldWork work = world_work(fixture.arena.world);
    assert_true(work.bodies_examined < 2 * COUNT + 13 * RAYS);
    assert_int_equal(work.bodies_gridded, COUNT);
    for (int ray = 0; ray < RAYS; ray++) {
        arena_move(&fixture.arena, arena_key(BALL, ray), random_pose(&fixture.random, FIELD));
        cast_ray(&fixture, FIELD);
    }
    work = world_work(fixture.arena.world);
    assert_true(work.bodies_examined + work.bodies_gridded < RAYS * COUNT / 40);
    close_fixture(&fixture);
}

TEST(a_query_works_in_a_crowd_that_a_step_refuses_and_then_allocates_nothing) {
    Fixture fixture = open_field(1500, 1);
    Problem problem;
    for (int round = 0; round < 6; round++) {
        size_t allocations = allocation_count();
        assert_true(world_list_near_segment(fixture.arena.world, (Names){0}, (Edge){{0, 0}, {9, 9}},
                                            0, &fixture.near, &problem));
        assert_int_equal(fixture.near.count, 1500);
        assert_true(round < 4 || allocation_count() == allocations);
    }
    assert_int_equal(world_work(fixture.arena.world).comparisons, 0);
    close_fixture(&fixture);
}

TEST(a_least_gap_measures_each_of_its_own_pairs_once_and_no_others) {
    Fixture fixture = open_field(1000, 1000);
    for (int id = 0; id < 3; id++) {
        arena_put(&fixture.arena, arena_key(BAT, id), (Pose){{id, -500}, 0}, "circle 5");
    }
    arena_step(&fixture.arena);
    double gap = 0;
    Problem problem;
    BodyKey bats = arena_key(BAT, ANY_ID);
    assert_true(world_least_gap(fixture.arena.world, ANY_BODY, bats, 50, &gap, &problem));
    assert_true(fabs(gap + 9) < 1e-9);
    assert_int_equal(world_work(fixture.arena.world).gaps_measured, 3);
    assert_int_equal(world_work(fixture.arena.world).bodies_examined, 0);
    close_fixture(&fixture);
}

TEST(a_group_has_a_revision_that_follows_only_its_own_members) {
    Arena arena = arena_open((WorldSettings){0});
    const char *ball = arena_names[BALL];
    arena_rule(&arena, BALL, WALL, RESPONSE_IGNORE, 0);
    assert_int_equal(world_group_count(arena.world), 2);
    assert_int_equal(world_group(arena.world, ball).revision, 0);
    uint64_t seen = 0;
    for (int change = 0; change < 5; change++) {
        if (change < 3) {
            arena_put(&arena, arena_key(BALL, 0), (Pose){{change > 0, 0}, 0},
                      change < 2 ? "circle 1" : "circle 2");
        } else if (change == 3) {
            arena_launch(&arena, arena_key(BALL, 0), (Velocity){{1, 0}, 0});
            arena_run(&arena, 1, 16);
        } else {
            world_remove(arena.world, arena_key(BALL, 0), arena.now);
        }
        assert_true(world_group(arena.world, ball).revision > seen);
        seen = world_group(arena.world, ball).revision;
        arena_put(&arena, arena_key(WALL, change), (Pose){{0, 0}, 0}, "circle 1");
        assert_int_equal(world_group(arena.world, ball).revision, seen);
    }
    assert_int_equal(world_group(arena.world, ANY_NAME).body_count, 5);
    arena_close(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(queries_match_brute_force_between_moves_and_steps),
        cmocka_unit_test(a_ray_examines_only_its_neighbours_even_when_moves_come_between),
        cmocka_unit_test(a_query_works_in_a_crowd_that_a_step_refuses_and_then_allocates_nothing),
        cmocka_unit_test(a_least_gap_measures_each_of_its_own_pairs_once_and_no_others),
        cmocka_unit_test(a_group_has_a_revision_that_follows_only_its_own_members),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
