// Random messages to a world of solid bodies. The arena checks that begins and ends alternate.
#include "core/world/world_internal.h"
#include "support/expect.h"
#include "support/failing_allocation.h"
#include "support/random.h"
#include "support/solid_scene.h"

enum { IDS = 3, ACTIONS = 120 };

static double any_number(Random *random) {
    static const double rare[] = {0, 0, 1e9, -1e9, 1e-30, 1e-4, 1e4};
    uint32_t choice = random_below(random, 120);
    return choice < COUNT_OF(rare) ? rare[choice] : random_between(random, -40, 40);
}

static void put_shape(Arena *arena, Random *random, const char *name, int id) {
    static const char *const geometries[] = {"circle 9",
                                             "circle 0",
                                             "box 30 8",
                                             "box 0 20",
                                             "line 2 3 -9 0 9 4",
                                             "ellipse 20 9",
                                             "line 3 0 -30 -20 0 9 30 -20",
                                             "cut 2 box 70 70 box 60 60",
                                             "cut 2 box 1 1 box 2 2",
                                             "poly 4 -9 -9 0 -3 9 -9 0 9",
                                             "map 1 0 0 1 12 0 circle 5"};
    double x = any_number(random);
    double y = any_number(random);
    scene_send(arena, "shape %s %d %g %g %d %s", name, id, x, y, 45 * id,
               geometries[random_below(random, COUNT_OF(geometries))]);
}

static void act(Arena *arena, Random *random) {
    const char *name = arena_names[random_below(random, 2) ? BALL : WALL];
    BodyKey key = {name, (int32_t)random_below(random, IDS)};
    double x = any_number(random);
    double y = any_number(random);
    Problem problem;
    switch (random_below(random, 20)) {
    case 0:
        scene_send(arena, "velocity %s * %g %g %g", name, x, y, x);
        break;
    case 1:
        scene_send(arena, "motor wall * %g %g %g", x, y, y);
        break;
    case 2:
        scene_send(arena, "pos %s * %g %g %g", name, x, y, y);
        break;
    case 3:
        scene_send(arena, "remove %s %d; jump %s *", name, key.id, name);
        break;
    case 4:
        scene_send(arena, "bounce %s * %g", name, key.id / 2.0);
        break;
    case 5:
        scene_send(arena, "friction %s * %g 0.1; morph wall %d", name, fabs(x), key.id);
        break;
    case 6:
        scene_send(arena, "damping %s %g 1; maxspeed ball %g", name, fabs(x), fabs(y));
        break;
    case 7:
        world_set_timescale(arena->world, key.id);
        break;
    case 8:
        world_flush(arena->world, arena->now);
        break;
    case 9:
        assert_true(world_grasp(arena->world, key, (Vector){x, y}, arena->now, &problem));
        break;
    case 10:
        world_pull(arena->world, key, (Vector){x, y}, arena->now);
        break;
    case 11:
        world_throw(arena->world, key, arena->now);
        break;
    case 12:
        assert_true(world_set_velocity(arena->world, (BodyKey){arena_names[WALL], ANY_ID}, NULL,
                                       arena->now, &problem));
        break;
    case 13:
    case 14:
    case 15:
        put_shape(arena, random, name, key.id);
        break;
    default:
        arena_run(arena, 2, key.id * FRAME);
    }
}

static void play_script(uint64_t seed) {
    Random random = {seed};
    WorldSettings settings = {.torus = {{0, 0}, {seed % 3 == 0 ? 90 : 0, seed % 6 == 0 ? 70 : 0}},
                              .gravity = {0, 500},
                              .release = seed % 5 == 0,
                              .exact = seed % 2};
    Arena arena = arena_open(settings);
    for (int id = 0; id < 2 * IDS; id++) {
        put_shape(&arena, &random, arena_names[id < IDS ? BALL : WALL], id % IDS);
    }
    scene_send(&arena, "bounce ball * 0.5; velocity ball * 0 0; morph wall 1");
    for (int action = 0; action < ACTIONS; action++) {
        act(&arena, &random);
    }
    scene_send(&arena, "remove * *");
    arena_wait(&arena, 1000);
    assert_int_equal(arena.heard.count, 2 * arena.begin_count);
    for (size_t index = 0; index < arena.heard.count; index++) {
        const Event *event = &arena.heard.items[index].event;
        assert_true(isfinite(event->point.x + event->normal.x + event->gap + event->speed));
    }
    arena_close(&arena);
}

// SCRIPTS=1000 tries more.
TEST(every_begin_gets_one_end_whatever_is_sent) {
    const char *wanted = getenv("SCRIPTS");
    uint64_t count = wanted ? strtoul(wanted, NULL, 10) : 20;
    for (uint64_t seed = 0; seed < count; seed++) {
        play_script(seed);
    }
}

// Returns a hash of the events. Each step is first tried with every allocation failing in turn.
static uint64_t play_heap(bool fails) {
    Arena arena = arena_open((WorldSettings){.gravity = {0, 500}, .sweep = true});
    scene_send(&arena, "shape wall 0 0 0 0 line 3 2 -90 -90 0 9 90 -90; bounce ball * 0.3;"
                       "friction ball * 0.5");
    scene_add_balls(&arena, 60, 6, (Vector){-30, -50}, 11, "circle 5");
    for (int step = 0; step < 50; step++) {
        arena_wait(&arena, FRAME);
        Problem problem;
        bool succeeded = false;
        for (size_t allowed = 0; !succeeded; allowed++) {
            if (fails) {
                allocation_fail_from(allowed);
            }
            // A step that fails loses the solver's rows, so neither run may reuse them.
            arena.world->simulation.reuse.is_valid = false;
            succeeded = world_step(arena.world, arena.now, &problem);
            (void)allocation_stop_failing();
        }
        arena_wait(&arena, 0);
    }
    uint64_t hash = arena.hash;
    arena_close(&arena);
    return hash;
}

TEST(a_step_that_runs_out_of_memory_changes_nothing) {
    assert_int_equal(play_heap(true), play_heap(false));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_begin_gets_one_end_whatever_is_sent),
        cmocka_unit_test(a_step_that_runs_out_of_memory_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
