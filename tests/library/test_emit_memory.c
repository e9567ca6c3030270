// [collide.emit] and memory: a steady stream takes none, and running out of it changes nothing.
#include "core/base/array.h"
#include "core/support/failing_allocation.h"
#include "support/script.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#define FOLDER "build"
#define STREAM "emit = collide.emit w drop poly 3 0 0 2 0 0 2 -rate 1000 -from 0 0 900 0 -vary 0.5 "

// The drops fall through a zone. `ending` is the script by which they go again.
static void assert_stream_is_steady(const char *ending) {
    script_open(FOLDER);
    script_play("world = collide.world w | world < ignore drop drop |"
                "world < shape zone 0 450 50 0 box 900 20 |" STREAM "-velocity 0 500 -seed 1");
    script_play(ending);
    host_wait(1500);
    size_t allocations = allocation_count();
    host_wait(3000);
    assert_int_equal(allocation_count(), allocations);
    script_play("emit delete | wait 1");
    assert_true(script_contacts_are_closed());
    script_close();
}

static void a_steady_stream_allocates_nothing(void **state) {
    (void)state;
    assert_stream_is_steady("emit < life 200");
    assert_stream_is_steady("emit < max 200");
    assert_stream_is_steady("world < bounds -10 -10 910 100");
}

static void describe(Transcript *transcript) {
    script_transcribe(transcript);
    script_play("world < dump");
    script_transcribe(NULL);
}

// Returns false once the action needs no more allocations than `successes`.
static bool try_with_failure(const char *action, size_t successes) {
    static Transcript before;
    static Transcript during;
    static Transcript after;
    ptrdiff_t blocks = allocation_live_count();
    script_open(FOLDER);
    script_play("world = collide.world w -rate 0 | world < bounce b * 1 |"
                "world < shape jar 0 0 0 0 line 4 1 -50 -50 -50 50 50 50 50 -50 |"
                "emit = collide.emit w b circle 3 -from -90 -90 90 90 -vary 0.2 | wait 0");
    describe(&before);
    script_transcribe(&during);
    allocation_fail_at(successes);
    script_play(action);
    bool has_failed = allocation_stop_failing();
    describe(&after);
    assert_int_equal(strstr(during.errors, "out of memory") != NULL, has_failed);
    // When only an id could not be sent, the bodies have been made, and the error says so.
    if (has_failed && !strstr(during.errors, ": output: ")) {
        assert_string_equal(after.outlets, before.outlets);
        assert_string_equal(during.outlets, "");
    }
    script_play("emit < bang | emit < clear");
    describe(&after);
    assert_string_equal(after.outlets, before.outlets);
    script_close();
    assert_int_equal(allocation_live_count(), blocks);
    return has_failed;
}

static void an_action_without_memory_changes_nothing(void **state) {
    (void)state;
    static const char *const actions[] = {
        "emit < bang",          "emit < fill 20",
        "emit < fill 20 jar",   "emit < chain 20 0 0 0 200",
        "emit < vary 0.5",      "emit < rate 100 | wait 12",
        "other = collide.emit", "other = collide.emit v b box 1 2 -vary 1",
    };
    for (size_t index = 0; index < COUNT_OF(actions); index++) {
        size_t successes = 0;
        while (try_with_failure(actions[index], successes)) {
            successes++;
        }
        assert_true(successes > 0);
    }
}

int host_main(void) {
    collide_setup();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_steady_stream_allocates_nothing),
        cmocka_unit_test(an_action_without_memory_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
