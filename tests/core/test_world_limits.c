// What a world does when memory or a limit runs out, and that it needs none in a steady step.
#include "support/arena.h"
#include "support/expect.h"
#include "support/failing_allocation.h"
#include "support/tokenize.h"

#include <string.h>

enum { ROW = 40, SCRIPT_LINES = 3 * ROW };

static Pose in_row(int id, double shift) {
    return (Pose){{15.0 * id + shift, 0}, 0};
}

static bool run_line(Arena *arena, int line, Geometry *geometry, Problem *problem) {
    World *world = arena->world;
    BodyKey key = arena_key(line % 2 ? BALL : WALL, line / 3);
    Shape scene[] = {{arena_key(BAT, 1), geometry, in_row(line / 3, 1)},
                     {arena_key(STRING, 1), geometry, in_row(line / 4, 2)}};
    if (line % 3 == 0) {
        return world_set_shape(world, (Shape){key, geometry, in_row(key.id, 0)}, arena->now,
                               problem);
    }
    if (line % 3 == 2) {
        return world_step(world, arena->now, problem);
    }
    if (line % 9 == 1) {
        return world_replace_groups(world, scene, COUNT_OF(scene), arena->now, problem);
    }
    if (line % 9 == 4) {
        return world_set_rule(world, key.name, arena_names[BAT], RESPONSE_BOUNCE, 1, arena->now,
                              problem);
    }
    return world_set_velocity(world, arena_key(BAT, ANY_ID), &(Velocity){{900, 0}, 0}, arena->now,
                              problem);
}

// Fails the nth allocation of the script and repeats the line that it hit. Returns whether it did.
static bool run_script(size_t nth, Geometry *geometry, uint64_t *hash) {
    Arena arena = arena_open((WorldSettings){.sweep = true, .stay = true});
    bool has_failed = false;
    for (int line = 0; line < SCRIPT_LINES; line++) {
        Problem problem;
        size_t before = allocation_count();
        if (!has_failed) {
            allocation_fail_at(nth);
        }
        bool is_done = run_line(&arena, line, geometry, &problem);
        nth -= allocation_count() - before;
        has_failed |= allocation_stop_failing();
        if (!is_done) {
            assert_string_equal(problem.text, "out of memory");
            assert_true(run_line(&arena, line, geometry, &problem));
        }
        arena_wait(&arena, 5);
    }
    allocation_fail_from(0);
    world_remove(arena.world, ANY_BODY, arena.now);
    assert_false(allocation_stop_failing());
    arena_wait(&arena, 0);
    assert_int_equal(arena.open.count, 0);
    *hash = arena.hash;
    arena_close(&arena);
    return has_failed;
}

TEST(a_failed_allocation_changes_no_event) {
    Geometry *geometry = geometry_from_text("box 20 20");
    uint64_t expected = 0;
    uint64_t hash = 0;
    assert_false(run_script(SIZE_MAX / 2, geometry, &expected));
    size_t nth = 0;
    while (run_script(nth++, geometry, &hash)) {
        assert_int_equal(hash, expected);
    }
    assert_true(nth > 50);
    geometry_release(geometry);
}

static void shuttle(Arena *arena, int steps) {
    for (int step = 0; step < steps; step++) {
        for (int id = 0; id < ROW; id += 2) {
            arena_move(arena, arena_key(BALL, id), in_row(id, 3 * abs(step % 40 - 20)));
        }
        arena_run(arena, 1, 10);
        arena->heard.count = 0;
    }
}

TEST(steady_steps_allocate_nothing) {
    Arena arena = arena_open((WorldSettings){0});
    for (int id = 0; id < ROW; id++) {
        arena_put(&arena, arena_key(BALL, id), in_row(id, 0), "box 8 8");
    }
    shuttle(&arena, 120);
    size_t allocations = allocation_count();
    size_t begins = arena.begin_count;
    shuttle(&arena, 400);
    assert_int_equal(allocation_count(), allocations);
    assert_true(arena.begin_count > begins);
    arena_close(&arena);
}

TEST(a_step_with_a_crowd_on_one_spot_is_refused_and_the_world_recovers) {
    Arena arena = arena_open((WorldSettings){0});
    Problem problem;
    arena_put(&arena, arena_key(WALL, 0), in_row(0, 0), "box 8 8");
    arena_put(&arena, arena_key(WALL, 1), in_row(0, 5), "box 8 8");
    arena_step(&arena);
    for (int id = 0; id < 1500; id++) {
        arena_put(&arena, arena_key(BALL, id), in_row(0, 0), "box 8 8");
    }
    assert_false(world_step(arena.world, arena.now, &problem));
    assert_non_null(strstr(problem.text, "1000000 open contacts"));
    world_remove(arena.world, arena_key(BALL, ANY_ID), arena.now);
    arena_step(&arena);
    assert_int_equal(arena.heard.count, 1);
    arena_close(&arena);
}

TEST(a_crowd_that_ignores_itself_may_stand_on_one_spot) {
    enum { CROWD = 5000 };
    Arena arena = arena_open((WorldSettings){0});
    arena_rule(&arena, BALL, BALL, RESPONSE_IGNORE, 0);
    arena_put(&arena, arena_key(WALL, 0), in_row(0, 5), "box 8 8");
    for (int id = 0; id < CROWD; id++) {
        arena_put(&arena, arena_key(BALL, id), in_row(0, 0), "box 8 8");
    }
    arena_step(&arena);
    assert_int_equal(arena.begin_count, CROWD);
    arena_close(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_failed_allocation_changes_no_event),
        cmocka_unit_test(steady_steps_allocate_nothing),
        cmocka_unit_test(a_step_with_a_crowd_on_one_spot_is_refused_and_the_world_recovers),
        cmocka_unit_test(a_crowd_that_ignores_itself_may_stand_on_one_spot),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
