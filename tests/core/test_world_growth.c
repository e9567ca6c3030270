// Counts the work of steps, removals and timeouts in scenes that could make it grow out of hand.
#include "core/base/random.h"
#include "support/arena.h"
#include "support/expect.h"

enum { SIDE = 40, COUNT = SIDE * SIDE, PITCH = 30, STEPS = 30 };

typedef enum { SCATTERED, LATTICE, ROW, DIAGONAL, GATHERING } Start;

static Vector home_of(Start start, int id) {
    int row = id / SIDE;
    if (start == ROW || start == DIAGONAL) {
        return (Vector){PITCH * id, start == DIAGONAL ? PITCH * id : 0};
    }
    return (Vector){PITCH * (id % SIDE), PITCH * row};
}

static Pose jittered(Random *random, Vector home, double amount) {
    return (Pose){{home.x + random_between(random, -amount, amount),
                   home.y + random_between(random, -amount, amount)},
                  0};
}

static uint64_t broad_phase_work(const Arena *arena) {
    return world_work(arena->world).comparisons + world_work(arena->world).bodies_gridded;
}

// Returns the work of all the steps. Gathering bodies start far apart, and drift for a while.
static uint64_t jitter_from(Start start) {
    Arena arena = arena_open((WorldSettings){0});
    Random random = {1};
    int drift = start == GATHERING ? STEPS : 0;
    uint64_t before = 0;
    for (int step = -drift; step <= STEPS; step++) {
        before = step == 0 ? broad_phase_work(&arena) : before;
        for (int id = 0; id < COUNT; id++) {
            Pose pose =
                jittered(&random, home_of(start, id), step > 0 || start == SCATTERED ? 12 : 0);
            if (step < 0) {
                pose.position =
                    vector_add(vector_scale(pose.position, 1000), (Vector){900 * step, 0});
            }
            if (step == -drift) {
                arena_put(&arena, arena_key(BALL, id), pose, "circle 10");
            }
            arena_move(&arena, arena_key(BALL, id), pose);
        }
        arena_run(&arena, 1, 16);
        arena.heard.count = 0;
    }
    uint64_t work = broad_phase_work(&arena) - before;
    arena_close(&arena);
    return work;
}

TEST(a_tidy_start_costs_about_as_much_as_a_scattered_one) {
    uint64_t scattered = jitter_from(SCATTERED);
    assert_true(scattered < (uint64_t)25 * COUNT * STEPS);
    for (Start start = LATTICE; start <= GATHERING; start++) {
        assert_true(jitter_from(start) < scattered * 3 / 2);
    }
}

static uint64_t drift_beside(const Velocity *stray) {
    Arena arena = arena_open((WorldSettings){0});
    Random random = {2};
    for (int id = 0; id < COUNT; id++) {
        arena_put(&arena, arena_key(BALL, id), jittered(&random, home_of(LATTICE, id), 12),
                  "circle 5");
    }
    if (stray) {
        arena_put(&arena, arena_key(BAT, 0), (Pose){{5e7, 6e8}, 0}, "circle 5");
        arena_launch(&arena, arena_key(BAT, 0), *stray);
    }
    for (int step = 0; step < 2 * STEPS; step++) {
        for (int id = 0; id < COUNT; id++) {
            Vector position = arena_pose(&arena, arena_key(BALL, id)).position;
            Vector heading = rotation_apply(rotation_from_degrees(id), (Vector){1, 0});
            arena_move(&arena, arena_key(BALL, id), (Pose){vector_add(position, heading), 0});
        }
        arena_run(&arena, 1, 16);
    }
    uint64_t work = broad_phase_work(&arena);
    arena_close(&arena);
    return work;
}

TEST(one_far_or_fast_body_costs_the_others_nothing) {
    uint64_t alone = drift_beside(NULL);
    assert_true(drift_beside(&(Velocity){{0, 0}, 0}) < alone * 11 / 10);
    assert_true(drift_beside(&(Velocity){{0, 3.5e6}, 0}) < alone * 11 / 10);
}

TEST(removing_bodies_one_by_one_visits_only_their_own_waiting_events) {
    Arena arena = arena_open((WorldSettings){.exact = true});
    for (int id = 0; id < COUNT; id++) {
        arena_put(&arena, arena_key(BALL, id), (Pose){{PITCH * id, -50}, 0}, "circle 5");
        arena_put(&arena, arena_key(WALL, id), (Pose){{PITCH * id, 0}, 0}, "circle 5");
    }
    arena_run(&arena, 2, 16);
    for (int id = 0; id < COUNT; id++) {
        arena_move(&arena, arena_key(BALL, id), (Pose){{PITCH * id, 0}, 0});
    }
    arena_run(&arena, 1, 16);
    assert_int_equal(arena.begin_count, 0);
    for (int id = 0; id < COUNT; id += 2) {
        world_remove(arena.world, arena_key(id % 4 ? BALL : WALL, id), arena.now);
        arena_wait(&arena, 0);
        assert_int_equal(arena.begin_count, id / 2 + 1);
        assert_int_equal(arena.open.count, 0);
    }
    arena_wait(&arena, 16);
    assert_int_equal(arena.open.count, COUNT / 2);
    assert_true(world_work(arena.world).events_visited < (uint64_t)4 * COUNT);
    arena_close(&arena);
}

// Body n comes at n ms, and every third is refreshed once, 700 ms later.
TEST(staggered_timeouts_are_exact_and_examine_each_body_a_few_times) {
    enum { TIMEOUT = 1000, REFRESH = 700 };
    Arena arena = arena_open((WorldSettings){0});
    Problem problem;
    assert_true(world_set_timeout(arena.world, ANY_NAME, TIMEOUT, 0, &problem));
    size_t expected = 0;
    for (int time = 0; time <= COUNT + TIMEOUT + REFRESH; time++) {
        int refreshed = time - REFRESH;
        if (time < COUNT) {
            arena_put(&arena, arena_key(BALL, time), (Pose){{0, 0}, 0}, "circle 1");
            expected++;
        }
        if (refreshed >= 0 && refreshed < COUNT && refreshed % 3 == 0) {
            arena_move(&arena, arena_key(BALL, refreshed), (Pose){{0, 0}, 0});
        }
        int plain = time - TIMEOUT;
        int late = plain - REFRESH;
        expected -= plain >= 0 && plain < COUNT && plain % 3 != 0;
        expected -= late >= 0 && late < COUNT && late % 3 == 0;
        assert_int_equal(world_body_count(arena.world), expected);
        arena_wait(&arena, 1);
    }
    assert_true(world_work(arena.world).bodies_examined < (uint64_t)5 * COUNT);
    assert_true(world_next_due(arena.world) == INFINITY);
    arena_close(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tidy_start_costs_about_as_much_as_a_scattered_one),
        cmocka_unit_test(one_far_or_fast_body_costs_the_others_nothing),
        cmocka_unit_test(removing_bodies_one_by_one_visits_only_their_own_waiting_events),
        cmocka_unit_test(staggered_timeouts_are_exact_and_examine_each_body_a_few_times),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
