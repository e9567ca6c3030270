// What a field costs in a steady state, and what it does when memory runs out.
#include "core/field/field.h"
#include "support/expect.h"
#include "support/failing_allocation.h"
#include "support/posed_shape.h"

enum { BODIES = 8 };

static const char ZONE[] = "zone";
static const char VISITOR[] = "visitor";
static const FieldSettings SETTINGS = {ZONE, VISITOR, 50, true, true};

static ZoneValues heard[BODIES];

static void on_pair(void *context, int32_t zone, int32_t visitor, PairValues values) {
    (void)context;
    (void)zone;
    (void)visitor;
    assert_true(values.level >= 0 && values.level <= 1);
}

static void on_zone(void *context, int32_t zone, ZoneValues values) {
    (void)context;
    heard[zone] = values;
}

// Each visitor stands on a zone of the same shape.
static World *make_world(void) {
    World *world = world_create(0, NULL, NULL);
    PosedShape star = posed_shape_star(20, 40, 25);
    Problem problem;
    for (int id = 0; id < BODIES; id++) {
        Pose pose = {{100.0 * id, 0}, 0};
        assert_true(world_set_shape(world, (Shape){{ZONE, id}, star.geometry, pose}, 0, &problem));
        assert_true(
            world_set_shape(world, (Shape){{VISITOR, id}, star.geometry, pose}, 0, &problem));
    }
    posed_shape_free(star);
    return world;
}

static void walk(Field *field, World *world) {
    Problem problem;
    for (int x = 0; x < 100 * BODIES; x += 20) {
        assert_true(world_move(world, (BodyKey){VISITOR, 0}, (Vector){x, 0}, NULL, 0, &problem));
        assert_true(field_update(field, world, SETTINGS, false, 0, &problem));
    }
}

TEST(it_measures_only_what_moves_and_allocates_nothing_once_warm) {
    World *world = make_world();
    Field field = {.listener = {on_pair, on_zone, NULL}};
    walk(&field, world);
    walk(&field, world);
    size_t allocations = allocation_count();
    uint64_t measured = field.pairs_measured;
    walk(&field, world);
    assert_int_equal(allocation_count(), allocations);
    // The walker is near at most three zones at each of its 40 places.
    assert_in_range(field.pairs_measured - measured, 40, 3 * 40);
    measured = field.pairs_measured;
    Problem problem;
    assert_true(field_update(&field, world, SETTINGS, true, 1, &problem));
    assert_int_equal(field.pairs_measured, measured);
    field_free(&field);
    world_destroy(world);
}

TEST(after_any_failed_allocation_the_next_update_is_right) {
    ptrdiff_t blocks = allocation_live_count();
    bool has_failed = true;
    for (size_t nth = 0; has_failed; nth++) {
        World *world = make_world();
        Field field = {.listener = {on_pair, on_zone, NULL}};
        Problem problem;
        allocation_fail_at(nth);
        (void)field_update(&field, world, SETTINGS, false, 0, &problem);
        has_failed = allocation_stop_failing();
        assert_true(field_update(&field, world, SETTINGS, false, 0, &problem));
        for (int id = 0; id < BODIES; id++) {
            assert_near(heard[id].cover, 1, 0.01);
        }
        field_drop_lost_bodies(&field, NULL);
        for (int id = 0; id < BODIES; id++) {
            assert_near(heard[id].count + heard[id].level + heard[id].cover, 0, 0);
        }
        field_free(&field);
        world_destroy(world);
    }
    assert_int_equal(allocation_live_count(), blocks);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_measures_only_what_moves_and_allocates_nothing_once_warm),
        cmocka_unit_test(after_any_failed_allocation_the_next_update_is_right),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
