// Counts how often geometries are built, as shapes pass through the real objects.
#include "core/support/failing_allocation.h"
#include "pd/runtime/instance.h"
#include "support/host.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>

#include <cmocka.h>

enum { PARTS = 40 };

static t_canvas *patch;
static size_t hits;

static void on_outlet(t_object *box, int outlet, t_symbol *selector, int count,
                      const t_atom *atoms) {
    (void)box;
    (void)outlet;
    (void)count;
    (void)atoms;
    hits += selector == gensym("hit");
}

static uint64_t builds(void) {
    Instance *instance = instance_acquire();
    uint64_t count = instance->geometries.build_count;
    instance_release(instance);
    return count;
}

static int open_patch(void **state) {
    (void)state;
    patch = host_new_patch("build");
    return 0;
}

static int close_patch(void **state) {
    (void)state;
    host_close_patch(patch);
    host_wait(1);
    return 0;
}

static size_t hits_at(t_object *query, int x, int y) {
    hits = 0;
    host_send(query, 0, "point %d %d", x, y);
    return hits;
}

static void place_parts(t_object **parts, int y) {
    for (int index = 0; index < PARTS; index++) {
        host_send(parts[index], 0, "pos %d %d", 10 * index, y);
    }
}

// The parts go into `inner`, which is or leads to a body of the world `w`.
static void expect_builds_per_move(t_object *inner, uint64_t expected) {
    t_object *query = host_create(patch, "collide.query w");
    t_object *parts[PARTS];
    for (int index = 0; index < PARTS; index++) {
        parts[index] = host_create(patch, "obb 12 4");
        host_connect(patch, parts[index], 0, inner, 0);
    }
    uint64_t before = builds();
    place_parts(parts, 0);
    host_wait(1);
    // The first part is built at once, and the rest together.
    assert_int_equal(builds() - before, 2 * expected);
    before = builds();
    place_parts(parts, 50);
    // No time passes before the query, and it still meets the last part where it is now.
    assert_int_equal(hits_at(query, 10 * (PARTS - 1), 50), 1);
    assert_int_equal(hits_at(query, 10 * (PARTS - 1), 0), 0);
    host_wait(1);
    assert_int_equal(builds() - before, expected + 1); // and the query's own point
}

static void a_linked_composite_is_built_once(void **state) {
    (void)state;
    host_create(patch, "collide.world w -rate 0");
    expect_builds_per_move(host_create(patch, "shape.or -to w"), 1);
}

static void a_wired_composite_is_built_once(void **state) {
    (void)state;
    t_object *composite = host_create(patch, "shape.or");
    host_connect(patch, composite, 0, host_create(patch, "collide.world w -rate 0"), 0);
    expect_builds_per_move(composite, 1);
}

static void nested_composites_are_built_once_each(void **state) {
    (void)state;
    host_create(patch, "collide.world w -rate 0");
    t_object *inner = host_create(patch, "shape.or");
    host_connect(patch, inner, 0, host_create(patch, "shape.cut -to w"), 0);
    expect_builds_per_move(inner, 2);
}

static void send_outlines(t_object *box, int count) {
    for (int index = 0; index < count; index++) {
        host_send(box, 0, "shape a %d 0 0 0 poly 4 0 0 %d 0 2 2 0 9", 64 * index, 9 + index);
    }
}

static void outlines_that_pass_through_are_built_once_whatever_their_ids(void **state) {
    (void)state;
    t_object *boxes[] = {host_create(patch, "torus.wrap 400 400"),
                         host_create(patch, "shape.outline")};
    for (size_t index = 0; index < COUNT_OF(boxes); index++) {
        for (int lap = 0; lap < 2; lap++) {
            send_outlines(boxes[index], 200);
        }
        size_t before = allocation_count();
        send_outlines(boxes[index], 200);
        assert_int_equal(allocation_count(), before);
    }
    assert_int_equal(builds(), 200);
}

static void a_dump_of_unchanged_ellipses_builds_and_flattens_nothing(void **state) {
    (void)state;
    t_object *world = host_create(patch, "collide.world -rate 0");
    host_connect(patch, world, 1, host_create(patch, "shape.outline"), 0);
    for (int index = 0; index < 1000; index++) {
        host_send(world, 0, "shape e %d %d 0 0 ellipse %d 5", index, index, 10 + index);
    }
    host_send(world, 0, "dump");
    size_t before = allocation_count();
    host_send(world, 0, "dump");
    assert_in_range(allocation_count() - before, 0, 4); // the list of bodies
    assert_int_equal(builds(), 1000);
}

int host_main(void) {
    collide_setup();
    host_listen((HostListener){.outlet = on_outlet});
#define TEST(name) cmocka_unit_test_setup_teardown(name, open_patch, close_patch)
    const struct CMUnitTest tests[] = {
        TEST(a_linked_composite_is_built_once),
        TEST(a_wired_composite_is_built_once),
        TEST(nested_composites_are_built_once_each),
        TEST(outlines_that_pass_through_are_built_once_whatever_their_ids),
        TEST(a_dump_of_unchanged_ellipses_builds_and_flattens_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
