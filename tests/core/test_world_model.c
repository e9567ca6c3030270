// Compares random worlds with brute force over every pair, and bulk moves with single moves.
#include "core/base/random.h"
#include "core/world/world_internal.h"
#include "support/arena.h"
#include "support/expect.h"

#include <stdio.h>

enum { IDS = 27, BODY_COUNT = IDS * NAME_COUNT };

typedef struct {
    Arena arena;
    Random random;
    double scale;
    bool ignores[NAME_COUNT][NAME_COUNT];
    bool has_solids;
    bool moves_singly;
} Model;

static double length(Model *model, double low, double high) {
    return model->scale * random_between(&model->random, low, high);
}

static bool one_in(Model *model, uint32_t odds) {
    return random_below(&model->random, odds) == 0;
}

// On a lattice, edges coincide and corners touch.
static Pose random_pose(Model *model) {
    if (one_in(model, 3)) {
        return (Pose){{model->scale * 10 * random_below(&model->random, 30),
                       model->scale * 10 * random_below(&model->random, 30)},
                      90.0 * random_below(&model->random, 4)};
    }
    double far = one_in(model, 40) ? 500 : 1;
    return (Pose){{far * length(model, -50, 350), length(model, -50, 350)},
                  random_between(&model->random, -720, 720)};
}

static void put_random_shape(Model *model, BodyKey key) {
    double giant = one_in(model, 25) ? 12 : 1;
    double width = giant * model->scale * 10 * (1 + random_below(&model->random, 4));
    double height = model->scale * 10 * random_below(&model->random, 4);
    char text[256];
    switch (random_below(&model->random, 8)) {
    case 0:
        (void)snprintf(text, sizeof text, "circle %.17g", height);
        break;
    case 1:
        (void)snprintf(text, sizeof text, "line 2 0 %.17g 0 %.17g %.17g", width, 2 * width, height);
        break;
    case 2:
        (void)snprintf(text, sizeof text, "map %.17g 0 0 %.17g 0 0 poly 4 0 0 1 0 0.2 0.2 0 1",
                       width, width);
        break;
    default:
        (void)snprintf(text, sizeof text, "box %.17g %.17g", width, height);
    }
    arena_put(&model->arena, key, random_pose(model), text);
}

// Moves one group a little, either from arrays like Pd's or body by body.
static void nudge_group(Model *model, int name, double distance) {
    Arena *arena = &model->arena;
    float words[3][2 * IDS] = {{0}};
    for (int id = 0; id < IDS; id++) {
        BodyState body;
        if (!world_find(arena->world, arena_key(name, id), &body)) {
            continue;
        }
        double limit = id % 3 == 0 && !one_in(model, 5) ? 0 : distance;
        Pose pose = body.shape.pose;
        float x = words[0][2 * id] = (float)(pose.position.x + length(model, -limit, limit));
        float y = words[1][2 * id] = (float)(pose.position.y + length(model, -limit, limit));
        float angle = words[2][2 * id] = (float)(pose.angle + limit);
        if (model->moves_singly) {
            arena_move(arena, body.shape.key, (Pose){{x, y}, angle});
        }
    }
    Problem problem;
    Column columns[] = {{words[0], 8, false}, {words[1], 8, false}, {words[2], 8, false}};
    assert_true(model->moves_singly ||
                world_move_all(arena->world, arena_names[name], columns[0], columns[1], &columns[2],
                               IDS, arena->now, &problem));
}

static void change_rule(Model *model) {
    int a = (int)random_below(&model->random, NAME_COUNT);
    int b = (int)random_below(&model->random, NAME_COUNT);
    PairResponse response = (PairResponse)random_below(&model->random, model->has_solids ? 3 : 2);
    arena_rule(&model->arena, a, b, response, random_between(&model->random, 0, 1));
    model->ignores[a][b] = response == RESPONSE_IGNORE;
    model->ignores[b][a] = response == RESPONSE_IGNORE;
}

static void do_something(Model *model) {
    Arena *arena = &model->arena;
    BodyKey key = arena_key((int)random_below(&model->random, NAME_COUNT),
                            (int)random_below(&model->random, IDS));
    BodyState body;
    uint32_t choice = random_below(&model->random, 100);
    if (choice < 45 || !world_find(arena->world, key, &body)) {
        put_random_shape(model, key);
    } else if (choice < 60) {
        arena_move(arena, key, random_pose(model));
    } else if (choice < 70) {
        world_jump(arena->world, key);
    } else if (choice < 80) {
        arena_launch(arena, key,
                     (Velocity){{length(model, -300, 300), length(model, -300, 300)}, 9});
    } else if (choice < 94) {
        world_remove(arena->world, choice == 93 ? (BodyKey){key.name, ANY_ID} : key, arena->now);
    } else if (choice < 98) {
        change_rule(model);
    } else {
        world_flush(arena->world, arena->now);
    }
}

static void check_pair(const Model *model, int first, int second) {
    const World *world = model->arena.world;
    BodyKey key_a = arena_key(first / IDS, first % IDS);
    BodyKey key_b = arena_key(second / IDS, second % IDS);
    SlotPair pair = {bodies_find(&world->bodies, key_a), bodies_find(&world->bodies, key_b)};
    bool is_open = arena_is_open(&model->arena, key_a, key_b);
    if (pair.a == NO_INDEX || pair.b == NO_INDEX || model->ignores[first / IDS][second / IDS]) {
        assert_false(is_open);
        return;
    }
    // Open pairs lie within the release, and pairs that are not open do not touch.
    const WorldSettings *settings = world_settings(world);
    assert_int_equal(is_open, pair_within(bodies_placed(&world->bodies, pair.a),
                                          bodies_placed(&world->bodies, pair.b), &settings->torus,
                                          is_open ? settings->release : 0));
}

static void check_every_pair(const Model *model) {
    for (int first = 0; first < BODY_COUNT; first++) {
        for (int second = first + 1; second < BODY_COUNT; second++) {
            check_pair(model, first, second);
        }
    }
}

static WorldSettings settings_for(uint32_t seed, double scale) {
    const Vector areas[] = {{0, 0}, {300, 300}, {0, 200}};
    return (WorldSettings){.torus = {{-scale, 0}, vector_scale(areas[seed % 3], scale)},
                           .gravity = {0, 100 * scale},
                           .release = seed % 4 == 1 ? 4 * scale : 0,
                           .sweep = seed % 8 % 3 == 1,
                           .exact = seed % 7 == 3,
                           .stay = seed % 5 == 4};
}

// Returns the hash of the events.
static uint64_t play(uint32_t seed, bool moves_singly, bool has_solids) {
    const double scales[] = {1, 0.0009765625, 1, 4096, 1};
    Model model = {.random = {seed}, .scale = scales[seed % 5], .has_solids = has_solids};
    model.arena = arena_open(settings_for(seed, model.scale));
    model.moves_singly = moves_singly;
    for (int step = 0; step < 40; step++) {
        for (int change = step == 0 ? 100 : (int)random_below(&model.random, 6) - 2;
             change-- > 0;) {
            do_something(&model);
        }
        // At times every body moves, at times one group, at times none.
        uint32_t groups = random_below(&model.random, step % 16 < 8 ? 2 : NAME_COUNT + 3);
        for (uint32_t name = 0; name < groups; name++) {
            nudge_group(&model, (int)name % NAME_COUNT, seed % 4 == 2 ? 25 : 2);
        }
        arena_step(&model.arena);
        arena_wait(&model.arena, 16);
        if (!moves_singly && !has_solids) {
            check_every_pair(&model);
        }
    }
    world_remove(model.arena.world, ANY_BODY, model.arena.now);
    arena_wait(&model.arena, 0);
    assert_int_equal(model.arena.open.count, 0);
    assert_true(model.arena.begin_count > 20);
    arena_close(&model.arena);
    return model.arena.hash;
}

static uint32_t seed_count(uint32_t usual) {
    const char *wanted = getenv("SEEDS");
    return wanted ? (uint32_t)strtoul(wanted, NULL, 10) : usual;
}

TEST(contacts_match_brute_force_and_bulk_moves_give_the_same_events) {
    for (uint32_t seed = 0; seed < seed_count(12); seed++) {
        assert_int_equal(play(seed, false, false), play(seed, true, false));
    }
}

TEST(with_solid_pairs_too_every_begin_gets_one_end) {
    for (uint32_t seed = 0; seed < seed_count(6); seed++) {
        assert_int_equal(play(seed, false, true), play(seed, false, true));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(contacts_match_brute_force_and_bulk_moves_give_the_same_events),
        cmocka_unit_test(with_solid_pairs_too_every_begin_gets_one_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
