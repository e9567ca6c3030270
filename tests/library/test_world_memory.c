// Worlds and memory: none is taken in the steady state, and running out of it changes nothing.
#include "core/base/array.h"
#include "core/support/failing_allocation.h"
#include "support/host.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include <cmocka.h>

#define FOLDER "build"
#define FILE_NAME "test-world-memory.txt"

typedef struct {
    t_canvas *patch;
    t_object *world;
    t_object *query;
    t_object *drag;
    t_object *linked;
} Fixture;

typedef struct {
    char text[4096];
} Transcript;

static Transcript output;
static size_t begins;

static void on_outlet(t_object *box, int outlet, t_symbol *selector, int count,
                      const t_atom *atoms) {
    (void)box;
    (void)outlet;
    begins += selector == gensym("begin");
    for (int index = 0; index < count; index++) {
        size_t length = strlen(output.text);
        if (length + 100 < sizeof output.text) {
            atom_string(&atoms[index], output.text + length, 100);
        }
    }
}

static Fixture open_fixture(void) {
    Fixture fixture = {.patch = host_new_patch(FOLDER)};
    fixture.world = host_create(fixture.patch, "collide.world w -rate 0");
    fixture.query = host_create(fixture.patch, "collide.query w");
    fixture.drag = host_create(fixture.patch, "collide.drag w");
    fixture.linked = host_create(fixture.patch, "shape.circle 5 -name tied -id 0 -pos 0 50 -to w");
    host_send(fixture.world, 0, "shape a 0 0 0 0 circle 5");
    host_send(fixture.world, 0, "shape b 0 8 0 0 box 10 10");
    host_send(fixture.world, 0, "bang");
    return fixture;
}

static void close_fixture(Fixture fixture) {
    host_close_patch(fixture.patch);
    host_wait(1);
}

static Transcript describe(Fixture fixture) {
    output = (Transcript){0};
    host_send(fixture.world, 0, "dump");
    host_send(fixture.world, 0, "status");
    return output;
}

static void play_frame(Fixture fixture, int frame) {
    int x = frame % 2 ? 8 : 30;
    host_send(fixture.world, 0, "poses a places places");
    host_send(fixture.world, 0, "shape b 0 %d 0 0 box 10 10", x);
    host_send(fixture.world, 0, "pos b 0 %d 1", x);
    host_send(fixture.world, 0, "alive b 0");
    host_send(fixture.linked, 0, "pos %d 50", x);
    host_send(fixture.world, 0, "bang");
    host_send(fixture.query, 0, "point 0 0 1");
    host_send(fixture.drag, 0, "down 0 0 0");
    host_send(fixture.drag, 0, "up 0 1 0");
    host_wait(10);
}

static void the_steady_state_allocates_nothing(void **state) {
    (void)state;
    Fixture fixture = open_fixture();
    host_create(fixture.patch, "array define places 1");
    host_send(host_create(fixture.patch, "collide.watch w -voices 2 -near 50"), 0, "stay 1");
    for (int frame = 0; frame < 100; frame++) {
        play_frame(fixture, frame);
    }
    size_t allocations = allocation_count();
    begins = 0;
    for (int frame = 0; frame < 100; frame++) {
        play_frame(fixture, frame);
    }
    assert_int_equal(allocation_count(), allocations);
    assert_int_equal(begins, 50 + 50);
    close_fixture(fixture);
}

// False once the message, or with `is_box` the new box, needs fewer allocations than that.
static bool try_with_failure(const char *text, bool is_box, size_t successes) {
    ptrdiff_t blocks = allocation_live_count();
    Fixture fixture = open_fixture();
    Transcript before = describe(fixture);
    size_t errors = host_error_count();
    allocation_fail_at(successes);
    if (is_box) {
        host_create(fixture.patch, text);
    } else {
        host_send(fixture.world, 0, "%s", text);
    }
    bool failed = allocation_stop_failing();
    assert_int_equal(host_error_count() > errors, failed);
    if (failed) {
        Transcript after = describe(fixture);
        assert_string_equal(after.text, before.text);
    }
    close_fixture(fixture);
    assert_int_equal(allocation_live_count(), blocks);
    return failed;
}

static void fail_each_allocation(const char *text, bool is_box) {
    size_t successes = 0;
    while (try_with_failure(text, is_box, successes)) {
        successes++;
    }
    assert_true(successes > 0);
}

static void a_message_without_memory_changes_nothing(void **state) {
    (void)state;
    FILE *file = fopen(FOLDER "/" FILE_NAME, "w");
    assert_non_null(file);
    for (int id = 0; id < 20; id++) {
        (void)fprintf(file, "shape %c %d 0 0 0 circle %d;\n", 'b' + id % 2, id, id / 4);
    }
    assert_int_equal(fclose(file), 0);
    fail_each_allocation("read " FILE_NAME, false);
    fail_each_allocation("write " FILE_NAME " a b", false);
    fail_each_allocation("shape c 0 0 0 0 poly 3 0 0 1 0 0 1", false);
    fail_each_allocation("alive a 1 2 3", false);
    fail_each_allocation("dump", false);
    fail_each_allocation("get * *", false);
    assert_int_equal(remove(FOLDER "/" FILE_NAME), 0);
}

static void a_box_without_memory_leaves_nothing_behind(void **state) {
    (void)state;
    fail_each_allocation("collide.world other", true);
    fail_each_allocation("collide.watch other -voices 4", true);
    fail_each_allocation("collide.query other a b", true);
    fail_each_allocation("collide.drag other a b", true);
    fail_each_allocation("shape.circle 1 -name tied -id 1 -to other", true);
}

int host_main(void) {
    collide_setup();
    host_listen((HostListener){.outlet = on_outlet});
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_steady_state_allocates_nothing),
        cmocka_unit_test(a_message_without_memory_changes_nothing),
        cmocka_unit_test(a_box_without_memory_leaves_nothing_behind),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
