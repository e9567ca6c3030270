// Compares moves from arrays with single moves, and tests what a torus refuses.
#include "core/base/random.h"
#include "support/arena.h"
#include "support/expect.h"
#include "support/tokenize.h"

enum { IDS = 43 };

// Two worlds that get the same poses: the first from arrays, and the second body by body.
typedef struct {
    Arena arenas[2];
    Random random;
    float words[3][IDS][2];
} Twins;

static void move_from_arrays(Twins *twins, size_t count, bool has_angles) {
    Column columns[3];
    for (int column = 0; column < 3; column++) {
        columns[column] = (Column){twins->words[column], sizeof twins->words[0][0], false};
    }
    Problem problem;
    double now = twins->arenas[0].now;
    assert_true(world_move_all(twins->arenas[0].world, arena_names[BALL], columns[0], columns[1],
                               has_angles ? &columns[2] : NULL, count, now, &problem));
    for (int id = 0; id < (int)count; id++) {
        double angle = twins->words[2][id][0];
        (void)world_move(twins->arenas[1].world, arena_key(BALL, id),
                         (Vector){twins->words[0][id][0], twins->words[1][id][0]},
                         has_angles ? &angle : NULL, now, &problem);
    }
}

static void disturb(Arena *arena, uint32_t choice, BodyKey key) {
    Problem problem;
    if (choice == 0) {
        world_jump(arena->world, key);
    } else if (choice == 1) {
        (void)world_move(arena->world, key, (Vector){0.1, 0.2}, NULL, arena->now, &problem);
    } else if (choice == 2) {
        world_remove(arena->world, key, arena->now);
    } else if (choice < 5) {
        arena_put(arena, key, (Pose){{5, 5}, 0.1}, choice == 3 ? "box 30 9" : "line 2 3 9 0 40 0");
    } else if (choice == 5) {
        (void)world_set_velocity(arena->world, key, key.id % 2 ? &(Velocity){{9, 0}, 9} : NULL,
                                 arena->now, &problem);
    }
}

static void compare_bodies(const Twins *twins) {
    for (int id = 0; id < IDS; id++) {
        BodyState states[2] = {0};
        Velocity velocities[2];
        for (int side = 0; side < 2; side++) {
            const Arena *arena = &twins->arenas[side];
            world_find(arena->world, arena_key(BALL, id), &states[side]);
            velocities[side] = world_velocity(arena->world, arena_key(BALL, id), arena->now);
        }
        assert_int_equal(states[0].serial, states[1].serial);
        assert_true(pose_equal(states[0].shape.pose, states[1].shape.pose));
        assert_memory_equal(&velocities[0], &velocities[1], sizeof(Velocity));
    }
    assert_int_equal(twins->arenas[0].hash, twins->arenas[1].hash);
}

static void play_round(Twins *twins) {
    Random *random = &twins->random;
    uint32_t resting = random_below(random, 3);
    for (int id = 0; id < IDS; id++) {
        for (int column = 0; column < 3; column++) {
            bool rests = random_below(random, 3) < resting || (resting == 2 && id % 3 != 0);
            twins->words[column][id][0] += rests ? 0 : (float)random_between(random, -6, 6);
        }
    }
    move_from_arrays(twins, random_below(random, 12) ? IDS : 30, random_below(random, 4) > 0);
    uint32_t choice = random_below(random, 20);
    BodyKey key = arena_key(BALL, (int)random_below(random, IDS));
    double wait =
        random_below(random, 10) ? random_between(random, 5, 20) : random_below(random, 4);
    bool steps = random_below(random, 5) > 0;
    for (int side = 0; side < 2; side++) {
        disturb(&twins->arenas[side], choice, key);
        if (steps) {
            arena_step(&twins->arenas[side]);
        }
        arena_wait(&twins->arenas[side], wait);
    }
    compare_bodies(twins);
}

TEST(arrays_give_the_poses_speeds_timeouts_and_events_of_single_moves) {
    for (uint32_t seed = 0; seed < 6; seed++) {
        Twins twins = {.random = {seed}};
        for (int side = 0; side < 2; side++) {
            Arena *arena = &twins.arenas[side];
            *arena =
                arena_open((WorldSettings){.sweep = seed == 4, .torus.size.x = seed % 2 * 150});
            Problem problem;
            assert_true(world_set_timeout(arena->world, ANY_NAME, seed == 5 ? 35 : 0, 0, &problem));
            for (int id = -(int)seed; id < IDS; id++) {
                arena_put(arena, arena_key(BALL, id), (Pose){{0, 0}, 0}, "box 20 10");
                twins.words[0][abs(id)][0] = (float)(8 * id);
            }
        }
        for (int round = 0; round < 200; round++) {
            play_round(&twins);
        }
        assert_true(twins.arenas[0].begin_count > 50);
        arena_close(&twins.arenas[0]);
        arena_close(&twins.arenas[1]);
    }
}

static Arena open_with_bar(void) {
    Arena arena = arena_open((WorldSettings){.torus.size = {100, 100}});
    arena_put(&arena, arena_key(BAT, 0), (Pose){{50, 50}, 0}, "box 3000 1");
    return arena;
}

TEST(a_refused_jump_leaves_the_next_move_its_speed) {
    Arena arena = open_with_bar();
    Problem problem;
    arena_wait(&arena, 10);
    assert_false(world_jump_to(arena.world, arena_key(BAT, 0), (Vector){50, 50}, &(double){45},
                               arena.now, &problem));
    arena_move(&arena, arena_key(BAT, 0), (Pose){{53, 50}, 0});
    assert_near(world_velocity(arena.world, arena_key(BAT, 0), arena.now).linear.x, 300, 1e-9);
    arena_close(&arena);
}

TEST(a_scene_may_hold_any_pose_that_a_body_can_turn_to_but_no_larger_shape) {
    Arena arena = open_with_bar();
    Problem problem;
    arena_launch(&arena, arena_key(BAT, 0), (Velocity){{0, 0}, 45});
    arena_run(&arena, 10, 100);
    Shape shape = {arena_key(BAT, 0), geometry_from_text("box 3000 1"),
                   arena_pose(&arena, arena_key(BAT, 0))};
    assert_near(shape.pose.angle, 45, 1e-6);
    assert_true(world_replace_groups(arena.world, &shape, 1, arena.now, &problem));
    geometry_release(shape.geometry);
    shape.geometry = geometry_from_text("box 1601 1600");
    assert_false(world_replace_groups(arena.world, &shape, 1, arena.now, &problem));
    geometry_release(shape.geometry);
    arena_close(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arrays_give_the_poses_speeds_timeouts_and_events_of_single_moves),
        cmocka_unit_test(a_refused_jump_leaves_the_next_move_its_speed),
        cmocka_unit_test(a_scene_may_hold_any_pose_that_a_body_can_turn_to_but_no_larger_shape),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
