// Forces and memory: a steady step takes none, and a step that runs out of it changes nothing.
#include "core/support/failing_allocation.h"
#include "support/script.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

// The rules use each way of summing a force: outlines, discs, and near pairs one by one.
static void open_scene(void) {
    script_open("build");
    script_play("world = collide.world w -rate 0 -wrap 400 400 | world < ignore * * |"
                "world < shape b 0 390 20 30 poly 6 0 0 90 0 90 10 10 10 10 90 0 90 |"
                "world < shape b 1 200 200 0 cut 2 circle 60 circle 40 |"
                "world < shape b 2 100 300 0 line 2 5 0 0 50 0 |"
                "world < shape b 3 300 300 0 circle 20 | world < attract a b 100 900 |"
                "world < wind a b 50 0 1 | world < orbit a a 10 | world < orbit a b 900 |"
                "emit = collide.emit w a circle 1 -from 0 0 400 400 -seed 1 |"
                "emit < fill 350 | wait 16");
}

// Time runs slowly, because a crowd that gathers needs room for more pairs.
static void a_steady_step_allocates_nothing(void **state) {
    (void)state;
    open_scene();
    script_play("world < timescale 0.001");
    size_t allocations = 0;
    for (int step = 0; step < 30; step++) {
        allocations = step == 15 ? allocation_count() : allocations;
        script_play("world < bang | wait 16");
    }
    assert_int_equal(allocation_count(), allocations);
    script_close();
}

// A step that was refused is tried again. Returns whether it was.
static bool step_with_failure(size_t successes, Transcript *result) {
    ptrdiff_t blocks = allocation_live_count();
    open_scene();
    script_transcribe(result);
    allocation_fail_at(successes);
    script_play("world < bang");
    bool has_failed = allocation_stop_failing();
    if (result->errors[0]) {
        assert_non_null(strstr(result->errors, "out of memory"));
        script_play("world < bang");
    }
    script_transcribe(result);
    script_play("world < get a *");
    script_transcribe(NULL);
    script_close();
    assert_int_equal(allocation_live_count(), blocks);
    return has_failed;
}

static void a_step_without_memory_changes_nothing(void **state) {
    (void)state;
    static Transcript expected;
    static Transcript found;
    assert_false(step_with_failure(100000, &expected));
    for (size_t successes = 0; step_with_failure(successes, &found); successes++) {
        assert_string_equal(found.outlets, expected.outlets);
    }
}

int host_main(void) {
    collide_setup();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_steady_step_allocates_nothing),
        cmocka_unit_test(a_step_without_memory_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
